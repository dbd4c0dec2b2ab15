"""Codex's rollouts: one `{timestamp, type, payload}` record a line.

The conversation is in the `response_item` records. Newer versions give the model one tool, `exec`, which runs
a JavaScript program that calls the others. A program that plainly makes one call is read as that call.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from .events import Event, Session, Skipped
from .lines import Line, damage_of
from .messages import NOTICE, REPORT, Item, Message, hermes_tool, session_events
from .values import as_object, as_text, leading_object, parse_json

Record = Mapping[str, Any]

_KINDS = ("session_meta", "response_item", "event_msg", "turn_context")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_BOOKKEEPING = Skipped("not conversation")
_NOT_TYPED = re.compile(r"\s*(?:<\w+_\w+>|<skill>|# AGENTS\.md)")
_HEADER = re.compile(
    r"(?:(?:Chunk ID|Wall time|Exit code|Process \w+ with|Original token|Total output|Script \w+).*\n)+"
    r"Output:\n?"
)
_EXIT_CODE = re.compile(r"(?:Exit code:|exited with code) (-?\d{1,3})")
_STILL_RUNNING = re.compile(r"running with (?:session|cell) ID (\w+)")
_INNER_CALL = re.compile(r"\btools\.(\w+)\(")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_ARGUMENT = re.compile(rf'"?\b(cmd|command|workdir|session_id)"?: ?({_STRING}|\d+)(?=\s*[,}}])')
_PATCH = re.compile(r'(?="\*\*\* Begin Patch)' + _STRING)


def is_rollout_record(record: Record) -> bool:
    return record.get("type") in _KINDS and isinstance(record.get("payload"), dict)


def rollout_events(lines: Iterable[Line], source: str) -> Iterator[Event]:
    lines = iter(lines)
    opening = list(islice(lines, 1))
    meta = as_object(as_object(opening[0][1]).get("payload")) if opening else {}
    parent, cwd = (str(meta.get(name) or "") or None for name in ("forked_from_id", "cwd"))
    is_subagent = "subagent" in as_object(meta.get("source"))
    session = Session(str(meta.get("id") or source), source, parent, is_subagent, cwd=cwd)
    return session_events(session, _Conversation(source).items(chain(opening, lines)), "line")


class _Conversation:
    def __init__(self, source: str) -> None:
        self._source = source
        self._tools: dict[str, str] = {}
        """Of the calls that have no result yet."""

    def items(self, lines: Iterable[Line]) -> Iterator[Item]:
        # Older versions do not mark a final answer, so a message is held until the next one comes.
        held: Message | None = None
        for number, record in lines:
            if not isinstance(record, dict):
                yield damage_of(self._source, number, record)
                continue
            payload = as_object(record.get("payload"))
            message = self._message(number, payload) if record.get("type") == "response_item" else None
            if held and (message or payload.get("type") == "task_complete"):
                goes_on = message is not None and message.role == "assistant"
                yield held._replace(finish_reason="tool_calls" if goes_on else "stop")
                held = None
            if message is None:
                yield _BOOKKEEPING
            elif message.role == "assistant" and message.content and not message.finish_reason:
                held = message._replace(timestamp=record.get("timestamp"))
            else:
                yield message._replace(timestamp=record.get("timestamp"))
        if held:
            yield held

    def _message(self, number: int, item: Record) -> Message | None:
        kind, id = str(item.get("type")), str(item.get("call_id") or "")
        if kind in _CALLS:
            name, arguments = _call(item)
            self._tools[id] = str(name)
            return Message(number, "assistant", None, [{"id": id, "name": name, "arguments": arguments}])
        if kind.endswith("_call_output"):
            text = _as_hermes_result(self._tools.pop(id, ""), item.get("output"))
            return Message(number, "tool", text, None, id)
        if kind == "agent_message":
            return Message(number, REPORT, item.get("content"))
        if kind != "message":
            return None
        role, text = item.get("role"), as_text(item.get("content"))
        if role == "user" and _NOT_TYPED.match(text):
            role = REPORT if text.startswith("<subagent") else NOTICE
        finish = {"final_answer": "stop", "commentary": "tool_calls"}.get(str(item.get("phase")))
        return Message(number, role, text, finish_reason=finish)


def _call(item: Record) -> tuple[object, object]:
    name, given = item.get("name"), item.get("input")
    if item["type"] == "local_shell_call":
        return "shell", item.get("action")
    if name == "wait":  # For an `exec` program that had not ended.
        return "write_stdin", {"session_id": leading_object(str(item.get("arguments"))).get("cell_id")}
    if item["type"] == "function_call":
        return name, item.get("arguments")
    if name == "exec":
        return _inner_call(str(given)) or ("execute_code", {"code": given})
    return name, {"input": given}


def _inner_call(program: str) -> tuple[str, dict[str, Any]] | None:
    names = _INNER_CALL.findall(program)
    if len(names) != 1:
        return None
    with suppress(ValueError):  # JavaScript has escapes that JSON lacks.
        if names[0] == "apply_patch":
            patch = _PATCH.search(program)
            return (names[0], {"input": parse_json(patch[0])}) if patch else None
        arguments = {name: parse_json(value) for name, value in _ARGUMENT.findall(program)}
        if hermes_tool(names[0]) != "terminal" or arguments.keys() & {"cmd", "command"}:
            return names[0], arguments
    return None


def _as_hermes_result(tool: str, output: object) -> str:
    """Codex tells how a command ended in a header, or in JSON. Hermes has fields for it."""
    text, same_tool = as_text(output), hermes_tool(tool)
    if same_tool not in ("terminal", "process", "patch"):
        return text
    header = found[0] if (found := _HEADER.match(text)) else ""
    text = text[len(header) :].lstrip("\n")
    inner = leading_object(text) if text.startswith("{") else {}
    fields: dict[str, Any] = {"output": text}
    if "output" in inner:
        fields = {**as_object(inner.get("metadata")), **inner}
    elif (not header and not text.startswith("Success")) or header.startswith("Script failed"):
        return json.dumps({"error": text or "failed"})
    if code := _EXIT_CODE.search(header):
        fields["exit_code"] = int(code[1])
    if running := _STILL_RUNNING.search(header):
        fields["session_id"] = running[1]
    if "session_id" in fields and "exit_code" not in fields:
        fields["status"] = "running"
    if same_tool == "patch" and fields.get("exit_code"):
        fields["error"] = fields["output"]
    return json.dumps(fields)
