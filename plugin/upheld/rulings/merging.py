"""Putting records from more than one place into one log: after damage, a merge by hand, or an import."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..storage.chain import is_intact, link_to
from ..storage.files import parse_object
from .records import Record, Rulings, apply, fault, without_text

STORED_ID = re.compile(rb'"id":\s*"P-([1-9][0-9]{0,11})"')
# What git and most other tools put around the two sides of a conflict.
_CONFLICT_MARK = re.compile(rb"[<|=>]{7}|\s*$")


@dataclass
class Merge:
    """A log that takes records from elsewhere, each once, and gives a new id where one is taken."""

    board: str
    rulings: Rulings
    """What the log amounts to so far."""
    records: list[Record] = field(default_factory=list)
    """Those taken."""
    renumbered: list[tuple[str, str]] = field(default_factory=list)
    """A ruling's id where it came from, and its id here."""

    def __post_init__(self) -> None:
        self._seen = {_event(record) for record in self.rulings.chain.records}
        self._by_time: dict[str, list[str]] = {}
        for id, add in self.rulings.added.items():
            self._by_time.setdefault(add["created_at"], []).append(id)

    def known_as(self, add: Record) -> str | None:
        """The id here of the very same ruling, which may have been renumbered or erased since."""
        for id in self._by_time.get(add["created_at"], ()):
            ours = self.rulings.added[id]
            if ours == ours | _said(add) or without_text(add) == add or without_text(ours) == ours:
                return id
        return None

    def add(self, add: Record, *, keep_id: bool) -> str:
        id = add["id"] if keep_id else f"P-{self.rulings.highest + 1}"
        self.renumbered += [(add["id"], id)] * (id != add["id"])
        self._by_time.setdefault(add["created_at"], []).append(id)
        self._take({**add, "id": id})
        return str(id)

    def change(self, record: Record, ids: dict[str, str]) -> bool:
        """Take a record that is not an `add`. `ids` are our ids for its own. False if it is nothing new."""
        if record["op"] == "repair":
            record = {**record, "retired_ids": [ids[id] for id in record["retired_ids"] if id in ids]}
        elif record["id"] in ids:
            record = {**record, "id": ids[record["id"]]}
        else:
            return False
        if "replaced_by" in record and (replacement := ids.get(str(record.pop("replaced_by")))):
            record["replaced_by"] = replacement
        if _event(record) in self._seen:
            return False
        self._take(record)
        return True

    def _take(self, record: Record) -> None:
        record = {**record, "board": self.board}
        self._seen.add(_event(record))
        self.records.append(record)
        apply(record, self.rulings)


@dataclass
class Salvage:
    merge: Merge
    dropped: list[int] = field(default_factory=list)
    """The numbers of the lines that could not be used."""
    doubted: list[str] = field(default_factory=list)
    """Rulings that a changed or garbled line names. They are kept, but must not hold until someone looks."""

    def records(self) -> list[Record]:
        """One copy may still have the text of a ruling that the other has erased."""
        erased = {id for id, add in self.merge.rulings.added.items() if add.get("erased")}
        return [without_text(each) if each["id"] in erased else each for each in self.merge.records]


def salvage(lines: Sequence[bytes], empty: Rulings, board: str) -> Salvage:
    """Every usable record, from lines that may be damaged, repeated, or two continuations of one log."""
    found = Salvage(merge := Merge(board, empty))
    ids: dict[str, str] = {}
    # Both continuations may have given out the same id, so a line means the ids of the line it links to.
    ids_after: dict[str, dict[str, str]] = {}
    for number, line in enumerate(lines, 1):
        if _CONFLICT_MARK.match(line):
            continue
        record = parse_object(line) or {}
        ids = ids_after.get(str(record.get("prev")), ids)
        is_usable = not fault(record, board)
        is_sound = is_usable and is_intact(line, record)
        if is_usable and record["op"] == "add":
            id = merge.known_as(record) or merge.add(record, keep_id=record["id"] not in merge.rulings.added)
            if ids.setdefault(record["id"], id) != id:
                ids = {**ids, record["id"]: id}
        elif is_sound and (record["op"] == "repair" or record["id"] in ids):
            merge.change(record, ids)
        else:
            found.dropped.append(number)
        if not is_sound:
            named = (f"P-{int(digits)}" for digits in STORED_ID.findall(line))
            found.doubted += [ids[id] for id in named if id in ids]
        ids_after[link_to(line)] = ids
    return found


def _said(add: Record) -> Record:
    return {name: add[name] for name in ("question", "ruling")}


def _event(record: Record) -> tuple[object, ...]:
    """What stays the same of a record when it is sealed again."""
    id = None if record["op"] == "repair" else record["id"]
    return record["op"], id, record["created_at"], record.get("question")
