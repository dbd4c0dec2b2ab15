"""Versioned files that several processes can share. Reading never creates a file."""

from .chain import Chain, ChainState, Issue
from .document import Document
from .files import StoreError, file_name, now
from .journal import Journal

__all__ = ["Chain", "ChainState", "Document", "Issue", "Journal", "StoreError", "file_name", "now"]
