"""From rows in the shape of Hermes's `messages` table, which every layout is brought to, to events."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from upheld.calls import translate

from .events import AssistantMessage, Damage, Event, Session, Skipped, ToolCall, ToolResult, UserMessage
from .values import as_object, as_text, as_time, parse_json

NOTICE, REPORT = "notice", "report"
"""The roles of what an agent's program says in the user's place. A report tells of work done elsewhere."""

_WORKER = re.compile(r"\Awork kanban task (\S+)|^work kanban task (\S+)\s*\Z", re.MULTILINE)
"""Newer hosts put the card's text before it."""
_MACHINE_SPEECH = ("[ASYNC DELEGATION", "[SYSTEM", "[System", "[IMPORTANT:", "[Your active task list")
_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]", "[PRIOR CONTEXT")
_NOT_CONVERSATION = ("system", "developer", "session_meta", "reasoning")


class Message(NamedTuple):
    """Unchecked: each field but `row` holds whatever the source did."""

    row: int
    role: Any
    content: Any = None
    tool_calls: Any = None
    tool_call_id: Any = None
    tool_name: Any = None
    timestamp: Any = None
    finish_reason: Any = None
    active: Any = None
    compacted: Any = None

    @classmethod
    def of(cls, fields: Mapping[str, Any], row: int) -> "Message":
        return tuple.__new__(cls, (row, *map(fields.get, COLUMNS)))  # Runs for every message; skips a check.

    @property
    def is_undone(self) -> bool:
        return self.active == 0 and not self.compacted

    @property
    def is_summary(self) -> bool:
        return self.role != "tool" and isinstance(self.content, str) and self.content.startswith(_SUMMARIES)


COLUMNS = Message._fields[1:]
Item = Message | Skipped | Damage


@lru_cache(maxsize=256)
def hermes_tool(tool: str) -> str:
    return translate(tool, {})[0]


def session_of(fields: Mapping[str, Any], id: str, source: str) -> Session:
    """From the columns of Hermes's `sessions` table."""
    parent, cwd = (str(fields.get(name) or "") or None for name in ("parent_session_id", "cwd"))
    return Session(id, source, parent, fields.get("source") == "subagent", cwd=cwd)


def session_events(session: Session, items: Iterable[Item], unit: str) -> Iterator[Event]:
    """`unit` is what a row is called in this source."""
    items = iter(items)
    opening = list(islice(items, 4))
    session = session._replace(card=_card(opening) or session.card)
    yield session
    tools: dict[str, str] = {}
    for item in chain(opening, items):
        if not isinstance(item, Message):
            yield item
            continue
        try:
            at = as_time(item.timestamp)
        except ValueError as error:
            at = None
            yield Damage(session.source, f"{unit} {item.row}", str(error))
        try:
            yield from _events(item, at, session, tools)
        except ValueError as error:
            yield Damage(session.source, f"{unit} {item.row}", str(error))


def _card(opening: list[Item]) -> str | None:
    first = next((item for item in opening if isinstance(item, Message) and item.role == "user"), None)
    found = _WORKER.search(first.content) if first and isinstance(first.content, str) else None
    return found[1] or found[2] if found else None


def _events(message: Message, at: float | None, session: Session, tools: dict[str, str]) -> Iterator[Event]:
    role, row = message.role, message.row
    if message.is_undone:
        yield Skipped("undone")
    elif role == "tool":
        id = str(message.tool_call_id or "")
        tool = tools.pop(id, None) or str(message.tool_name or "")
        yield ToolResult(at, row, id, tool, as_text(message.content))
    elif message.is_summary:
        yield Skipped("compaction summary")
        yield from _calls(message, at, tools)
    elif role == "assistant":
        final = message.tool_calls in (None, "", "[]", []) and message.finish_reason != "tool_calls"
        if (text := as_text(message.content)) or final:
            yield AssistantMessage(at, row, text, final)
        yield from _calls(message, at, tools)
    elif role in ("user", NOTICE, REPORT):
        text = as_text(message.content)
        is_machine = (
            role != "user"
            or session.is_subagent
            or text.startswith(_MACHINE_SPEECH)
            or (session.card and _WORKER.search(text))
        )
        yield UserMessage(at, row, text, not is_machine, role == REPORT)
    elif isinstance(role, str) and role:
        yield Skipped("not conversation" if role in _NOT_CONVERSATION else "unknown kind")
    else:
        raise ValueError("a message has no role")


def _calls(message: Message, at: float | None, tools: dict[str, str]) -> Iterator[ToolCall]:
    """The sound calls, and then an error if there was another."""
    problem = None
    for call in listed_calls(message):
        function = as_object(as_object(call).get("function") or call)
        tool = function.get("name")
        if not isinstance(tool, str):
            problem = "a tool call has no name"
            continue
        id = str(call.get("id") or call.get("call_id") or "")
        tools[id] = tool
        try:
            args = _decoded(function.get("arguments"), dict, "`arguments`")
            inner = _unwrapped(args) if tool == "tool_call" else [(tool, args)]
            if len(inner) == 1:
                tools[id] = inner[0][0]
            # Several calls share one result, which can be given to none of them.
            for position, (name, args) in enumerate(inner):
                yield ToolCall(at, message.row, id if len(inner) == 1 else f"{id}.{position}", name, args)
        except ValueError as error:
            problem = str(error)
    if problem:
        raise ValueError(problem)


def _unwrapped(args: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """Hermes hides rarely used tools behind one named `tool_call`, which takes a call or a list of them."""
    calls = args.get("calls") or args
    calls = parse_json(calls) if isinstance(calls, str) else calls
    listed = map(as_object, calls if isinstance(calls, list) else [calls])
    return [(str(each.get("name")), _decoded(each.get("arguments"), dict, "`arguments`")) for each in listed]


def listed_calls(message: Message) -> list[Any]:
    calls: list[Any] = _decoded(message.tool_calls, list, "`tool_calls`")
    return calls


def _decoded(value: object, kind: type, name: str) -> Any:
    """Some layouts hold this value as JSON text, and some have already parsed it."""
    try:
        value = parse_json(value) if value and isinstance(value, str | bytes) else value
    except ValueError as error:
        raise ValueError(f"{name} is {error}") from None
    if value and not isinstance(value, kind):
        raise ValueError(f"{name} is not a JSON {'list' if kind is list else 'object'}")
    return value or kind()
