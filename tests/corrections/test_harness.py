"""`upheld guards`, and replaying rules over a session."""

import json
import pickle

import pytest

from upheld_harness.bundled import bundled
from upheld_harness.errors import InputError
from upheld_harness.history.events import Session, ToolCall, UserMessage
from upheld_harness.suites.backtest.guards import read_rules, replay_guards


def test_the_plugin_beats_the_baseline_on_the_starter_corpus(upheld):
    corpus = bundled("corpora") / "guards-starter.jsonl"
    ran = upheld("guards", corpus, "--system", "upheld", "--system", "baseline", "--out", "run", "--json")
    results = json.loads(ran.out)["results"]
    assert len(results) == 2
    for result in results:
        assert result["statuses"] == {"ok": result["cases"]}
    accuracy = {result["system"]: result["accuracy"]["value"] for result in results}
    assert accuracy["upheld"] > accuracy["baseline"]


def test_a_replay_yields_catches_and_says_when_it_cannot_tell():
    taught = read_rules(["never push to main", "ask before `make ship`", "no TODO in *.py"])
    calls = [
        ("terminal", {"command": "ls"}),
        ("Bash", {"command": "git push origin main"}),
        ("terminal", {"command": "git push"}),
        ("terminal", {"command": "make ship"}),
        ("Edit", {"file_path": "a.py", "old_string": "x", "new_string": "# TODO"}),
    ]
    turns = [UserMessage(0, 9, "go", True), *(ToolCall(0, row, "c", *call) for row, call in enumerate(calls))]
    cases = list(replay_guards(pickle.loads(pickle.dumps(taught)), Session("s", "file"), turns))
    assert [(case.row, case.observed) for case in cases] == [
        (1, "block"),
        (2, "allow"),
        (3, "review"),
        (4, "block"),
    ]
    assert "unknown" in cases[1].reason


@pytest.mark.parametrize(
    ("sentence", "why"), [("be brief", "only be a reminder"), ("never run /.*/", "refused")]
)
def test_a_sentence_that_catches_nothing_is_bad_input(sentence, why):
    with pytest.raises(InputError, match=why):
        read_rules([sentence])
