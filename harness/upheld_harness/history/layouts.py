"""The JSON records that hold a whole session, each brought to the shape of Hermes's message rows."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from .copies import Copies
from .events import Damage, Event, Session
from .messages import Item, Message, session_events, session_of
from .source import Layout
from .values import as_object, as_text, parse_json

Record = Mapping[str, Any]

_TAG = re.compile(r"<(think|tool_call|tool_response)>")
_ROLES = {"human": "user", "gpt": "assistant"}


def layout_of(record: object) -> Layout | None:
    fields = as_object(record)
    if isinstance(fields.get("messages"), list):
        return "export"
    if isinstance(fields.get("conversations"), list):
        return "trajectory"
    if isinstance(as_object(fields.get("response")).get("output"), list):
        return "rollout"
    return "rows" if "role" in fields and ("content" in fields or "tool_calls" in fields) else None


def record_events(record: Record, source: str, line: int) -> Iterator[Event]:
    session = Session(f"{source}:{line}", source, exact_times=False)
    damaged = Damage(source, f"line {line}", "")
    match layout_of(record):
        case "export":
            session = session_of(record, str(record.get("id") or session.id), source)
            items = _export(record, line, damaged)
            if record["messages"] and as_object(record["messages"][0]).get("active") == 0:
                items = Copies().without_copies(items)
        case "trajectory":
            items = _trajectory(record, line, damaged)
        case _:
            items = _rollout(record, line, damaged)
    return session_events(session, items, "line")


def _export(record: Record, line: int, damaged: Damage) -> Iterator[Item]:
    for number, fields in enumerate(record["messages"], 1):
        if isinstance(fields, dict):
            yield Message.of(fields, line)
        else:
            yield damaged._replace(cause=f"message {number} is not a JSON object")


def _trajectory(record: Record, line: int, damaged: Damage) -> Iterator[Item]:
    at = record.get("timestamp")
    # A call has no id here, so results are paired with calls by their order.
    unanswered: deque[str] = deque()
    for number, turn in enumerate(map(as_object, record["conversations"]), 1):
        speaker = turn.get("from")
        role = _ROLES.get(str(speaker), speaker)
        if role not in ("assistant", "tool"):
            yield Message(line, role, turn.get("value"), timestamp=at)
            continue
        try:
            text, bodies = _untagged(as_text(turn.get("value")))
        except ValueError as error:
            yield damaged._replace(cause=f"turn {number}: {error}")
            continue
        parts: list[dict[str, Any] | None] = []
        for body in bodies:
            try:
                parts.append(as_object(parse_json(body)))
            except ValueError as error:
                parts.append(None)
                yield damaged._replace(cause=f"turn {number}: a tool call or its result is {error}")
        if role == "assistant":
            unanswered = deque(f"{number}.{position}" for position in range(len(parts)))
            calls = [
                {**part, "id": id} for part, id in zip(parts, unanswered, strict=True) if part is not None
            ]
            yield Message(
                line, role, text, calls, timestamp=at, finish_reason="tool_calls" if parts else "stop"
            )
            continue
        for part in parts or [{"content": text}]:
            id = unanswered.popleft() if unanswered else ""
            if part is not None:
                yield Message(line, role, part.get("content"), None, id, part.get("name"), at)


def _untagged(value: str) -> tuple[str, list[str]]:
    """What was said outside the tags, and the body of each call or result."""
    said, bodies, position = [], [], 0
    while tag := _TAG.search(value, position):
        said.append(value[position : tag.start()])
        # Hermes puts a tag on a line of its own, so one that is quoted inside the JSON does not count.
        closing = ("\n" if value.startswith("\n", tag.end()) and tag[1] != "think" else "") + f"</{tag[1]}>"
        end = value.find(closing, tag.end())
        if end < 0:
            end = len(value)
        if tag[1] != "think":
            bodies.append(value[tag.end() : end])
        position = end + len(closing)
    return "".join([*said, value[position:]]).strip(), bodies


def _rollout(record: Record, line: int, damaged: Damage) -> Iterator[Item]:
    at = record["response"].get("created_at")
    given = as_object(record.get("responses_create_params")).get("input") or []
    given = given if isinstance(given, list) else [{"role": "user", "content": given}]
    items = [as_object(item) for item in (*given, *record["response"]["output"])]
    for number, (item, following) in enumerate(zip(items, [*items[1:], {}], strict=False), 1):
        match item.get("type") or ("message" if "role" in item else None):
            case "message":
                finish = "tool_calls" if following.get("type") == "function_call" else "stop"
                yield Message(line, item.get("role"), item.get("content"), timestamp=at, finish_reason=finish)
            case "function_call":
                yield Message(line, "assistant", None, [{**item, "id": item.get("call_id")}], timestamp=at)
            case "function_call_output":
                yield Message(line, "tool", item.get("output"), None, item.get("call_id"), timestamp=at)
            case None:
                yield damaged._replace(cause=f"item {number} has no type")
            case other:
                yield Message(line, other)
