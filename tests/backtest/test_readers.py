"""Every layout gives the same events, and damage costs only what is damaged."""

import gzip
import json
import random
import sqlite3
from collections import Counter
from contextlib import closing
from functools import partial

import pytest

from upheld_harness.errors import InputError
from upheld_harness.history import (
    AssistantMessage,
    Damage,
    Session,
    Skipped,
    Tally,
    ToolCall,
    ToolResult,
    UserMessage,
    find_sources,
    json_files,
    read_events,
    scan,
)
from upheld_harness.history.board_calls import board_calls
from upheld_harness.suites.backtest.synthetic import new_state, tool_exchange

TEXTS = ["plain", "naïve 日本語 🌱", 'a "quote" \\ and\nlines', "line\u2028separator", "{not json"]


def events(path):
    (source,) = find_sources([path]).sources
    return list(read_events(source))


def story(stream):
    told = []
    for event in stream:
        match event:
            case UserMessage() | AssistantMessage():
                told.append(event.text)
            case ToolCall():
                told.append((event.tool, event.args))
            case ToolResult():
                told.append((event.tool, event.fields()))
    return told


def said(role, content, **more):
    return {"role": role, "content": content, "timestamp": 1.0, **more}


def write(path, layout, messages):
    if layout == "state":
        with new_state(path) as state:
            state.session("s")
            for message in messages:
                state.message("s", message)
    else:
        path.write_text(
            "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records(layout, messages))
        )
    return path


def records(layout, messages):
    if layout == "export":
        return [{"id": "s", "messages": messages, "new_column": 1}]
    if layout == "rows":
        blank = {"tool_call_id": "", "timestamp": "2026-08-03T10:12:59.734Z"}
        return [
            {**blank, **m, "tool_calls": json.dumps(m["tool_calls"]) if "tool_calls" in m else ""}
            for m in messages
        ]
    turns, items = [], []
    for message in messages:
        role, content = message["role"], message["content"]
        if "tool_calls" in message:
            (call,) = message["tool_calls"]
            body = {"name": call["function"]["name"], "arguments": json.loads(call["function"]["arguments"])}
            turns.append(("gpt", f"<think>\nhm\n</think>\n<tool_call>\n{json.dumps(body)}\n</tool_call>"))
            items.append({"type": "function_call", "call_id": call["id"], **call["function"]})
        elif role == "tool":
            body = {"tool_call_id": "x", "name": message["tool_name"], "content": json.loads(content)}
            turns.append(("tool", f"<tool_response>\n{json.dumps(body)}\n</tool_response>"))
            items.append(
                {"type": "function_call_output", "call_id": message["tool_call_id"], "output": content}
            )
        else:
            turns.append(("human" if role == "user" else "gpt", content))
            items.append(
                {"type": "message", "role": role, "content": [{"type": "output_text", "text": content}]}
            )
    if layout == "trajectory":
        return [{"conversations": [{"from": who, "value": value} for who, value in turns]}]
    return [{"response": {"created_at": 1.0, "output": items}}]


def conversation(draw):
    messages, told = [], []
    for turn in range(draw.randrange(1, 4)):
        asked, reply = draw.choices(TEXTS, k=2)
        messages.append(said("user", asked))
        told.append(asked)
        for step in range(draw.randrange(1, 3)):
            args, result = ({name: draw.choice([*TEXTS, "</tool_call></tool_response>"])} for name in "ab")
            messages += tool_exchange(f"c{turn}{step}", "terminal", args, result, 1.0)
            told += [("terminal", args), ("terminal", result)]
        messages.append(said("assistant", reply))
        told.append(reply)
    return messages, told


@pytest.mark.parametrize("layout", ["state", "export", "rows", "trajectory", "rollout"])
def test_any_conversation_reads_back_from_any_layout_whatever_the_name(tmp_path, layout):
    for seed in range(10):
        messages, told = conversation(random.Random(seed))
        path = write(tmp_path / f"{seed}.txt", layout, messages)
        assert find_sources([path]).sources[0].layout == layout
        assert story(events(path)) == told


@pytest.mark.parametrize("layout", ["export", "rows", "trajectory", "rollout"])
def test_a_wrong_value_anywhere_costs_no_other_line(tmp_path, layout):
    def spoiled(value, draw):
        if draw.random() < 0.12:
            return draw.choice([None, 7, -1e400, "", "x", "\ud800", [], [[]], {}, {"type": []}, True])
        if isinstance(value, dict):
            return {key: spoiled(item, draw) for key, item in value.items()}
        return [spoiled(item, draw) for item in value] if isinstance(value, list) else value

    draw, path = random.Random(0), tmp_path / "a.jsonl"
    first, last = (
        [json.dumps(each) for each in records(layout, [said("user", text)])] for text in ("first", "last")
    )
    lines = [
        json.dumps(spoiled(each, draw)) for _ in range(150) for each in records(layout, conversation(draw)[0])
    ]
    path.write_text("\n".join(first + lines + last))
    stream = events(path)
    assert (story(stream)[0], story(stream)[-1]) == ("first", "last")
    assert any(isinstance(event, Damage) for event in stream)


def test_damaged_lines_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(json_files, "MAX_LINE_BYTES", 5000)
    good = json.dumps({"messages": [said("user", "hello")]}).encode()
    lines = [good[:20], good, b"", b'{"a":' * 300 + b"1" + b"}" * 300, b'"\xff"', b"x" * 12000, b"{}", good]
    (path := tmp_path / "a.jsonl").write_bytes(b"\n".join(lines))
    stream = events(path)
    assert story(stream) == ["hello", "hello"]
    assert [str(event) for event in stream if isinstance(event, Damage)] == [
        "a.jsonl: line 1: not valid JSON: Unterminated string starting at column 16",
        "a.jsonl: line 4: nested deeper than the limit of 200 levels",
        "a.jsonl: line 5: not valid UTF-8",
        "a.jsonl: line 6: longer than the limit of 0 MB",
        "a.jsonl: line 7: neither a session nor a message",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding, indent):
    text = json.dumps({"messages": [said("user", "naïve")]}, indent=indent, ensure_ascii=False) + "\n"
    (path := tmp_path / "a.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert story(events(path)) == ["naïve"]


SESSIONS = [{"id": id, "messages": [said("user", "The café is naïve, déjà vu")]} for id in "ab"]
LINES = [json.dumps(each, ensure_ascii=False) + "\n" for each in SESSIONS]
INDENTED = json.dumps(SESSIONS, indent=2)
SAVED = {
    "joined, each with a mark": b"".join(line.encode("utf-8-sig") for line in LINES),
    "a code page": "".join(LINES).encode("cp1252"),
    "UTF-16 lines": "".join(LINES).encode("utf-16"),
    "old Mac line ends": "".join(LINES).replace("\n", "\r").encode(),
    "through jq": "\n".join(json.dumps(each, indent=2) for each in SESSIONS).encode(),
    "a list with a record a line": f"[\n{LINES[0].strip()},\n{LINES[1]}]".encode("utf-8-sig"),
    "pasted from a chat": f"```json\n{INDENTED}\n```\n".encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, data):
    (tmp_path / "a.json").write_bytes(data)
    (tmp_path / "._a.json").write_bytes(b"\0\5\x16\7")
    stream = events(tmp_path)
    assert story(stream) == ["The café is naïve, déjà vu"] * 2
    assert not [*find_sources([tmp_path]).damage, *(each for each in stream if isinstance(each, Damage))]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (INDENTED.replace('"b",', '"b"').encode(), "line 14: not valid JSON: Expecting ','"),
        (
            json.dumps(SESSIONS[0], indent=2).partition("caf")[0].encode(),
            "line 6: not valid JSON: Unterminated string",
        ),
        (gzip.compress(LINES[0].encode(), mtime=0), "compressed with gzip"),
    ],
    ids=["list", "cut short", "gzip"],
)
def test_an_unreadable_file_is_refused_with_the_true_line_and_cause(tmp_path, data, cause):
    (path := tmp_path / "a.json").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        find_sources([path])


def test_odd_rows_of_a_database(tmp_path):
    parts = "\0json:" + json.dumps([{"type": "text", "text": "see this"}, {"type": "image_url"}])
    messages = [
        said("user", parts),
        said("user", "taken back", active=0),
        said("hologram", "new"),
        said("assistant", "", tool_calls="[{"),
        said("user", "[ASYNC DELEGATION BATCH COMPLETE]", timestamp="soon"),
    ]
    path = write(tmp_path / "state.db", "state", messages)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            "ALTER TABLE messages ADD display_kind; ALTER TABLE messages DROP finish_reason"
        )
    stream = events(path)
    assert [(e.text[:6], e.from_person) for e in stream if isinstance(e, UserMessage)] == [
        ("see th", True),
        ("[ASYNC", False),
    ]
    assert [event.why for event in stream if isinstance(event, Skipped)] == ["undone", "unknown kind"]
    assert [event.place for event in stream if isinstance(event, Damage)] == ["message 4", "message 5"]


def test_a_destroyed_page_costs_only_its_rows(tmp_path):
    path = write(
        tmp_path / "state.db", "state", [said("user", f"row {n} " + "x" * 500) for n in range(1, 301)]
    )
    data = bytearray(path.read_bytes())
    page = data.index(b"row 150 ") // 4096 * 4096
    data[page : page + 4096] = b"\xff" * 4096
    path.write_bytes(data)
    stream = events(path)
    lost = [event.place for event in stream if isinstance(event, Damage)]
    assert "message 150" in lost
    assert len(lost) == 300 - len(story(stream)) < 10


@pytest.mark.parametrize("compactions", [1, 2, 3])
def test_compaction_neither_doubles_nor_loses_a_message(tmp_path, compactions):
    rows, live, originals = [], [], []
    for generation in range(compactions + 1):
        for turn in range(3):
            calls = tool_exchange(f"c{generation}{turn}", "terminal", {}, {"n": turn}, 1.0)
            new = [said("user", "continue"), *calls, said("assistant", "Done.")]
            live += new
            originals += new
        if generation < compactions:
            rows += [{**message, "active": 0, "compacted": 1} for message in live]
            kept = [{**m, "content": "[cleared]"} if m["role"] == "tool" else m for m in live]
            live = [*kept[:3], said("user", "[CONTEXT COMPACTION — REFERENCE ONLY] ..."), *kept[-4:]]
    compacted = write(tmp_path / "a.db", "state", rows + live)
    assert story(events(compacted)) == story(events(write(tmp_path / "b.db", "state", originals)))


def test_a_branch_starts_after_its_copies_and_a_subagent_is_marked(tmp_path):
    with new_state(path := tmp_path / "state.db") as state:
        state.session("root")
        state.session("branch", parent="root")
        state.session("child", "subagent", "root")
        for session, text in [
            ("root", "a"),
            ("child", "a"),
            ("root", "b"),
            *(("branch", text) for text in "abc"),
        ]:
            state.message(session, said("user", text))
    stream = events(path)
    assert [(e.id, e.is_subagent) for e in stream if isinstance(e, Session)] == [
        ("root", False),
        ("branch", False),
        ("child", True),
    ]
    assert [(e.text, e.from_person) for e in stream if isinstance(e, UserMessage)] == [
        ("a", True),
        ("b", True),
        ("c", True),
        ("a", False),
    ]


def test_parts_read_side_by_side_give_what_one_reading_gives(tmp_path, monkeypatch):
    lines = [
        json.dumps(
            {"id": f"s{n}", "messages": tool_exchange("c", "kanban_block", {"reason": f"q{n}"}, {}, 1.0)}
        )
        for n in range(30)
    ]
    (path := tmp_path / "a.jsonl").write_text("\n".join([*lines[:20], "{", *lines[20:]]))

    def scanned(jobs):
        tally = Tally()
        return Counter(
            map(str, scan(find_sources([path]).sources, partial(board_calls, ()), tally, jobs))
        ), tally

    whole = scanned(1)
    monkeypatch.setattr(json_files, "_PART_BYTES", 1000)
    assert scanned(2) == whole
    assert (len(whole[0]), whole[1].sessions) == (31, 30)
