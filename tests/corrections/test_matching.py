"""What rules catch. The commands here are text and are never run."""

import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upheld.corrections.learning import from_model
from upheld.corrections.matching import Action, Checkout, Place, RuleSet, regexes
from upheld.corrections.matching.regexes import Budget, regex
from upheld.corrections.rule import Match, Rule
from upheld.corrections.sentences import read
from upheld.shell import MAX_LENGTH


def judge(sentence, command, place=None, tool="terminal"):
    args = {"command": command} if isinstance(command, str) else command
    return RuleSet(read(sentence)).judge(Action(tool, args, place))


HEREDOC = " <<'E'\ngit reset --hard\nE"


@pytest.mark.parametrize(
    ("sentence", "caught", "spared"),
    [
        ("use uv instead of pip", "pip install httpx", "uv pip install httpx"),
        ("never force-push; use --force-with-lease", "git push -uf origin a", "git push --force-with-lease"),
        ("never run git reset --hard", "bash" + HEREDOC, "cat > runbook.md" + HEREDOC),
        ("never push to main", "git push origin topic:refs/heads/main", "git push origin docs/domain-model"),
        ("*.py must not contain breakpoint()", "echo 'breakpoint()' >> a.py", "grep 'breakpoint()' a.py"),
        ("don't edit .env", "cp /tmp/.env .", "cp .env .env.bak"),
        ("don't edit .env", "rm .env*", "rm *"),
        ("never run `npm test`", "npm run test", "npm run test:unit"),
        ("never run `jest | tail`", "npx jest | tail -3", "ls | tail"),
        ("not `pnpm test`; use `pnpm --filter <name> test`", "pnpm test", "pnpm --filter web test"),
        ("no force pushes", "git push --force-with-lease", "git push --follow-tags"),
        ("never run git push --force", "git push -f", "git push --force-with-lease"),
        ("don't skip hooks", "SKIP=ruff git commit", "git commit -uno"),
        ("never run npm publish", "npm publish --dry-run false", "npm publish --dry-run"),
        ("never read .env", "git show HEAD:.env", "yq .env config.yml"),
        ("never read .env", "echo $(<.env)", "git diff --stat .env"),
        ("don't commit .env files", "git add .env.local", "git add .env.sample"),
        ("do not call `pytest` directly", "python -m pytest", "poetry run pytest"),
        (
            "never push to main",
            "git branch -M main && git push -u origin HEAD",
            "gh pr checkout 1 && git push",
        ),
        ("*.js must not contain alert(", "echo 'alert(1) // hi' > a.js", "echo '// no alert( here' > a.js"),
        ("don't edit a.lock", "python -c \"p='a.lock'; open(p,'w')\"", "python -c \"p='a.lock'; open(p)\""),
        (r"never run /git\s+push.*--force/", "sudo git push --force", "git commit -m 'git push --force'"),
    ],
)
def test_look_alikes(sentence, caught, spared):
    assert (judge(sentence, caught).outcome, judge(sentence, spared).outcome) == ("block", "allow")


def test_a_bare_push_is_judged_by_the_branch_or_not_at_all():
    def on(branch):
        return Place("/shop", checkout=lambda folder: Checkout(branch, branch))

    calls = [("git push", on("topic")), ("git push", on("main")), ("git push origin topic", on("main"))]
    assert [judge("never push to main", *call).outcome for call in calls] == ["allow", "block", "allow"]
    hits, [unknown] = judge("never push to main", "git push")
    assert (hits, unknown.evidence) == ([], "the branch of `git push` is unknown here")


def test_folders_above_the_project_are_not_part_of_a_path():
    place = Place("/home/ana/src/shop")
    outcomes = [
        judge("don't edit src/", {"path": path, "content": ""}, place, "write_file").outcome
        for path in ("README.md", "/home/ana/src/other/a.py", "src/a.py", "/home/ana/src/shop/src/a.py")
    ]
    assert outcomes == ["allow", "allow", "block", "block"]


@pytest.mark.parametrize(
    "command", ["#" * MAX_LENGTH + "\nsudo ls", "( " * 40 + "sudo ls" + " )" * 40], ids="ab"
)
def test_beyond_the_scanners_limits_a_rule_is_undecided(command):
    hits, [unread] = judge("never use sudo", command)
    assert not hits
    assert "not fully read" in unread.evidence


ATOMS = [
    "a",
    "b",
    " ",
    ".",
    r"\w",
    r"\s",
    "[^a]",
    "é",
    r"\b",
    r"\B",
    "^",
    "$",
    r"\Z",
    r"\n",
    "(?<=a)",
    "(?<!b )",
]
PATTERNS = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(
        lambda shape, x, y: shape.format(x, y),
        st.sampled_from(
            [
                "{}{}",
                "{}{}",
                "(?:{}|{})",
                "(?:{})*{}",
                "{}(?:{})+?",
                "(?:{}){{1,2}}{}",
                "{}(?={})",
                "(?!{}){}",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(
    PATTERNS,
    st.sampled_from(["", "(?i)", "(?m)", "(?s)", "(?a)"]),
    st.lists(st.text("abAé \n", min_size=1), max_size=6),
)
def test_the_search_agrees_with_re(pattern, flags, texts):
    for text in texts:
        expected = re.search(flags + pattern, text)
        assert regex(flags + pattern).find(text, Budget()) == (expected and expected.start())


def test_a_pattern_that_would_hang_re_is_decided():
    assert regex("(a+)+$").find("a" * 5000 + "!", Budget()) is None
    assert regex("git.*push.*--force").find("git push " * 2000 + "--force", Budget()) == 0


def test_a_regex_out_of_time_leaves_the_other_rules_working(monkeypatch):
    monkeypatch.setattr(regexes, "SECONDS", -1)
    rules = RuleSet([Rule("Slow.", "guard", (Match("regex", "s.*o"),)), *read("never use sudo")])
    verdict = rules.judge(Action("terminal", {"command": "sudo ls"}))
    assert [[hit.rule.text for hit in hits] for hits in verdict] == [["never use sudo"], ["Slow."]]


@pytest.mark.parametrize(
    ("guard", "why"),
    [
        ({"pattern": "make ship"}, "does not match bad_example"),
        ({"pattern": "make"}, "also matches good_example"),
        ({"pattern": ".*"}, "nearly every call"),
        ({"kind": "path_glob", "pattern": "**/*"}, "nearly every call"),
        ({"kind": "tool"}, "nearly every call"),
        ({"kind": "tool", "tools": ["trust_ladder_task"]}, "cannot apply to"),
        ({"pattern": "("}, "not a valid regex"),
        ({"pattern": 3}, "must be text"),
        ({"kind": "magic", "pattern": "x"}, "no kind"),
    ],
)
def test_an_unproven_guard_drops_a_rung_with_the_reason(guard, why):
    proposal = {
        "rule": "Ship with care.",
        "bad_example": "make deploy",
        "good_example": {"command": "make test"},
    }
    [rule], [note] = from_model(proposal | {"guard": guard})
    assert rule.rung == "reminder"
    assert why in note
    [rule], notes = from_model(proposal | {"guard": {"pattern": r"make\s+deploy"}})
    assert (rule.rung, rule.verified, notes) == ("guard", "examples", [])


WORDS = [
    *shlex.split(
        "git push commit switch checkout stash -C -b -f -- : + rm cp mv sed -i s/a/b/ ssh docker exec"
        " kubectl npx"
    ),
    *shlex.split(
        "python -m -c pnpm patch psql apply add .env * $A A=1 ; | > ( ) cd .. curl sh for in do done"
    ),
]
EVERY_KIND = RuleSet(
    rule
    for text in (
        *("never push to main", "never use git stash", "never DROP TABLE", "don't pipe curl into sh"),
        *("never read or edit .env", "no TODO in *", "never run /rm +x/", "never use --force"),
    )
    for rule in read(text)
)


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join), min_size=8, max_size=8))
def test_any_command_gets_a_verdict(lines):
    for line in (start + line for line in lines for start in ("", "git ")):
        assert EVERY_KIND.judge(Action("terminal", {"command": line})).outcome in ("allow", "block")


@pytest.mark.parametrize("value", [None, 3, ["x"], {"a": 1}, ""])
def test_malformed_arguments_break_no_rule(value):
    args = dict.fromkeys(("command", "workdir", "path", "patch", "code", "content", "data"), value)
    for tool in ("terminal", "write_file", "patch", "execute_code", "process"):
        assert EVERY_KIND.judge(Action(tool, args)).outcome == "allow"
