"""Reading Hermes's boards from disk, without Hermes and without changing a byte."""

from importlib import import_module
from typing import TYPE_CHECKING

from .boards import BOARD_NAME, board_at, board_database, board_exists, board_names
from .comments import is_our_comment, our_comment

if TYPE_CHECKING:
    from .blocks import Blocked, Card, History, Reply, read_history, shown_history
    from .database import ChangedWhileRead, DatabaseError, read_only

__all__ = [
    "BOARD_NAME",
    "Blocked",
    "Card",
    "ChangedWhileRead",
    "DatabaseError",
    "History",
    "Reply",
    "board_at",
    "board_database",
    "board_exists",
    "board_names",
    "is_our_comment",
    "our_comment",
    "read_history",
    "read_only",
    "shown_history",
]


def __getattr__(name: str) -> object:
    """On first use: a worker has to find its board, but seldom reads one."""
    if name not in __all__:
        raise AttributeError(name)
    module = "database" if name in ("ChangedWhileRead", "DatabaseError", "read_only") else "blocks"
    return getattr(import_module(f".{module}", __name__), name)
