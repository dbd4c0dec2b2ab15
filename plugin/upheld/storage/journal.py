"""Observations: cheap to append however many there are, and never read to make a decision."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .document import Document
from .files import StoreError, append_line, canonical, naming, parse_object, read_file
from .lock import locked

SEGMENT_BYTES = 1 << 20

Record = dict[str, Any]


class Position(NamedTuple):
    """How far a reader has got."""

    closed: tuple[tuple[str, int], ...] = ()
    """The name and size of each full segment that it has finished."""
    started: bytes = b""
    """What it has read of the next segment. The bytes, since an offset would not show a replaced file."""


class Batch(NamedTuple):
    records: list[Record]
    position: Position
    restarted: bool
    """Files were removed or edited, so these are the first records again."""
    more: bool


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
            yield from self._valid(read_file(segment) or b"", mentioning)

    def newest(self) -> Iterator[Record]:
        """Valid records, newest first. Older segments are read only if the caller goes on asking."""
        for segment in (self._current, *reversed(self._closed_segments())):
            yield from self._valid(b"\n".join(reversed((read_file(segment) or b"").splitlines())))

    def after(self, position: Position, *mentioning: bytes) -> Batch:
        """The next valid records, a segment's worth at most, for a reader that keeps up with the journal."""
        closed = self._sizes()
        done = len(position.closed)
        more = done < len(closed)
        data = read_file(self._folder / closed[done][0] if more else self._current) or b""
        if not more and self._sizes() != closed:  # The segment was closed while it was being read.
            return self.after(position, *mentioning)
        if closed[:done] != position.closed or not data.startswith(position.started):
            return self.after(Position(), *mentioning)._replace(restarted=True)
        unfinished = b"" if more else data.rpartition(b"\n")[2]
        if parse_object(unfinished) is None:  # Its writer may not be done.
            data = data.removesuffix(unfinished)
        records = list(self._valid(data[len(position.started) :], *mentioning))
        return Batch(records, Position(closed[: done + 1]) if more else Position(closed, data), False, more)

    def totals(self) -> Counter[str]:
        totals = self._tally(self._current)
        for segment in self._closed_segments():
            totals.update(self._saved_totals(segment) or self._tally(segment))
        return totals

    def _closed_segments(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]" * 6 + ".jsonl"))

    def _sizes(self) -> tuple[tuple[str, int], ...]:
        with naming(self._folder):
            return tuple((segment.name, segment.stat().st_size) for segment in self._closed_segments())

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

    def _valid(self, data: bytes, *mentioning: bytes) -> Iterator[Record]:
        parsed = self._parse(data, *mentioning)
        return (record for record in parsed if record is not None and self._count(record) is not None)

    def _parse(self, data: bytes, *mentioning: bytes) -> Iterator[Record | None]:
        mentions = re.compile(b"|".join(map(re.escape, mentioning))).search
        for line in data.splitlines():
            if mentions(line) and line.strip():
                record = parse_object(line)
                yield record if record and record.get("v") in range(1, self._version + 1) else None

    def _tally(self, segment: Path) -> Counter[str]:
        totals: Counter[str] = Counter()
        for record in self._parse(read_file(segment) or b""):
            names = None if record is None else self._count(record)
            totals.update([self.INVALID] if names is None else names)
        return totals
