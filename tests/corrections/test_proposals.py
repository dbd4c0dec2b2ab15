"""A model's matcher is installed only with proof. The replies here are scripted, and no command is run."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld.corrections.matching import Action, Place, RuleSet
from upheld.corrections.proposals import lesson_for
from upheld.corrections.rule import Rule, parse, stored

SENTENCE = "keep trailers out of what you commit"
TRAILER = {"kind": "command", "pattern": "git commit", "only_if": "(?i)signed-off-by"}
GOOD = {"guard": [TRAILER], "stop": ["git commit -m 'Signed-off-by: x'"], "spare": ["git commit -m Fix"]}


def taught(reply):
    return lesson_for(SENTENCE, lambda messages: reply if isinstance(reply, str) else json.dumps(reply))


@pytest.mark.parametrize("shape", ["{}", "Here {{it}} is:\n```json\n{}\n```", "<think>{{}}</think>{} Done."])
def test_a_proven_matcher_is_kept_with_its_examples(shape):
    [rule], _ = taught(shape.format(json.dumps(GOOD)))
    assert (rule.text, rule.verified, rule.spares) == (SENTENCE, "examples", ("git commit -m Fix",))
    assert parse(Rule, stored(rule)) == rule
    heredoc = "git commit -m \"$(cat <<'E'\nFix\n\nSigned-off-by: Ana\nE\n)\""
    calls = [Action("terminal", {"command": line}) for line in (heredoc, "git log --grep Signed-off-by")]
    assert [RuleSet([rule]).judge(call).outcome for call in calls] == ["block", "allow"]


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ("I would rather not.", "not a JSON object"),
        (json.dumps(GOOD)[:-30], "not a JSON object"),
        ({"left_out": "it is about style"}, "nothing to match: it is about style"),
        (GOOD | {"stop": []}, "no call to stop"),
        (GOOD | {"spare": None}, "no call to spare"),
        (GOOD | {"stop": [*GOOD["stop"], "git commit -s"]}, "missed its own example `git commit -s`"),
        (GOOD | {"guard": [TRAILER | {"only_if": ""}]}, "meant to spare"),
        (
            GOOD | {"guard": [{"kind": "command", "pattern": "git commit", "onlyif": "x"}]},
            "no field `onlyif`",
        ),
        (GOOD | {"guard": [{"kind": "command", "pattern": "*"}]}, "nearly every call"),
        (GOOD | {"review": [{"kind": "command", "pattern": "git push"}]}, "no example for its review"),
    ],
)
def test_anything_less_stays_a_reminder_that_says_why(reply, why):
    [rule], [note] = taught(reply)
    assert rule.rung == "reminder"
    assert why in note


def test_the_model_is_asked_only_when_needed_and_sees_no_secret():
    asked = []

    def slow(messages):
        asked.append(messages[-1]["content"])
        raise TimeoutError

    assert lesson_for("never use sudo", slow).rules[0].rung == "guard"
    assert "in time" in lesson_for("forget that the password is hunter2", slow).notes[-1]
    assert asked == ['{"rule": "forget that the password is <key>"}']


def test_creating_a_branch_or_a_file():
    notes = {"tool": "write_file", "args": {"path": "NOTES.md", "content": "x"}}
    guard = [
        {"kind": "branch", "act": "create", "pattern": "*", "spare": ["bot/*"]},
        {"kind": "path_glob", "act": "create", "pattern": "*.md", "only_if": "^[^/]+$"},
    ]
    stop = ["git checkout -b a", "git branch a", "git worktree add -b a ../a", notes, "touch a.md"]
    spare = ["git switch -c bot/a", "git branch --list a", "echo x >> a.md", "touch docs/a.md"]
    [rule], _ = taught({"guard": guard, "stop": stop, "spare": spare})
    assert rule.rung == "guard"
    assert not RuleSet([rule]).judge(Action(**notes, place=Place("/shop", exists=lambda path: True))).hits


KEYS = st.sampled_from([*GOOD, *TRAILER, "check", "review", "act", "tool", "args", "path", "must_match"])
LEAVES = st.sampled_from([None, True, 1, "", "(", "command", "branch", "git commit", "*", "\ud800", "{}"])


@given(
    st.dictionaries(
        KEYS, st.recursive(LEAVES, lambda x: st.lists(x) | st.dictionaries(KEYS, x), max_leaves=4)
    )
)
def test_any_reply_gives_a_rule(fields):
    assert taught(GOOD | fields).rules
