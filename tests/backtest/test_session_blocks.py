"""Questions that only the workers' sessions remember."""

import json

import pytest

from upheld_harness.suites.backtest.synthetic import new_state, tool_exchange

FORMAT = "Should the order export be CSV or Parquet?"


def worker(card, at, tool, args, result):
    start = {"role": "user", "content": f"work kanban task {card}", "timestamp": at}
    return {"id": f"{card}-{at}", "messages": [start, *tool_exchange("call_0", tool, args, result, at)]}


def asks(card, at):
    return worker(card, at, "kanban_block", {"reason": FORMAT}, {"ok": True, "task_id": card})


def looks(card, asked, released, answer, *, with_events=True):
    body = f"UNBLOCK: {answer}"
    events = [
        {"kind": "blocked", "payload": {"reason": FORMAT}, "created_at": asked},
        {"kind": "commented", "payload": {"len": len(body)}, "created_at": released},
        {"kind": "unblocked", "payload": None, "created_at": released},
    ]
    shown = {"task": {"id": card}, "comments": [{"author": "default", "body": body, "created_at": released}]}
    return worker(card, released + 500, "kanban_show", {}, {**shown, "events": events if with_events else []})


def export(path, *sessions):
    path.write_text("".join(json.dumps(session) + "\n" for session in sessions))
    return path


@pytest.mark.parametrize("with_events", [True, False])
def test_an_answer_is_found_in_a_later_look_and_counts_from_its_release(backtest, tmp_path, with_events):
    found = backtest(
        export(
            tmp_path / "a.jsonl",
            looks("c", 300, 400, "CSV", with_events=with_events),
            looks("a", 100, 200, "Parquet", with_events=with_events),
            *(asks(card, at) for card, at in (("c", 300.2), ("b", 200.5), ("a", 100.7))),
        )
    )
    assert found.outcomes == [("a", "pass"), ("b", "pass"), ("c", "veto")]
    assert [(row["waited_seconds"], row["agreement"]) for row in found.run.rows] == [
        (100, None),
        (None, None),
        (100, "differs"),
    ]


def test_a_block_is_counted_once_however_many_sources_hold_it(backtest, answered, home, tmp_path):
    answered(("on-board", FORMAT, "Parquet"))
    sessions = [asks("on-board", 1000), asks("deleted", 2000), asks("deleted", 3000)]
    with new_state(home / "profiles" / "writer" / "state.db") as state:
        for session in sessions:
            for message in session["messages"]:
                state.message(session["id"], message)
    call = json.dumps({"name": "kanban_block", "arguments": {"reason": FORMAT}})
    turns = [
        {"from": "human", "value": "work kanban task deleted"},
        {"from": "gpt", "value": f"<tool_call>{call}</tool_call>"},
    ]
    found = backtest(home, export(tmp_path / "a.jsonl", *sessions, {"conversations": turns}))
    assert [(row["card"], row["source"], row["blocks"]) for row in found.run.rows] == [
        ("on-board", "kanban.db", 1),
        ("deleted", "profiles/writer/state.db", 2),
    ]
    assert found.report["sessions"]["sessions"] == 4
