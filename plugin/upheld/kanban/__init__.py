"""Reading Hermes's boards from disk, without Hermes and without changing a byte."""

from .blocks import Blocked, Card, History, Reply, read_history, shown_history
from .boards import BOARD_NAME, board_at, board_database, board_exists, board_names
from .comments import is_our_comment, our_comment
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
