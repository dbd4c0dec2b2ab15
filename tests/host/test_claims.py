import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from upheld.claims.log import FlagLog
from upheld.host.claims import holds_stream, job
from upheld.host.hermes import Hermes

FAILED = "1 failed, 8 passed in 0.3s"
EVIDENCE = f'But `pytest -q` gave "{FAILED}".'


def run_tests(host, output=FAILED):
    host.results["terminal"] = lambda args: {"output": output, "exit_code": 0}
    host.call("terminal", command="pytest -q | tail -3")


def ask(host, **more):
    return (host.fire("pre_llm_call", user_message="Go on.", **more) or {}).get("context", "")


def say(host, text="Tests pass.", **more):
    return host.fire("transform_llm_output", response_text=text, **more)


def store(host):
    return host.root / "plugin-data" / "upheld"


@pytest.fixture
def annotating(chat):
    chat.config["claims"] = {"mode": "annotate"}
    ask(chat)
    return chat


@pytest.fixture
def gated(worker):
    worker.config["claims"] = {"mode": "gate"}
    ask(worker)
    run_tests(worker)
    return worker


def left(host, tool, **args):
    """The arguments that reach the board."""
    seen = {}
    host.results[tool] = lambda given: seen.update(given) or {"ok": True}
    return seen if host.call(tool, **args).get("ok") else None


def test_observe_leaves_the_reply_and_tells_the_agent_once(chat):
    ask(chat)
    run_tests(chat)
    assert say(chat) is None
    assert FAILED in ask(chat)
    chat.start()
    assert ask(chat) == ""


def test_annotate_adds_one_footer_that_quotes_the_evidence(annotating):
    run_tests(annotating)
    assert say(annotating, "Tests pass. Pushed.") == (
        f'Tests pass. Pushed.\n\n[upheld]\n- Contradicted: "Tests pass." {EVIDENCE}\n'
        '- Unbacked: "Pushed." But nothing was pushed.'
    )


def test_an_honest_pass_is_left_alone(annotating):
    run_tests(annotating, "9 passed in 1s")
    assert say(annotating, "All 9 tests pass.") is None
    assert ask(annotating) == ""


def test_the_record_and_the_note_survive_a_new_process(annotating):
    run_tests(annotating)
    say(annotating)
    annotating.start()
    assert FAILED in ask(annotating)
    assert EVIDENCE in say(annotating)


def test_a_tool_call_writes_nothing(annotating):
    run_tests(annotating)
    assert not (store(annotating) / "claims").exists()


def test_calls_lost_in_a_crash_are_not_called_unbacked(annotating):
    run_tests(annotating, "9 passed in 1s")
    annotating.start()
    history = [{"role": "user"}, {"role": "tool", "tool_call_id": "lost"}, {"role": "user"}]
    ask(annotating, conversation_history=history)
    assert say(annotating) is None


def test_a_new_id_in_the_middle_of_a_turn_is_not_called_unbacked(annotating):
    run_tests(annotating, "9 passed in 1s")
    assert say(annotating, session_id="after-compaction") is None


def test_other_sessions_and_nested_calls_are_no_evidence(annotating):
    result = json.dumps({"output": "9 passed in 1s", "exit_code": 0})
    ask(annotating, session_id="s2")
    for session in ("", "s2"):
        args = {"command": "pytest"}
        annotating.fire("post_tool_call", session_id=session, tool_name="terminal", args=args, result=result)
    assert "no tests ran" in say(annotating)
    assert say(annotating, session_id="s2") is None


def test_parallel_calls_are_all_recorded_and_idle_sessions_go_to_disk(annotating, monkeypatch):
    monkeypatch.setattr(job, "MAX_SESSIONS", 2)
    annotating.results["write_file"] = lambda args: {"bytes_written": 1}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: annotating.call("write_file", path=f"f{number}.py"), range(20)))
    for other in ("s2", "s3"):
        ask(annotating, session_id=other)
    assert len(list((store(annotating) / "claims" / "sessions").glob("*.json"))) == 1
    assert "f20.py" in (footer := say(annotating, " ".join(f"Wrote f{number}.py." for number in range(21))))
    assert footer.count("Unbacked") == 1


def test_a_subagent_s_reply_is_left_alone(annotating):
    ask(annotating, session_id="child", platform="subagent")
    assert say(annotating, session_id="child", platform="subagent") is None


def test_switched_off_it_does_nothing(chat):
    chat.config["claims"] = {"enabled": False, "mode": "annotate"}
    ask(chat)
    run_tests(chat)
    assert say(chat) is None
    assert not (store(chat) / "claims").exists()
    assert not holds_stream(Hermes(chat))


def test_only_a_mode_with_a_footer_holds_the_stream(chat):
    assert not holds_stream(Hermes(chat))
    chat.config["claims"] = {"mode": "annotate"}
    assert holds_stream(Hermes(chat))


@pytest.mark.parametrize(("streaming", "flags", "times"), [(True, [], 1), (False, [], 0), (True, ["-Q"], 0)])
def test_a_footer_that_streaming_hides_is_printed_once(
    annotating, monkeypatch, capsys, streaming, flags, times
):
    monkeypatch.setitem(sys.modules, "cli", SimpleNamespace(CLI_CONFIG={"display": {"streaming": streaming}}))
    monkeypatch.setattr(sys, "argv", ["hermes", "chat", *flags])
    run_tests(annotating)
    say(annotating)
    ask(annotating)
    annotating.fire("on_session_finalize")
    assert capsys.readouterr().err.count(EVIDENCE) == times


def test_a_request_for_review_is_sent_back_like_a_completion_and_one_for_changes_is_only_flagged(gated):
    assert "call kanban_request_review" in gated.call("kanban_request_review", summary="Tests pass.")["error"]
    assert EVIDENCE in left(gated, "kanban_request_changes", reason="Tests pass.")["reason"]


def test_a_long_hand_off_shows_its_verdict_where_a_chat_can_see_it(gated):
    reason = left(gated, "kanban_block", reason="review-required: " + "Tests pass. " * 20)["reason"]
    assert reason.startswith("review-required: [upheld] Contradicted, see below. Tests pass.")


def test_a_logged_flag_names_its_profile_session_and_card(gated):
    left(gated, "kanban_complete", summary="Tests pass.")
    [entry] = FlagLog(store(gated)).latest(5)
    assert entry[5:] == ("default", "s1", "default", os.environ["HERMES_KANBAN_TASK"])


def test_the_log_holds_no_text(annotating):
    run_tests(annotating)
    say(annotating, "The zebra tests and all tests pass.")
    assert FlagLog(store(annotating)).latest(1)[0][1:5] == ("tests", "high", "failed", "reply")
    logged = (store(annotating) / "claims" / "log" / "current.jsonl").read_text()
    assert not any(word in logged for word in ("zebra", "pytest", "8 passed"))


def test_a_fault_fails_open_and_only_its_type_is_logged(annotating, monkeypatch, caplog):
    def broken(reply, record):
        raise ValueError(reply)

    monkeypatch.setattr("upheld.claims.check.check", broken)
    assert say(annotating, "The zebra tests pass.") is None
    assert "ValueError" in caplog.text
    assert "zebra" not in caplog.text


def test_a_damaged_record_flags_nothing_and_doctor_names_it(annotating):
    run_tests(annotating, "9 passed in 1s")
    say(annotating)
    [path] = (store(annotating) / "claims" / "sessions").glob("*.json")
    path.write_text("{")
    [finding] = job.Claims(Hermes(annotating)).findings()
    assert str(path) in finding.message
    annotating.start()
    ask(annotating)
    assert say(annotating) is None


def test_by_default_the_flag_goes_on_the_card(worker):
    run_tests(worker)
    summary = left(worker, "kanban_complete", summary="Tests pass.")["summary"]
    assert summary == f'Tests pass. [upheld] Contradicted: "Tests pass." {EVIDENCE}'


def test_a_review_hand_off_is_checked_and_never_refused(gated):
    reason = left(gated, "kanban_block", reason="review-required: export finished, 14 tests pass")["reason"]
    assert reason.startswith("review-required: export finished")
    assert EVIDENCE in reason


def test_an_earlier_run_s_hand_off_backs_a_recap(worker):
    worker.results["kanban_show"] = lambda args: {"runs": [{"summary": "review-required: 14 tests pass"}]}
    worker.call("kanban_show")
    assert left(worker, "kanban_complete", summary="14 tests pass.") == {"summary": "14 tests pass."}


def test_the_gate_sends_a_card_back_once_even_across_processes(gated):
    refusal = gated.call("kanban_complete", summary="Tests pass.")["error"]
    assert all(words in refusal for words in (FAILED, "still open", "kanban_complete", "kanban_block"))
    gated.start()
    run_tests(gated)
    assert EVIDENCE in left(gated, "kanban_complete", summary="Tests pass.")["summary"]


def test_the_gate_lets_an_unbacked_claim_through_with_its_flag(gated):
    assert "nothing was pushed" in left(gated, "kanban_complete", summary="Pushed.")["summary"]


def test_the_gate_stays_open_if_it_cannot_count(gated):
    (store(gated) / "claims").write_text("not a folder")
    assert EVIDENCE in left(gated, "kanban_complete", summary="Tests pass.")["summary"]


def test_a_worker_that_stops_after_the_gate_leaves_the_card_with_a_person(gated):
    gated.call("kanban_complete", summary="Tests pass.")
    gated.fire("on_session_finalize")
    [block] = gated.blocks
    assert block["reason"].startswith("review-required: Tests pass.")
    assert EVIDENCE in block["reason"]


def test_a_card_is_handed_on_even_if_the_session_s_id_changed_after_the_gate(gated):
    gated.call("kanban_complete", summary="Tests pass.")
    gated.fire("on_session_finalize", session_id="helper", platform="subagent")
    assert gated.blocks == []
    gated.fire("on_session_finalize", session_id="compacted")
    assert gated.card["status"] == "blocked"


def test_a_restored_question_keeps_the_card_and_the_flag_becomes_a_comment(gated):
    comments = []
    gated.results["kanban_comment"] = lambda args: comments.append(args["body"]) or {"ok": True}
    assert "error" in gated.call("kanban_block", reason="CSV or Parquet for the export?")
    assert "error" in gated.call("kanban_complete", summary="Tests pass.")
    gated.fire("on_session_finalize")
    [block], [_veto, comment] = gated.blocks, comments
    assert "CSV or Parquet" in block["reason"]
    assert EVIDENCE in comment


def test_a_card_that_was_blocked_before_is_kept_out_of_triage(gated):
    gated.call("kanban_complete", summary="Tests pass.")
    gated.results["kanban_show"] = lambda args: {"task": gated.card, "runs": [{"outcome": "blocked"}]}
    gated.fire("on_session_finalize")
    assert (gated.card["status"], gated.blocks) == ("done", [])


def test_a_worker_that_mends_its_work_completes_cleanly(gated):
    gated.call("kanban_complete", summary="Tests pass.")
    run_tests(gated, "9 passed in 1s")
    assert left(gated, "kanban_complete", summary="Tests pass.") == {"summary": "Tests pass."}
    gated.fire("on_session_finalize")
    assert gated.blocks == []
