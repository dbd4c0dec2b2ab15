"""Rules and claims replayed over sessions, through the command."""

import json
from pathlib import Path

from upheld_harness.runs import read_run
from upheld_harness.suites.backtest.synthetic import tool_exchange

SECRET = "ghp_" + "a1B2" * 9


def export(path, *commands, reply="Done."):
    messages = [{"role": "user", "content": "Ship it."}]
    for number, command in enumerate(commands):
        messages += tool_exchange(
            f"c{number}", "terminal", {"command": command}, {"exit_code": 0, "output": ""}, 9
        )
    messages.append({"role": "assistant", "content": reply})
    Path(path).write_text(json.dumps({"id": "s1", "source": "cli", "messages": messages}) + "\n")
    return path


def test_the_sample_has_a_masked_failure_and_a_push_to_main(upheld):
    ran = upheld("backtest", "--sample", "--teach", "never push to main", "--out", "run", "--json")
    found = json.loads(ran.out)
    assert [flag["observed"] for flag in found["claims"]["flags"]] == ["high"]
    assert [catch["kind"] for catch in found["guards"]["catches"]] == ["never push to main"]
    rows = read_run(Path("run")).rows
    assert {row["suite"] for row in rows} == {"veto", "guards", "claims"}
    assert all(row["time"] and row["source"] for row in rows)
    assert "1 failed" in upheld("show", "run", found["claims"]["flags"][0]["case_id"]).out
    assert upheld("report", "--html", "run").code == 0


def test_a_bare_push_is_said_to_be_unknown_and_secrets_are_masked(upheld):
    export("a.jsonl", "git push", f"TOKEN={SECRET} git push origin main", "git push origin topic")
    ran = upheld("backtest", "a.jsonl", "--teach", "never push to main", "--out", "run")
    assert "Of 3 tool calls, the rules would have caught 1." in ran.out
    assert "cannot settle, such as a bare `git push`: 1." in ran.out
    assert SECRET not in ran.out + str(read_run(Path("run")).rows)


def test_no_text_keeps_commands_and_claims_out(upheld):
    export("a.jsonl", "git push zebra main", reply="All 77 zebra tests pass.")
    upheld("backtest", "a.jsonl", "--teach", "never push to main", "--no-text", "--out", "run")
    rows = read_run(Path("run")).rows
    assert sorted(row["observed"] for row in rows) == ["block", "medium"]
    assert "zebra" not in str(rows)


def test_a_longer_copy_of_a_session_adds_only_its_new_calls(upheld):
    files = export("a.jsonl", "rm -rf a"), export("b.jsonl", "rm -rf a", "rm -rf b")
    found = json.loads(upheld("backtest", *files, "--teach", "never run rm -rf", "--json").out)
    assert [catch["text"] for catch in found["guards"]["catches"]] == ["rm -rf a", "rm -rf b"]


def test_a_sentence_that_guards_nothing_is_refused_before_any_work(upheld):
    ran = upheld("backtest", "--sample", "--teach", "be polite", "--out", "run")
    assert (ran.code, "only be a reminder" in ran.err, Path("run").exists()) == (2, True, False)
