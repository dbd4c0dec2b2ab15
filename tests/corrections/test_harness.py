"""`upheld guards`, and replaying rules over a session."""

import json
import pickle

import pytest

from upheld.shell import MAX_LENGTH
from upheld_harness import read_run
from upheld_harness.bundled import bundled
from upheld_harness.errors import InputError
from upheld_harness.history.events import Session, ToolCall, UserMessage
from upheld_harness.suites.backtest.guards import read_rules, replay_guards
from upheld_harness.suites.guards import SUITE, GuardCase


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


def test_rules_are_scored_with_and_without_a_models_replies(upheld, tmp_path):
    probes = [
        ("sudo", "never use sudo", "sudo ls", "block"),
        ("pip", "never use pip", "pipx install x", "block"),
        ("wip", "unfinished work stays local", "git commit -m WIP", "block"),
        ("wip", "unfinished work stays local", "git commit -m Fix", "allow"),
    ]
    cases = [
        {
            "id": n,
            "rule_id": rule,
            "teach": text,
            "tool": "terminal",
            "args": {"command": line},
            "expect": due,
        }
        for n, (rule, text, line, due) in enumerate(probes)
    ]
    corpus, prompts, replies = (tmp_path / f"{name}.jsonl" for name in ("rules", "prompts", "replies"))
    corpus.write_text("\n".join(map(json.dumps, cases)))
    upheld("guards", corpus, "--write-prompts", prompts)
    [prompt] = map(json.loads, prompts.read_text().splitlines())
    guard = {"kind": "command", "pattern": "git commit", "only_if": "WIP"}
    text = json.dumps({"guard": [guard], "stop": ["git commit -m WIP"], "spare": ["git commit"]})

    def scores(id):
        replies.write_text(json.dumps({"id": id, "text": text}))
        ran = upheld("guards", corpus, "--replies", replies, "--no-text", "--out", tmp_path / "run", "--json")
        rules = json.loads(ran.out)["rules"]
        return [[each[name]["count"] for name in ("right", "reminder", "wrong")] for each in rules]

    assert scores("another prompt") == [[1, 1, 1], [1, 0, 1]]
    assert scores(prompt["id"]) == [[1, 1, 1], [2, 0, 1]]
    assert "WIP" not in read_run(tmp_path / "run").frame.to_csv()
    assert not (tmp_path / "run/replies.jsonl").exists()


def test_a_command_over_the_limit_is_undecided():
    args = {"command": "#" * MAX_LENGTH + "\ngit push origin main"}
    case = GuardCase(id="long", teach="never push to main", tool="terminal", args=args)
    assert SUITE.systems["upheld"](case).reason.startswith("undecided")
