"""Writing made-up boards and sessions in Hermes's tables, for the sample, the benchmark and the tests."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

_BOARD = """
CREATE TABLE tasks (id TEXT PRIMARY KEY, title TEXT, assignee TEXT, status TEXT, worker_pid INTEGER);
CREATE TABLE task_comments (id INTEGER PRIMARY KEY, task_id TEXT, author TEXT, body TEXT, created_at INTEGER);
CREATE TABLE task_events (
    id INTEGER PRIMARY KEY, task_id TEXT, run_id INTEGER, kind TEXT, payload TEXT, created_at INTEGER);
"""
_STATE = """
CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, parent_session_id TEXT, cwd TEXT);
CREATE TABLE messages (
    id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, tool_call_id TEXT, tool_calls TEXT,
    tool_name TEXT, timestamp REAL, finish_reason TEXT,
    active INTEGER DEFAULT 1, compacted INTEGER DEFAULT 0);
CREATE INDEX idx_messages_session ON messages(session_id, timestamp);
"""


class BoardWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def card(self, id: str, title: str = "") -> None:
        self.connection.execute(
            "INSERT OR IGNORE INTO tasks VALUES (?, ?, 'default', 'ready', NULL)", (id, title)
        )

    def event(
        self, card: str, kind: str, at: float, payload: object = None, status: str | None = None
    ) -> None:
        self.card(card)
        text = None if payload is None else json.dumps(payload)
        self.connection.execute(
            "INSERT INTO task_events VALUES (NULL, ?, NULL, ?, ?, ?)", (card, kind, text, at)
        )
        if status:
            self.connection.execute("UPDATE tasks SET status = ? WHERE id = ?", (status, card))

    def block(self, card: str, reason: str, at: float, kind: str | None = "needs_input") -> None:
        event, status = ("dependency_wait", "todo") if kind == "dependency" else ("blocked", "blocked")
        self.event(card, event, at, {"reason": reason, "kind": kind}, status)

    def comment(self, card: str, body: str, at: float, author: str = "default") -> None:
        self.connection.execute(
            "INSERT INTO task_comments VALUES (NULL, ?, ?, ?, ?)", (card, author, body, at)
        )
        self.event(card, "commented", at, {"author": author, "len": len(body)})

    def unblock(self, card: str, answer: str | None, at: float) -> None:
        if answer:
            self.comment(card, f"UNBLOCK: {answer}", at)
        self.event(card, "unblocked", at, status="ready")


class StateWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def session(self, id: str, source: str = "cli", parent: str | None = None) -> None:
        self.connection.execute("INSERT INTO sessions VALUES (?, ?, ?, NULL)", (id, source, parent))

    def message(self, session: str, fields: Mapping[str, Any]) -> None:
        values = [json.dumps(value) if isinstance(value, list) else value for value in fields.values()]
        query = f"INSERT INTO messages (session_id, {', '.join(fields)}) VALUES (?{', ?' * len(values)})"
        self.connection.execute(query, [session, *values])


def tool_exchange(id: str, tool: str, args: object, result: object, at: float) -> list[dict[str, Any]]:
    """A call and its result, as two messages."""
    call = {
        "id": id,
        "call_id": id,
        "type": "function",
        "function": {"name": tool, "arguments": json.dumps(args)},
    }
    return [
        {
            "role": "assistant",
            "content": "",
            "tool_calls": [call],
            "finish_reason": "tool_calls",
            "timestamp": at,
        },
        {
            "role": "tool",
            "content": json.dumps(result),
            "tool_call_id": id,
            "tool_name": tool,
            "timestamp": at,
        },
    ]


@contextmanager
def new_board(path: Path) -> Iterator[BoardWriter]:
    with _created(path, _BOARD) as connection:
        yield BoardWriter(connection)


@contextmanager
def new_state(path: Path) -> Iterator[StateWriter]:
    with _created(path, _STATE) as connection:
        yield StateWriter(connection)


@contextmanager
def _created(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; {schema}")
        yield connection
        connection.commit()
        connection.execute("PRAGMA journal_mode = WAL")
