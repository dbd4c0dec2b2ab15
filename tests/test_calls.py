"""One reading of a call, for guards, claims and protection alike. The commands are text and are never run."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upheld.calls import started, translate
from upheld.claims.check import check
from upheld.claims.record import Record, step_of
from upheld.corrections.matching import Action, Checkout, Place, RuleSet
from upheld.corrections.sentences import read
from upheld.protection import refusal

LAUNCHED = [
    "{}",
    "uv run {}",
    "pixi run {}",
    "hatch run {}",
    "dotenv {}",
    "dotenv -e .env.test -- {}",
    "xvfb-run -a {}",
    "coverage run -m {}",
    "python3 -u -m {}",
    "doppler run --project shop -- {}",
    "mise exec python@3.12 -- {}",
    "direnv exec . {}",
    "some-new-wrapper {}",
    "pixi run bash -c 'cd api && {}'",
    "docker compose -f ci.yml run --rm web {}",
    "timeout 60 ssh build '{}'",
]
ONLY_NAMED = [
    "echo {}",
    "git commit -m '{}'",
    "grep -r '{}' docs",
    "man {}",
    "brew install {}",
    "notes add {}",
]


def outcome(sentence, command, tool="terminal", branch="topic"):
    args = {"command": command} if isinstance(command, str) else command
    place = Place("/shop", checkout=lambda folder: Checkout(branch, branch))
    return RuleSet(read(sentence)).judge(Action(tool, args, place)).outcome


def flags(reply, *runs):
    record = Record()
    for command, exit_code in runs:
        record.add(step_of("terminal", {"command": command}, {"output": "", "exit_code": exit_code}))
    return [flag.label for flag in check(reply, record)]


def is_refused(command):
    store, home = Path("/nowhere/.hermes/plugin-data/upheld"), Path("/nowhere")
    args = {"command": command}
    return bool(refusal("terminal", args, store=store, cwd=home, home=home, env={}, refuse_opaque=False))


@pytest.mark.parametrize("shape", LAUNCHED + ONLY_NAMED)
def test_guards_claims_and_protection_agree_on_what_runs(shape):
    runs = shape in LAUNCHED
    assert (outcome("never run pytest", shape.format("pytest -q")) == "block") is runs
    assert is_refused(shape.format("hermes precedent add")) is runs
    assert (flags("All tests pass.", (shape.format("pytest -q"), 1)) == ["failed"]) is runs


@pytest.mark.parametrize("git", ["git -C .", "git --no-pager -c a.b=c", "some-new-wrapper git"])
def test_claims_see_git_in_any_spelling(git):
    plain, spelled = (
        flags("All tests pass.", ("pytest", 0), (f"{each} checkout app.py", 0)) for each in ("git", git)
    )
    assert plain == spelled != []


@pytest.mark.parametrize("article", ["the", "a", "our"])
def test_an_article_changes_no_flag(article):
    failing = ("docker compose run web pytest", 1)
    assert flags(f"All tests pass in {article} container.", failing) == ["failed"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("(a; b) && c | d; e\n", [("a", ";"), ("b", "&&"), ("c", "|"), ("d", ";"), ("e", "")]),
        ("bash -c 'a && b' || c &", [("a", "&&"), ("b", "||"), ("c", "&")]),
        ("npx jest@29 > log\npnpm build", [("jest > log", ";"), ("pnpm build", "")]),
    ],
)
def test_what_starts_and_what_joins_it(line, expected):
    assert [(ran.text(), ran.command.then) for ran in started(line)] == expected


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("MultiEdit", {"file_path": "/shop/.env", "edits": [{"old_string": "a", "new_string": "b"}]}),
        ("Write", {"file_path": ".env", "content": ""}),
        ("NotebookEdit", {"notebook_path": ".env", "new_source": ""}),
        ("apply_patch", {"input": "*** Begin Patch\n*** Update File: .env\n+A=1\n*** End Patch"}),
        ("shell", {"command": ["bash", "-lc", "echo A=1 >> .env"]}),
        ("exec_command", {"cmd": "touch .env"}),
    ],
)
def test_other_agents_calls_meet_the_same_rules(tool, args):
    assert outcome("never edit .env", args, tool) == "block"
    assert translate(*translate(tool, args)) == translate(tool, args)


# A rule, the command that breaks it, the flags that make it so, and harmless flags.
GIT_BANS = [
    ("never run git reset --hard", "reset", ["--hard", "--har"], ["-q", "HEAD~1"]),
    ("don't skip hooks", "commit", ["--no-verify", "-n", "--no-verif"], ["-m wip", "-uno", "-q"]),
    ("never force-push", "push", ["--force", "-f"], ["-u", "--quiet", "--dry-run --no-dry-run"]),
    ("never run git clean -f", "clean", ["-f", "--force"], ["-d", "-x", "-e keep"]),
]


@settings(max_examples=60)
@given(st.data(), st.sampled_from(GIT_BANS), st.sampled_from(LAUNCHED), st.booleans())
def test_the_same_meaning_gets_the_same_verdict(data, ban, shape, breaks):
    sentence, verb, banned, harmless = ban
    git = data.draw(st.sampled_from(["git", "git -C .", "git -C web --no-pager", "/usr/bin/git -c a.b=c"]))
    words = data.draw(st.permutations([*harmless, *[data.draw(st.sampled_from(banned))] * breaks]))
    assert outcome(sentence, shape.format(" ".join([git, verb, *words]))) == ("block" if breaks else "allow")


@given(st.sampled_from(["", "the ", "a ", "any ", "our "]), st.sampled_from(["Never", "don't", "Do not"]))
def test_an_article_changes_no_rule(article, ban):
    sentence = f"{ban} edit {article}`schema.sql` file"
    assert [outcome(sentence, f"touch {name}") for name in ("schema.sql", "seed.sql")] == ["block", "allow"]
