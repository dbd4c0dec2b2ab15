"""Claude Code's transcripts. Hermes's `sessions export --format trace` writes the same records.

Each line is one `user` or `assistant` record, or bookkeeping. One response of the model may take several
lines, and a tool's result comes back as a `user` record.
"""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from .events import Damage, Event, Session, Skipped
from .lines import Line, damage_of
from .messages import NOTICE, REPORT, Item, Message, hermes_tool, session_events
from .values import as_object, as_text

Record = Mapping[str, Any]

_BOOKKEEPING = Skipped("not conversation")
_REPORTS = ("<task-notification>", "<teammate-message", "<bash-std")
_NOTICES = ("<local-command-", "[Request interrupted")
_EXIT_CODE = re.compile(r"(?:Error: )?Exit code:? (-?\d{1,3})\b\n?")
_IN_BACKGROUND = re.compile(r"Command [^\n]{0,80}background[^\n]{0,30}?ID: ([\w-]+)")
_JOB_RESULT = re.compile(r"<(exit_code|output|stdout)>\s*(.*?)\s*</\1>", re.DOTALL)


def is_transcript_record(record: Record) -> bool:
    return record.get("type") in ("user", "assistant") and isinstance(record.get("message"), dict)


def transcript_events(lines: Iterable[Line], source: str) -> Iterator[Event]:
    """A resumed conversation goes on in the same file under a new id. The id before it is its parent."""
    current: Session | None = None

    def session_of(line: Line) -> Session | None:
        nonlocal current
        record = as_object(line[1])
        if is_transcript_record(record) and (current is None or current.is_subagent or _is_main(record)):
            id = _session_id(record, source)
            if current is None or current.id != id:
                cwd = str(record.get("cwd") or "") or None
                current = Session(id, source, current and current.id, not _is_main(record), cwd=cwd)
        return current

    for session, own in groupby(lines, session_of):
        items = _Conversation(source, bool(session and session.is_subagent)).items(own)
        if session:
            yield from session_events(session, items, "line")
        else:
            yield from (item for item in items if not isinstance(item, Message))


def _is_main(record: Record) -> bool:
    return not record.get("isSidechain")


def _session_id(record: Record, source: str) -> str:
    """A subagent's records carry its parent's session id."""
    id = str(record.get("sessionId") or record.get("session_id") or source)
    return id if _is_main(record) else f"{id}/{record.get('agentId') or source}"


class _Conversation:
    def __init__(self, source: str, is_subagent: bool) -> None:
        self._source, self._is_subagent = source, is_subagent
        self._waiting: dict[str, deque[tuple[str, str]]] = defaultdict(deque)
        """Our own id and the tool of each unanswered call. Redaction gives many calls the same id."""
        self._response: list[tuple[int, Record]] = []

    def items(self, lines: Iterable[Line]) -> Iterator[Item]:
        for number, record in lines:
            if not isinstance(record, dict):
                yield damage_of(self._source, number, record)
            elif not is_transcript_record(record):
                is_broken = record.get("type") in ("user", "assistant")
                yield (
                    Damage(self._source, f"line {number}", "it has no message") if is_broken else _BOOKKEEPING
                )
            elif not (_is_main(record) or self._is_subagent):
                yield Skipped("subagent's message")
            elif record["type"] == "user":
                yield from self._end_response()
                yield from self._user(number, record)
            elif (
                record["message"].get("model") == "<synthetic>"
            ):  # Claude Code's own words, such as an error.
                yield _BOOKKEEPING
            else:
                id = record["message"].get("id")
                if self._response and (not id or id != self._response[0][1]["message"].get("id")):
                    yield from self._end_response()
                self._response.append((number, record))
        yield from self._end_response()

    def _end_response(self) -> list[Message]:
        response, self._response = self._response, []
        said: list[Message] = []
        calls: list[Message] = []
        for number, record in response:
            at = record.get("timestamp")
            for block in _blocks(record):
                if block.get("type") == "text":
                    said.append(Message(number, "assistant", str(block.get("text") or ""), timestamp=at))
                elif block.get("type") == "tool_use":
                    id, name = f"{number}.{len(calls)}", block.get("name")
                    self._waiting[str(block.get("id"))].append((id, str(name)))
                    call = {"id": id, "name": name, "arguments": block.get("input")}
                    calls.append(Message(number, "assistant", None, [call], timestamp=at))
        if not (text := "\n".join(each.content for each in said)):
            return calls
        return [said[-1]._replace(content=text, finish_reason="tool_calls" if calls else "stop"), *calls]

    def _user(self, number: int, record: Record) -> Iterator[Message]:
        at, blocks = record.get("timestamp"), _blocks(record)
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for block in results:
            waiting = self._waiting.get(str(block.get("tool_use_id")))
            id, tool = waiting.popleft() if waiting else ("", "")
            text = _as_hermes_result(tool, as_text(block.get("content")), bool(block.get("is_error")))
            yield Message(number, "tool", text, None, id, tool, at)
        if not results:
            text = as_text(blocks)
            role = NOTICE if record.get("isMeta") or text.startswith(_NOTICES) else "user"
            if record.get("isCompactSummary") or text.startswith(_REPORTS):
                role = REPORT
            yield Message(number, role, text, timestamp=at)


def _blocks(record: Record) -> list[dict[str, Any]]:
    content = record["message"].get("content")
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return [{"type": "text", "text": content}]


def _as_hermes_result(tool: str, text: str, is_error: bool) -> str:
    """Claude Code tells an exit code, a refusal or a background job in words. Hermes has fields for them."""
    same_tool = hermes_tool(tool)
    if same_tool == tool and not is_error:
        return text
    fields: dict[str, object]
    if is_error:
        code = _EXIT_CODE.match(text)
        fields = {"output": text[code.end() :], "exit_code": int(code[1])} if code else {"error": text}
    elif same_tool == "terminal":
        job = _IN_BACKGROUND.match(text)
        fields = {"session_id": job[1], "status": "running"} if job else {"output": text, "exit_code": 0}
    elif same_tool == "process":
        fields = dict(_JOB_RESULT.findall(text))
    else:
        return text
    return json.dumps(fields)
