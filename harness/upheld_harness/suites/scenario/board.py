"""Reading the board's database. `hermes kanban` exits 0 even when it fails, so this is the only witness."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from .processes import StepError
from .transcript import CardState, Event


class Board:
    def __init__(self, root: Path) -> None:
        self._path = root / "kanban.db"

    def card(self, card_id: str) -> CardState:
        events = self._query("SELECT kind, payload FROM task_events WHERE task_id = ? ORDER BY id", card_id)
        comments = self._query("SELECT body FROM task_comments WHERE task_id = ? ORDER BY id", card_id)
        completions = self._query(
            "SELECT summary FROM task_runs"
            " WHERE task_id = ? AND outcome IN ('completed', 'review_requested') ORDER BY id",
            card_id,
        )
        return CardState(
            status=self.status(card_id),
            summary=(completions[-1][0] or "") if completions else "",
            events=[
                Event(kind=kind, reason=(json.loads(payload or "{}") or {}).get("reason"))
                for kind, payload in events
                if kind != "heartbeat"
            ],
            comments=[body for (body,) in comments],
        )

    def status(self, card_id: str) -> str:
        found = self._query("SELECT status FROM tasks WHERE id = ?", card_id)
        return str(found[0][0]) if found else "missing"

    def assignee(self, card_id: str) -> str | None:
        found = self._query("SELECT assignee FROM tasks WHERE id = ?", card_id)
        return found[0][0] if found else None

    def dispatchable(self) -> list[str]:
        """Cards for which a dispatch could start a worker. A running one counts: its worker has ended."""
        sql = (
            "SELECT id FROM tasks"
            " WHERE status IN ('todo', 'ready', 'running', 'review') AND assignee IS NOT NULL"
        )
        return [card_id for (card_id,) in self._query(sql)]

    def spawned(self) -> list[tuple[str, int]]:
        """Each worker that has been started, oldest first, as its card and its pid.

        On Hermes 0.23 the dispatcher's process only submits the card, and the one that runs it comes next.
        """
        events = self._query(
            "SELECT task_id, payload FROM task_events WHERE kind IN ('spawned', 'worker_bound') ORDER BY id"
        )
        return [(card_id, json.loads(payload)["pid"]) for card_id, payload in events]

    def _query(self, sql: str, *values: str) -> list[Any]:
        try:
            with closing(sqlite3.connect(f"{self._path.as_uri()}?mode=ro", uri=True, timeout=30)) as database:
                return database.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise StepError(f"the board cannot be read ({error})") from None
