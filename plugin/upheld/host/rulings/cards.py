"""The one place that changes a board. It needs Hermes's own module: no command can release a triaged card."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ...kanban import Card
from ...rulings import RulingError
from ..hermes import imported

LOCK_SECONDS = 5.0
# SQLite's own wait cannot be interrupted, so Ctrl-C is only noticed between tries.
_TRY_SECONDS = 0.2


def wait_for_board(database: Path) -> None:
    """Raises RulingError if another process keeps the board locked. Hermes itself would wait two minutes."""
    deadline = time.monotonic() + LOCK_SECONDS
    uri = f"{database.absolute().as_uri()}?mode=rw"
    while True:
        try:
            with closing(sqlite3.connect(uri, uri=True, timeout=min(_TRY_SECONDS, LOCK_SECONDS))) as probe:
                probe.execute("BEGIN IMMEDIATE")
            return
        except sqlite3.Error as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise RulingError(f"{database} cannot be changed: {error}") from error
            if time.monotonic() >= deadline:
                raise RulingError(f"{database} is locked by another process; run this again") from error


@contextmanager
def _changing(database: Path, act: str) -> Iterator[sqlite3.Connection]:
    try:
        wait_for_board(database)
        with imported("connect_closing")(database) as connection:
            connection.execute("PRAGMA busy_timeout=1000")  # Hermes tries each transaction six times.
            yield connection
    except RulingError as error:
        raise RulingError(f"Hermes could not {act}: {error}") from error
    except (ImportError, TypeError) as error:
        raise RulingError(f"Hermes could not {act} ({error}); see `hermes upheld doctor`") from error
    except (OSError, RuntimeError, ValueError, sqlite3.Error) as error:
        raise RulingError(f"Hermes could not {act} ({error}); run this command again") from error


def comment_on(database: Path, task_id: str, author: str, comment: str) -> None:
    """Leaves the card's status as it is."""
    with _changing(database, f"comment on {task_id}") as connection:
        imported("add_comment")(connection, task_id, author, comment)


def comment_and_release(database: Path, card: Card, author: str, comment: str | None) -> None:
    with _changing(database, f"release {card.id}") as connection:
        if comment:
            imported("add_comment")(connection, card.id, author, comment)
        if card.status == "blocked":
            imported("unblock_task")(connection, card.id)
        elif card.status == "triage":
            imported("specify_triage_task")(connection, card.id)
        elif card.status == "running" and not card.has_live_worker():  # It died after a veto.
            imported("reclaim_task")(connection, card.id, reason="answered after its worker stopped")


def create_follow_up(database: Path, parent: Card, author: str, title: str, body: str, *, key: str) -> str:
    """A child card with the parent's assignee, tenant and lasting folder. Returns its id.

    It is ready once the parent is done. A second call with the same `key` returns the same card.
    """
    with _changing(database, f"make a follow-up to {parent.id}") as connection:
        query = "SELECT workspace_kind, workspace_path FROM tasks WHERE id = ?"
        kind, folder = connection.execute(query, (parent.id,)).fetchone() or (None, None)
        # A scratch folder is deleted when its card is done.
        lasts = kind != "scratch" and folder and Path(folder).is_dir()
        return str(
            imported("create_task")(
                connection,
                title=title,
                body=body,
                assignee=parent.assignee,
                created_by=author,
                tenant=parent.tenant,
                parents=[parent.id],
                idempotency_key=key,
                workspace_kind="dir" if lasts else "scratch",
                workspace_path=folder if lasts else None,
            )
        )
