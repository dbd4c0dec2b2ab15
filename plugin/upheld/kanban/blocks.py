"""A board's blocks and their answers.

Hermes stores a question only in a `blocked` event, and an answer only as a comment. Events are ordered by
id, since their times are whole seconds.
"""

import json
import sqlite3
from collections import defaultdict, deque
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from .comments import is_our_comment
from .database import ChangedWhileRead, DatabaseError, read_only
from .workers import is_alive

_AUDIT_COMMENTS = ("Specified — ", "Decomposed into ")
_BLOCKING = ("blocked", "block_loop_detected", "dependency_wait")
# The dashboard moves a card with a `status` event; a claim shows a release that left no other trace.
_RELEASING = frozenset(
    {"unblocked", "specified", "decomposed", "promoted", "promoted_manual", "status", "claimed"}
    | {"completed", "archived", *_BLOCKING}
)


class Card(NamedTuple):
    id: str
    title: str
    status: str
    assignee: str | None
    worker_pid: int | None
    workspace_path: str | None = None
    tenant: str | None = None

    def has_live_worker(self) -> bool:
        return self.status == "running" and isinstance(self.worker_pid, int) and is_alive(self.worker_pid)


class Reply(NamedTuple):
    """A comment made while a card was blocked. Nothing proves that a person wrote it."""

    author: str
    text: str
    """Without the `UNBLOCK:` that Hermes's command line puts in front."""
    at: float
    event_id: int


@dataclass
class Blocked:
    task_id: str
    event_id: int
    event: str
    """`blocked`, `block_loop_detected` (the card went to triage) or `dependency_wait`."""
    reason: str
    kind: str | None
    at: float
    replies: list[Reply] = field(default_factory=list)
    released_at: float | None = None
    released_event_id: int | None = None
    released_by: str | None = None
    """The kind of event that ended the wait, such as `unblocked` or `archived`."""
    comment: str | None = None
    """What the worker last wrote on the card before it blocked."""
    unanswered: bool = False
    """Hermes's decomposer took the card out of triage, and nobody has answered since."""

    @property
    def answer(self) -> str | None:
        """What was said before the card was released."""
        texts = dict.fromkeys(reply.text for reply in self.replies)
        return "\n".join(texts) if texts and self.released_at is not None else None


@dataclass
class History:
    cards: dict[str, Card] = field(default_factory=dict)
    blocks: list[Blocked] = field(default_factory=list)
    """In the order in which they happened."""
    last_comments: dict[str, str] = field(default_factory=dict)
    """The text of each card's latest comment, as in a `Reply`."""
    last_claimed: dict[str, float] = field(default_factory=dict)
    """When each card was last given to a worker."""
    last_started: dict[str, float] = field(default_factory=dict)
    """When each assignee last had a worker started."""
    damage: list[str] = field(default_factory=list)
    """Each row that could not be read, and why."""
    summaries: dict[str, str] = field(default_factory=dict)
    """The start of each card's latest completion summary."""

    def waiting(self) -> list[Blocked]:
        """The blocks that still hold a card."""
        held = {id for id, card in self.cards.items() if card.status in ("blocked", "triage")}
        return [block for block in self.blocks if block.released_at is None and block.task_id in held]

    def passed_over(self) -> list[Blocked]:
        """The blocks that Hermes released by itself. Their cards went on without an answer."""
        kept = {id for id, card in self.cards.items() if card.status != "archived"}
        return [block for block in self.blocks if block.unanswered and block.task_id in kept]


def read_history(
    database: Path, *, outside_hermes: bool = False, only: Collection[str] | None = None
) -> History:
    """With `only`, of those cards alone."""
    with suppress(ChangedWhileRead):
        return _read(database, outside_hermes, only)
    return _read(database, outside_hermes, only)


def shown_history(task_id: str, shown: Mapping[str, Any]) -> History:
    """One card's blocks from a `kanban_show` result, which lists its last 50 events without their ids."""

    def listed(name: str, *fields: str) -> list[list[Any]]:
        items = shown.get(name)
        items = items if isinstance(items, list) else []
        return [[item.get(field) for field in fields] for item in items if isinstance(item, dict)]

    history = History()
    events = enumerate(listed("events", "kind", "payload", "created_at"))
    comments = deque(
        (str(author), str(body or ""), at)
        for author, body, at in listed("comments", "author", "body", "created_at")
    )
    _replay([(id, task_id, str(kind), *rest) for id, (kind, *rest) in events], {task_id: comments}, history)
    return history


def _read(database: Path, outside_hermes: bool, only: Collection[str] | None) -> History:
    history = History()
    with read_only(database, outside_hermes=outside_hermes) as connection:
        columns = {row[1] for row in connection.execute("PRAGMA table_info(tasks)")}
        if not columns:
            raise DatabaseError(f"{database}: not a Kanban database")
        selected = ", ".join(name if name in columns else "NULL" for name in Card._fields)
        for id, title, *rest in _rows(connection, "tasks", selected, history, only):
            history.cards[id] = Card(id, str(title or ""), *rest)
        comments: dict[object, deque[tuple[str, str, object]]] = defaultdict(deque)
        for task_id, author, body, at in _rows(
            connection, "task_comments", "task_id, author, body, created_at", history, only
        ):
            text = body.decode(errors="replace") if isinstance(body, bytes) else str(body or "")
            comments[task_id].append((str(author), text, at))
        _replay(
            _rows(connection, "task_events", "id, task_id, kind, payload, created_at", history, only),
            comments,
            history,
        )
    return history


def _rows(
    connection: sqlite3.Connection, table: str, columns: str, history: History, only: Collection[str] | None
) -> list[Any]:
    rows: list[Any] = []
    card = "id" if table == "tasks" else "task_id"
    where = "" if only is None else f"WHERE {card} IN (SELECT value FROM json_each(?))"
    values = () if only is None else (json.dumps(list(only)),)
    try:
        for row in connection.execute(f"SELECT {columns} FROM {table} {where} ORDER BY rowid", values):
            rows.append(row)  # One at a time, to keep those before a damaged page.
    except sqlite3.DatabaseError as error:
        history.damage.append(f"{table}: unreadable after {len(rows)} rows ({error})")
    return rows


def _replay(
    events: list[Any], comments: dict[object, deque[tuple[str, str, object]]], history: History
) -> None:
    held: dict[str, Blocked] = {}
    written: dict[str, str] = {}
    passed_over: dict[str, list[Blocked]] = defaultdict(list)
    for id, task_id, kind, payload, at in events:
        if kind == "spawned" and isinstance(at, int | float) and (card := history.cards.get(task_id)):
            history.last_started[card.assignee or ""] = at
        if kind != "commented" and kind not in _RELEASING:
            continue
        if not isinstance(at, int | float):
            history.damage.append(f"task_events row {id}: its time is not a number")
            continue
        details = _details(payload)
        if kind == "commented":
            author, text = _take_comment(comments[task_id], details or {}, at)
            if is_our_comment(text):
                continue
            is_answer = text.startswith("UNBLOCK:")
            history.last_comments[task_id] = text = text.removeprefix("UNBLOCK:").strip()
            for block in passed_over.pop(task_id, ()) if is_answer else ():
                block.unanswered = False
                block.replies.append(Reply(author, text, at, id))
            if task_id in held and text and not text.startswith("BLOCKED:"):
                held[task_id].replies.append(Reply(author, text, at, id))
            elif text and not text.startswith("BLOCKED:"):
                written[task_id] = text
            continue
        if kind == "completed":
            history.summaries[task_id] = str((details or {}).get("summary") or "")
        if kind == "claimed":
            history.last_claimed[task_id] = at
            written.pop(task_id, None)
        if kind == "status" and (details or {}).get("status") in ("blocked", "triage"):
            continue
        if released := held.pop(task_id, None):
            released.released_at, released.released_event_id, released.released_by = at, id, kind
            _note_release(released, passed_over[task_id])
        if kind not in _BLOCKING:
            continue
        if details is None or not isinstance(reason := details.get("reason") or "", str):
            history.damage.append(f"task_events row {id}: the payload of a {kind} event is damaged")
            continue
        block_kind = details.get("kind") or ("dependency" if kind == "dependency_wait" else None)
        reason = reason.encode(errors="replace").decode()
        held[task_id] = Blocked(str(task_id), id, kind, reason, block_kind and str(block_kind), at)
        held[task_id].comment = written.pop(task_id, None)
        history.blocks.append(held[task_id])


def _note_release(block: Blocked, passed_over: list[Blocked]) -> None:
    """`passed_over` holds the card's earlier blocks that nobody answered."""
    if block.replies:
        for earlier in passed_over:  # The person has had this card before them since.
            earlier.unanswered = False
        passed_over.clear()
    elif block.released_by in ("specified", "decomposed"):
        block.unanswered = True
        passed_over.append(block)


def _details(payload: Any) -> dict[str, Any] | None:
    if isinstance(payload, dict):
        return payload
    try:
        details = json.loads(payload or "{}")
    except (ValueError, TypeError, RecursionError):
        return None
    return details if isinstance(details, dict) else None


def _take_comment(
    comments: deque[tuple[str, str, object]], event: dict[str, Any], at: float
) -> tuple[str, str]:
    """The comment that a `commented` event stands for. Hermes also writes audit comments, with no event."""
    while comments:
        author, text, written = comments[0]
        if isinstance(written, int | float) and written > at + 1:
            break  # This event's comment is gone; the next belongs to a later one.
        comments.popleft()
        # The event counts the text's length before it was stripped.
        fits = isinstance(event.get("len"), int) and 0 <= event["len"] - len(text) <= 4
        if text.startswith(_AUDIT_COMMENTS):
            if event.get("len") == len(text):
                return author, text
        # An old comment may have lost its event and fit by chance, so one of the right time goes first.
        elif _written_near(written, at) or (fits and not any(_written_near(c[2], at) for c in comments)):
            return author, text
    return "", ""


def _written_near(written: object, at: float) -> bool:
    return not isinstance(written, int | float) or at - 5 <= written <= at + 1
