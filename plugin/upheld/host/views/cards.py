"""One card with its latest comments, since Hermes's Kanban page has no address for a card."""

from datetime import UTC, datetime

from ...kanban import read_only
from ...storage import timestamp
from .boards import database_of
from .errors import NotFound
from .paging import Json, cut
from .viewer import Viewer

_LATEST_COMMENTS = 5
_MAX_TEXT = 8000


def card(viewer: Viewer, board: str, task_id: str) -> Json:
    """The comments come oldest first."""
    with read_only(database_of(viewer, board)) as connection:
        query = "SELECT title, status, assignee, body FROM tasks WHERE id = ?"
        found = connection.execute(query, (task_id,)).fetchone()
        query = "SELECT id, author, body, created_at FROM task_comments WHERE task_id = ? ORDER BY id"
        comments = connection.execute(query, (task_id,)).fetchall()
    if found is None:
        raise NotFound(f"board {board} has no card {task_id!r}; it may have been deleted")
    return {
        **dict(zip(("title", "status", "assignee", "body"), map(_text, found), strict=True)),
        "comment_count": len(comments),
        "comments": [
            {"id": id, "author": _text(author), "text": _text(body), "at": _time(at)}
            for id, author, body, at in comments[-_LATEST_COMMENTS:]
        ],
    }


def _text(value: object) -> str:
    """SQLite lets a column hold any type."""
    return cut(value.decode(errors="replace") if isinstance(value, bytes) else str(value or ""), _MAX_TEXT)


def _time(seconds: float) -> str | None:
    try:
        return timestamp(datetime.fromtimestamp(seconds, UTC))
    except (TypeError, ValueError, OverflowError, OSError):
        return None
