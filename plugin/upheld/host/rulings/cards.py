"""The one place that changes a board. It needs Hermes's own module: no command can release a triaged card."""

import sqlite3
from importlib import import_module
from pathlib import Path

from ...kanban import Card
from ...rulings import RulingError


def comment_and_release(database: Path, card: Card, author: str, comment: str | None) -> None:
    try:
        kanban = import_module("hermes_cli.kanban_db")
        with kanban.connect_closing(database) as connection:
            if comment:
                kanban.add_comment(connection, card.id, author, comment)
            if card.status == "blocked":
                kanban.unblock_task(connection, card.id)
            elif card.status == "triage":
                kanban.specify_triage_task(connection, card.id)
            elif card.status == "running":  # Its worker died after a veto.
                kanban.reclaim_task(connection, card.id, reason="answered after its worker stopped")
    except (ImportError, AttributeError, OSError, RuntimeError, ValueError, sqlite3.Error) as error:
        raise RulingError(f"Hermes could not release {card.id} ({error}); run this command again") from error
