"""The log of flags. It holds kinds, severities, labels and ids, and never a reply or a command."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ..storage import Journal, now
from ..storage.files import parse_object, read_file
from .claim import Flag

VERSION = 1


class Origin(NamedTuple):
    """Where a claim was made, so that a person can find it. Only a Kanban worker has a board and a card."""

    profile: str = ""
    session_id: str = ""
    board: str = ""
    task_id: str = ""


class Entry(NamedTuple):
    at: str
    kind: str
    severity: str
    label: str
    surface: str
    """`reply`, `completion` or `hand-off`."""
    # The fields of `Origin`. Older lines lack them.
    profile: str = ""
    session_id: str = ""
    board: str = ""
    task_id: str = ""


def _entry(record: dict[str, Any]) -> Entry | None:
    values: list[Any] = [record.get(name, Entry._field_defaults.get(name)) for name in Entry._fields]
    return Entry(*values) if all(isinstance(value, str) for value in values) else None


def _totals(record: dict[str, Any]) -> list[str] | None:
    entry = _entry(record)
    return [entry.severity] if entry else None


class FlagLog:
    def __init__(self, store: Path) -> None:
        self._folder = store / "claims" / "log"
        self._journal = Journal(self._folder, VERSION, _totals)

    @property
    def journal(self) -> Journal:
        return self._journal

    def add(self, flags: Iterable[Flag], surface: str, origin: Origin | None = None) -> None:
        for flag in flags:
            entry = Entry(now(), flag.claim.kind, flag.severity, flag.label, surface, *(origin or Origin()))
            self._journal.append(entry._asdict())

    def totals(self) -> Counter[str]:
        """By severity, with unreadable lines under `invalid`."""
        return self._journal.totals()

    def latest(self, count: int, *, with_low: bool = False) -> list[Entry]:
        """Newest first. Reads the newest segments only, however long the log is."""
        entries: list[Entry] = []
        # `current` sorts after the numbers.
        for segment in sorted(self._folder.glob("*.jsonl"), reverse=True):
            for line in reversed((read_file(segment) or b"").splitlines()):
                if len(entries) >= count:
                    return entries
                record = parse_object(line) if with_low or b'"low"' not in line else None
                if record and record.get("v") == VERSION and (entry := _entry(record)):
                    entries.append(entry)
        return entries
