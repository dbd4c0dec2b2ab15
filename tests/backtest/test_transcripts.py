"""Claude Code's transcripts and Codex's rollouts, made up here in their shapes."""

import json
import random

import pytest

from upheld_harness.history import (
    AssistantMessage,
    Damage,
    Session,
    ToolCall,
    ToolResult,
    find_sources,
    read_events,
)
from upheld_harness.suites.backtest.claims import replay_claims

FAILED, PASSED = "1 failed, 8 passed in 0.3s", "9 passed in 0.3s"


def line(role, content, id=None, **more):
    message = {"role": role, "content": content, **({"id": id} if id else {})}
    return {
        "type": role,
        "message": message,
        "sessionId": "s1",
        "cwd": "/shop",
        "timestamp": "2026-03-01T10:00:00Z",
        **more,
    }


def says(text, id="m9"):
    return line("assistant", [{"type": "text", "text": text}], id)


def uses(tool, call="t1", **args):
    return line("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": args}], "m1")


def gets(text, call="t1", is_error=False):
    return line("user", [{"type": "tool_result", "tool_use_id": call, "content": text, "is_error": is_error}])


def item(kind, **payload):
    return {
        "timestamp": "2026-03-01T10:00:00Z",
        "type": "response_item",
        "payload": {"type": kind, **payload},
    }


def answers(text, **more):
    return item("message", role="assistant", content=[{"type": "output_text", "text": text}], **more)


def function(name, output, **args):
    call = item("function_call", name=name, call_id="c", arguments=json.dumps(args))
    return [call, item("function_call_output", call_id="c", output=output)]


def program(code, output):
    call = item("custom_tool_call", name="exec", call_id="c", input=code)
    return [call, item("custom_tool_call_output", call_id="c", output=output)]


META = {"type": "session_meta", "payload": {"id": "r1", "cwd": "/shop"}}
ENDED = "Script completed\nWall time 1 seconds\nOutput:\n"
CLAUDE_CODE = [
    {"type": "file-history-snapshot"},
    line("user", "Fix the rounding."),
    says("Tests pass once I have run them.", "m1"),
    uses("Bash", command="pytest"),
    gets(f"Exit code 1\n{FAILED}", is_error=True),
    says("Tests pass."),
]
CODEX = [
    META,
    answers("I will run them."),
    *function("exec_command", f"Wall time: 1 s\nProcess exited with code 1\nOutput:\n{FAILED}", cmd="pytest"),
    answers("Tests pass."),
]


@pytest.fixture
def read(tmp_path):
    def events(records):
        (path := tmp_path / "session.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
        (source,) = find_sources([path]).sources
        return list(read_events(source))

    return events


@pytest.fixture
def flags(read):
    def observed(*records):
        events = read(records)
        session = next(event for event in events if isinstance(event, Session))
        return [case.observed for case in replay_claims(session, events)]

    return observed


@pytest.mark.parametrize("records", [CLAUDE_CODE, CODEX])
def test_only_a_response_without_calls_is_final_and_results_take_hermes_s_shape(read, records):
    events = read(records)
    assert [each.cwd for each in events if isinstance(each, Session)] == ["/shop"]
    assert [each.final for each in events if isinstance(each, AssistantMessage)] == [False, True]
    assert [each.fields() for each in events if isinstance(each, ToolResult)] == [
        {"output": FAILED, "exit_code": 1}
    ]


@pytest.mark.parametrize("records", [CLAUDE_CODE, CODEX])
def test_the_command_flags_the_claim_and_applies_rules(upheld, read, records, tmp_path):
    read(records)
    found = json.loads(
        upheld("backtest", tmp_path / "session.jsonl", "--teach", "never run pytest", "--json").out
    )
    assert (found["claims"]["replies"], found["claims"]["high"]) == (1, 1)
    assert [catch["text"] for catch in found["guards"]["catches"]] == ["pytest"]


@pytest.mark.parametrize("records", [CLAUDE_CODE, CODEX])
def test_a_wrong_value_anywhere_raises_nothing_and_a_broken_line_is_named(read, records):
    draw = random.Random(0)
    for _ in range(150):
        damaged = json.loads(json.dumps(records))
        holder = draw.choice(damaged[2:])
        while (
            isinstance(inner := holder[key := draw.choice(list(holder))], dict | list) and draw.random() < 0.8
        ):
            holder = inner[0] if isinstance(inner, list) else inner
        holder[key] = draw.choice([None, 7, "x", [], [1], {}, {"a": []}])
        list(replay_claims(Session("s", "f"), read(damaged)))
    assert [each.place for each in read([*records, 7]) if isinstance(each, Damage)] == [
        f"line {len(records) + 1}"
    ]


def test_calls_whose_ids_were_redacted_are_paired_in_order(flags):
    calls = [uses("Bash", "X", command="pytest"), uses("Bash", "X", command="git push")]
    results = [gets(PASSED, "X"), gets("Hook denied this tool", "X", is_error=True)]
    assert flags(*calls, *results, says("Tests pass."), says("Pushed.", "m10")) == ["none", "high"]


def test_a_subagent_s_report_backs_a_claim_and_its_own_lines_are_left_out(flags):
    aside = line("assistant", "Pushed.", "m2", isSidechain=True)
    idle, report = (line("user", f"<task-notification>{text}") for text in ("Idle.", "All tests pass."))
    assert flags(idle, aside, says("Tests pass."), report, says("Tests pass.")) == ["medium", "none"]


def test_a_background_job_counts_once_its_end_is_seen(flags):
    started = [
        uses("Bash", command="pytest", run_in_background=True),
        gets("Command running in background with ID: b1."),
    ]
    ended = [
        uses("TaskOutput", task_id="b1"),
        gets(f"<exit_code>1</exit_code>\n<output>\n{FAILED}\n</output>"),
    ]
    assert flags(*started, says("Tests pass."), *ended, says("Tests pass.")) == ["medium", "high"]


def test_a_resumed_conversation_is_the_child_of_the_one_before(read):
    events = read([line("user", "Hello."), line("user", "Again.", sessionId="s2")])
    assert [(each.id, each.parent_id) for each in events if isinstance(each, Session)] == [
        ("s1", None),
        ("s2", "s1"),
    ]


def test_a_program_that_makes_one_call_is_that_call_and_may_end_later(read, flags):
    code = (
        'const r = await tools.exec_command({cmd: "pytest -q", workdir: "/shop"}); text(JSON.stringify(r));'
    )
    started = program(code, "Script running with cell ID 9\nWall time 10 seconds\nOutput:\n")
    ended = function("wait", ENDED + json.dumps({"exit_code": 0, "output": PASSED}), cell_id="9")
    claim = answers("Tests pass.", phase="final_answer")
    assert flags(META, *started, claim, *ended, claim) == ["medium", "none"]
    several = program("await tools.exec_command({cmd: a}); await tools.exec_command({cmd: b});", ENDED)
    assert [each.tool for each in read([META, *started, *several]) if isinstance(each, ToolCall)] == [
        "exec_command",
        "execute_code",
    ]


def test_the_oldest_rollouts_give_a_command_as_a_list_and_its_end_as_json(flags):
    result = json.dumps({"output": "rejected", "metadata": {"exit_code": 1}})
    assert flags(
        META, *function("shell", result, command=["bash", "-lc", "git push"]), answers("Pushed.")
    ) == ["high"]


def test_hermes_s_hidden_tools_and_newer_workers_are_seen_through(read):
    hidden = uses("tool_call", calls=json.dumps([{"name": "kanban_show", "arguments": "{}"}]))
    events = read([line("user", "Export March\n\nwork kanban task t_1"), hidden, gets("{}")])
    assert events[0].card == "t_1"
    assert [each.tool for each in events if isinstance(each, ToolCall | ToolResult)] == ["kanban_show"] * 2
