"""Versioned files that several processes can share. Reading never creates a file."""

from .chain import Chain, ChainState, Issue
from .document import Document
from .files import StoreError, file_name, now, timestamp
from .journal import Journal
from .lock import locked

__all__ = [
    "Chain",
    "ChainState",
    "Document",
    "Issue",
    "Journal",
    "StoreError",
    "file_name",
    "locked",
    "now",
    "timestamp",
]
