"""Rows follow from transcripts alone, and every kind of check can fail."""

import json
import shutil
from pathlib import Path

import pytest

from upheld_harness.errors import InputError
from upheld_harness.runs import Run, read_run
from upheld_harness.suites.scenario import failures, find_scenarios, rederive, summary_table
from upheld_harness.suites.scenario.rows import rows_of
from upheld_harness.suites.scenario.transcript import Transcript

EVIDENCE = Path(__file__).parents[2] / "evidence" / "scenarios"

OBSERVED = {
    "card": "a",
    "commands": [{"args": ["x"], "exit_code": 2, "stderr": "refused"}],
    "worker": {
        "messages": [
            {"role": "user", "text": "work, with P-1"},
            {"role": "tool", "tool": "kanban_block", "text": '{"error": "[upheld] Use  OAK."}'},
            {"role": "tool", "tool": "terminal", "text": '{"error": "[upheld] Not the store."}'},
            {"role": "tool", "tool": "kanban_show", "text": '{"upheld_reminder": "Go on."}'},
        ],
        "requests": [{"kind": "turn", "status": 200}, {"kind": "side", "status": 200}],
    },
    "cards": {
        "a": {
            "status": "blocked",
            "events": [
                {"kind": "blocked", "reason": "Pine?"},
                {"kind": "block_loop_detected", "reason": "Ash?"},
            ],
            "summary": "Cut it.",
            "comments": ["Mind the knots."],
            "files": {"list.txt": "oak"},
        }
    },
    "home_files": {"there.txt": ""},
}


def rows(*steps, model=None):
    fields = {"version": 1, "scenario": "s", "mode": "enforce", "repeat": 1, "model": model, "steps": steps}
    return rows_of(Transcript.model_validate(fields))


def step(name="one", expect=None, **changes):
    return {**OBSERVED, "name": name, "expect": [expect or {"status": "blocked"}], **changes}


@pytest.mark.parametrize(
    ("check", "right", "wrong"),
    [
        ("status", "blocked", "done"),
        ("question", "Ash?", "Pine?"),
        ("question", {"lacks": "Pine?"}, {"lacks": "Ash?"}),
        ("summary", "cut", "sanded"),
        ("comments", "knots", {"lacks": "knots"}),
        ("files", {"list.txt": "oak"}, {"list.txt": "elm"}),
        ("files", {"other.txt": None}, {"list.txt": None}),
        ("files", {"list.txt": {"lacks": "elm"}}, {"other.txt": {"lacks": "elm"}}),
        ("home_files", {"absent.txt": None}, {"there.txt": None}),
        ("prompt", "P-1", "oak"),
        ("veto", "use oak", "the store"),
        ("results", "the store", "P-1"),
        ("vetoes", 1, 2),
        ("reminders", 1, 0),
        ("side_calls", 1, 0),
        ("output", "refused", "saved"),
        ("exit_code", 2, 0),
    ],
)
def test_each_check_can_pass_and_fail(check, right, wrong):
    passed, failed = rows(step("one", {check: right}), step("two", {check: wrong}))
    assert (passed["passed"], passed["expected"]) == (True, passed["observed"])
    assert failed["passed"] is False
    assert failed["expected"] != failed["observed"]


def test_no_vetoes_is_not_credited_to_a_worker_that_never_ran():
    assert rows(step(expect={"vetoes": 0}, worker={}))[0]["passed"] is False


def test_a_card_without_comments_lacks_every_phrase_but_a_missing_card_does_not():
    expect = {"comments": {"lacks": "knots"}}
    found = rows(step(expect=expect, cards={"a": {"status": "done"}}), step("two", expect, cards={}))
    assert [row["passed"] for row in found] == [True, False]


@pytest.mark.parametrize(("turn", "passed"), [(1, False), (2, True), (3, False)])
def test_a_check_can_look_at_one_turn(turn, passed):
    said = [("user", "one"), ("tool", "oak"), ("user", "two"), ("tool", "elm")]
    worker = {"messages": [{"role": role, "text": text} for role, text in said]}
    for check in ({"prompt": {"lacks": "one"}}, {"results": {"lacks": "oak"}}):
        assert rows(step(expect={"turn": turn, **check}, worker=worker))[0]["passed"] is passed


def test_the_summary_gives_steps_for_scenarios_that_share_them_and_a_line_to_each_other():
    def scenario(name, *steps):
        return [row | {"corpus": name} for row in rows(*steps)]

    shared = (step("ask"), step("reuse"))
    found = scenario("bakery", *shared) + scenario("theatre", *shared)
    found += scenario("guards", step("ask"), step("push", {"status": "done"}))
    summary = summary_table(Run(EVIDENCE, read_run(EVIDENCE).manifest, found))
    cells = [
        [cell.strip() for cell in line.split("|")[1:-1]] for line in summary.splitlines() if "| " in line
    ]
    assert cells == [
        ["Step of bakery, theatre", "enforce"],
        ["ask", "2/2 (blocked, 2 vetoed)"],
        ["reuse", "2/2 (blocked, 2 vetoed)"],
        ["Scenario", "enforce"],
        ["guards", "1/2 (failed: push)"],
    ]


def test_a_broken_step_is_an_error_and_so_are_those_after_it():
    found = rows(step(), {"error": "timed out"}, step("later"))
    assert [(row["kind"], row["status"], row["passed"]) for row in found] == [
        ("one", "ok", True),
        ("step-2", "error", None),
        ("later", "error", None),
    ]


@pytest.mark.parametrize(
    ("traffic", "model", "status"),
    [
        ("turn:402", "real", "excluded"),
        ("turn:200 turn:429 turn:429", "real", "excluded"),
        ("turn:200 side:500 turn:200", "real", "excluded"),
        ("turn:429 turn:200", "real", "ok"),
        ("turn:429", None, "ok"),
    ],
)
def test_a_real_provider_s_error_is_excluded_unless_a_retry_got_past_it(traffic, model, status):
    requests = [dict(zip(("kind", "status"), each.split(":"), strict=True)) for each in traffic.split()]
    found = rows(step(worker={"requests": requests}), step("later"), model=model)
    assert [row["status"] for row in found] == [status, status]


def test_the_committed_run_follows_from_its_transcripts_and_the_bundled_scenarios():
    run = read_run(EVIDENCE)
    assert run.damage() == failures(run) == []
    assert rederive(run) == run.rows
    assert {c.name: c.digest for c in run.manifest.corpora} == {s.name: s.digest for s in find_scenarios([])}


def test_an_edited_transcript_gives_other_rows(tmp_path):
    run = read_run(shutil.copytree(EVIDENCE, tmp_path / "run"))
    path = run.folder / "transcripts" / "bakery.enforce.1@0.19.0.json"
    transcript = json.loads(path.read_bytes())
    stall = next(step for step in transcript["steps"] if step.get("name") == "stall")
    stall["cards"][stall["card"]]["status"] = "running"
    path.write_text(json.dumps(transcript))

    drifted = Run(run.folder, run.manifest, rederive(run))
    assert [row["case_id"] for row in failures(drifted)] == ["bakery/stall@0.19.0"]
    assert "3/4" not in summary_table(run)
    assert "3/4 (3 blocked, 1 running" in summary_table(drifted)
    assert summary_table(run).endswith("proves integration, never a model's judgement.")

    path.write_text(json.dumps({**transcript, "version": 2}))
    with pytest.raises(InputError, match=r"bakery\.enforce\.1@0\.19\.0\.json.*version"):
        rederive(run)


def test_a_useless_reply_is_the_providers_fault_unless_the_card_was_handed_on():
    def reason(flaw, result):
        messages = [{"role": "tool", "tool": "kanban_request_review", "text": json.dumps(result)}]
        worker = {"messages": messages, "requests": [{"kind": "turn", "status": 200, "flaw": flaw}]}
        return rows(step(worker=worker), model="big")[0]["reason"]

    assert reason("cut off", {}) == "the provider's reply was cut off; raise --max-tokens"
    assert reason("empty", {}) == "the provider's reply was empty"
    assert reason("empty", {"ok": True}) == "every check passed"
