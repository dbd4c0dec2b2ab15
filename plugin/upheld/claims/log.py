"""The log of flags. It holds kinds, severities and labels, and never a reply, a command or its output."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ..storage import Journal, now
from ..storage.files import parse_object, read_file
from .claim import Flag

VERSION = 1


class Entry(NamedTuple):
    at: str
    kind: str
    severity: str
    label: str
    surface: str
    """`reply`, `completion` or `hand-off`."""


def _totals(record: dict[str, Any]) -> list[str] | None:
    return [record["severity"]] if all(isinstance(record.get(name), str) for name in Entry._fields) else None


class FlagLog:
    def __init__(self, store: Path) -> None:
        self._folder = store / "claims" / "log"
        self._journal = Journal(self._folder, VERSION, _totals)

    def add(self, flags: Iterable[Flag], surface: str) -> None:
        for flag in flags:
            self._journal.append(Entry(now(), flag.claim.kind, flag.severity, flag.label, surface)._asdict())

    def totals(self) -> Counter[str]:
        """By severity, with unreadable lines under `invalid`."""
        return self._journal.totals()

    def latest(self, count: int, *, with_low: bool = False) -> list[Entry]:
        """Newest first. Reads the newest segments only, however long the log is."""
        entries: list[Entry] = []
        for segment in sorted(
            self._folder.glob("*.jsonl"), reverse=True
        ):  # `current` sorts after the numbers.
            for line in reversed((read_file(segment) or b"").splitlines()):
                if len(entries) >= count:
                    return entries
                record = parse_object(line) if with_low or b'"low"' not in line else None
                if record and record.get("v") == VERSION and _totals(record):
                    entries.append(Entry(*(record[name] for name in Entry._fields)))
        return entries
