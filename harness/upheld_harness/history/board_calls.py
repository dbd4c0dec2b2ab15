"""What a session did on a board and saw of it: its `kanban_block` calls and `kanban_show` results."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from upheld.kanban import Blocked, Reply, shown_history

from .events import Session, ToolCall, ToolResult, Turn
from .values import as_object, as_time

_WORKSPACE = re.compile(r"[/\\]boards[/\\]([\w-]+)[/\\]workspaces[/\\]")


class Call(NamedTuple):
    card: str
    call_id: str
    reason: str
    kind: str | None
    board: str | None
    at: float | None
    exact_time: bool
    source: str
    refused: bool = False


class Look(NamedTuple):
    """What one `kanban_show` said about a card."""

    card: str
    title: str
    board: str | None
    blocks: list[Blocked]
    answers: list[Reply]
    """The `UNBLOCK:` comments. They outlast the events, of which only the last 50 are shown."""


class Seen(NamedTuple):
    calls: list[Call]
    looks: list[Look]


def board_calls(covered: Collection[str], session: Session, turns: Iterator[Turn]) -> Seen | None:
    """A session's blocks, and what it saw of their answers. The `covered` cards are left to their boards."""
    calls: list[Call] = []
    looks: dict[str, Look] = {}
    unanswered: dict[str, int] = {}
    card = session.card
    for turn in turns:
        if isinstance(turn, ToolCall) and turn.tool == "kanban_block":
            id, reason, kind, board = (
                _text(turn.args.get(name)) for name in ("task_id", "reason", "kind", "board")
            )
            unanswered[turn.call_id] = len(calls)
            facts = kind or None, board or None, turn.at, session.exact_times, session.source
            calls.append(Call(id or card or "", turn.call_id, reason, *facts))
        elif isinstance(turn, ToolResult) and turn.tool == "kanban_block" and turn.call_id in unanswered:
            position, result = unanswered.pop(turn.call_id), turn.fields()
            id = _text(result.get("task_id")) or calls[position].card
            calls[position] = calls[position]._replace(card=id, refused="error" in result)
        elif isinstance(turn, ToolResult) and turn.tool == "kanban_show":
            shown = turn.fields()
            if id := _text(as_object(shown.get("task")).get("id")):
                card = card or id
                if id not in covered:
                    looks[id] = _look(id, shown)
    calls = [call._replace(card=call.card or card or session.parent_id or session.id) for call in calls]
    calls = [call for call in calls if call.card not in covered]
    useful = [look for look in looks.values() if calls or look.blocks or look.answers]
    return Seen(calls, useful) if calls or useful else None


def _text(value: object) -> str:
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _look(card: str, shown: dict[str, Any]) -> Look:
    task, comments = shown["task"], shown.get("comments")
    answers = []
    for comment in map(as_object, comments if isinstance(comments, list) else []):
        body = _text(comment.get("body"))
        if body.startswith("UNBLOCK:") and (at := _seconds(comment.get("created_at"))) is not None:
            answers.append(Reply(_text(comment.get("author")), body.removeprefix("UNBLOCK:").strip(), at, 0))
    board = _WORKSPACE.search(_text(task.get("workspace_path")))
    blocks = shown_history(card, shown).blocks
    return Look(card, _text(task.get("title")), board[1] if board else None, blocks, answers)


def _seconds(value: object) -> float | None:
    try:
        return as_time(value)
    except ValueError:
        return None
