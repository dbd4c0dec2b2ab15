"""Observations: cheap to append however many there are, and never read to make a decision."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from .document import Document
from .files import StoreError, append_line, canonical, naming, parse_object, read_file
from .lock import locked

SEGMENT_BYTES = 1 << 20

Record = dict[str, Any]


class Journal:
    """JSON Lines in segments. A full segment is numbered, and its totals are saved beside it."""

    INVALID = "invalid"
    """The total that counts torn, garbled and newer-format lines."""

    def __init__(self, folder: Path, version: int, count: Callable[[Record], Iterable[str] | None]) -> None:
        """`count` names the totals that a record adds one to, or returns None for a malformed record."""
        self._folder = folder
        self._version = version
        self._count = count
        self._current = folder / "current.jsonl"

    def append(self, record: Record) -> None:
        line = canonical({**record, "v": self._version})
        with locked(self._folder / ".lock"):
            if append_line(self._current, line, durable=False) >= SEGMENT_BYTES:
                self._close_segment()

    def records(self, mentioning: bytes = b"") -> Iterator[Record]:
        """Valid records, oldest first. Lines without the bytes `mentioning` are not even parsed."""
        for segment in (*self._closed_segments(), self._current):
            for record in self._parse(segment, mentioning):
                if record is not None and self._count(record) is not None:
                    yield record

    def totals(self) -> Counter[str]:
        totals = self._tally(self._current)
        for segment in self._closed_segments():
            totals.update(self._saved_totals(segment) or self._tally(segment))
        return totals

    def _closed_segments(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]" * 6 + ".jsonl"))

    def _checkpoint(self, segment: Path) -> Document:
        return Document(segment.with_suffix(".totals.json"), self._version)

    def _saved_totals(self, segment: Path) -> dict[str, int] | None:
        with suppress(StoreError):  # The segment itself can still be counted.
            saved = self._checkpoint(segment).read().get("totals")
            if isinstance(saved, dict) and all(isinstance(total, int) for total in saved.values()):
                return saved
        return None

    def _close_segment(self) -> None:
        last = max((int(segment.stem) for segment in self._closed_segments()), default=0)
        segment = self._folder / f"{last + 1:06}.jsonl"
        with naming(segment):
            self._current.replace(segment)
        self._checkpoint(segment).write({"totals": self._tally(segment)})

    def _parse(self, segment: Path, mentioning: bytes = b"") -> Iterator[Record | None]:
        for line in (read_file(segment) or b"").splitlines():
            if line.strip() and mentioning in line:
                record = parse_object(line)
                yield record if record and record.get("v") in range(1, self._version + 1) else None

    def _tally(self, segment: Path) -> Counter[str]:
        totals: Counter[str] = Counter()
        for record in self._parse(segment):
            names = None if record is None else self._count(record)
            totals.update([self.INVALID] if names is None else names)
        return totals
