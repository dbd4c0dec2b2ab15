"""What the three journals have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from upheld.storage import journal

from ..store import Store

_SEGMENT_BYTES = 300


class JournalStore(Store):
    kinds = 5
    shows_damage = False


@contextmanager
def small_segments() -> Iterator[None]:
    """So that a few writes close a segment, as some thousands do in use."""
    usual, journal.SEGMENT_BYTES = journal.SEGMENT_BYTES, _SEGMENT_BYTES
    try:
        yield
    finally:
        journal.SEGMENT_BYTES = usual


def unreadable(folder: Path, lines: object) -> list[str]:
    return [f"{folder}: {lines} unreadable lines"] if lines else []
