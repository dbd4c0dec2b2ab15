"""A board's rulings, stored as a chain of `add`, `retire` and `repair` records."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..storage import Chain, ChainState, Issue, now
from .matching import Matcher
from .ruling import Ruling, RulingError

FORMAT = 1
MAX_TEXT = 8000
MAX_WORDINGS = 20
MAX_KEY = 80

Record = dict[str, Any]

_ID = re.compile(r"P-([1-9][0-9]{0,11})")
_STORED_ID = re.compile(rb'"id":\s*"P-([1-9][0-9]{0,11})"')
# Newer hosts frame plugin text with comments of this name, and drop text that contains it.
_HOST_MARKER = "hermes-plugin-sections"


class Author(NamedTuple):
    """Who made a change, as they described themselves. Nothing authenticates it."""

    name: str
    surface: str
    """`cli` or `slash`."""


class Repair(NamedTuple):
    backup: Path
    retained_lines: int
    preserved_retirements: list[str]


@dataclass
class Rulings:
    """What the log held when it was read."""

    chain: ChainState
    added: dict[str, Record] = field(default_factory=dict)
    retirements: dict[str, Record] = field(default_factory=dict)
    issues: list[Issue] = field(default_factory=list)
    highest: int = 0

    @cached_property
    def active(self) -> list[Ruling]:
        """Oldest first. A damaged log has none, since the damage may hide a retirement."""
        return [
            Ruling(id, add["question"], add["ruling"], tuple(add["keys"]), tuple(add.get("also", ())))
            for id, add in self.added.items()
            if id not in self.retirements and not self.issues
        ]

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.active)

    def record(self, id: str) -> Record:
        """The `add` record, with `retired` and, if so, the `retirement`."""
        if id not in self.added:
            raise RulingError(
                f"there is no ruling {id} on this board; `hermes precedent list --all` lists them"
            )
        retirement = self.retirements.get(id)
        return {
            **self.added[id],
            "retired": bool(retirement),
            **({"retirement": retirement} if retirement else {}),
        }


class RulingLog:
    def __init__(self, path: Path, board: str) -> None:
        self.path = path
        self._board = board
        self._chain = Chain(path, FORMAT)
        self._cached: tuple[object, Rulings] | None = None

    def inspect(self) -> Rulings:
        """The log as it is, damaged or not."""
        stamp = self._chain.stamp()
        if self._cached is None or self._cached[0] != stamp:
            self._cached = stamp, _replay(self._chain.read(), self._board)
        return self._cached[1]

    def read(self) -> Rulings:
        """The undamaged log."""
        rulings = self.inspect()
        if rulings.issues:
            line, reason = rulings.issues[0]
            raise RulingError(
                f"{self.path}:{line}: {reason}. No ruling applies on board {self._board} until it is mended;"
                f" see `hermes precedent verify --board {self._board}`"
            )
        return rulings

    def add(
        self,
        question: str,
        ruling: str,
        author: Author,
        *,
        keys: Sequence[str] = (),
        also: Sequence[str] = (),
        source_task: str | None = None,
    ) -> str:
        """Save a ruling and return its id."""
        if max(len(keys), len(also)) > MAX_WORDINGS:
            raise RulingError(f"a ruling takes at most {MAX_WORDINGS} keys and {MAX_WORDINGS} other wordings")
        fields = {
            "question": _checked("the question", question),
            "ruling": _checked("the ruling", ruling),
            "keys": [_checked("a key", key, MAX_KEY) for key in keys],
            "also": [_checked("another wording", wording) for wording in also],
            "source_task": None if source_task is None else _checked("the source task", source_task, MAX_KEY),
        }
        with self._chain.writing():
            rulings = self.read()
            number = rulings.highest + 1
            self._chain.append(rulings.chain, self._record("add", f"P-{number}", author, fields), number)
        return f"P-{number}"

    def retire(self, id: str, reason: str, author: Author, *, replaced_by: str | None = None) -> None:
        fields = {"reason": _checked("the reason", reason)}
        self.read().record(id)  # Before the lock, so that a mistyped board creates no folder.
        with self._chain.writing():
            rulings = self.read()
            if rulings.record(id)["retired"]:
                raise RulingError(f"{id} is already retired")
            if replaced_by is not None:
                if replaced_by == id or rulings.record(replaced_by)["retired"]:
                    raise RulingError(
                        f"the replacement must be another active ruling, and {replaced_by} is not"
                    )
                fields["replaced_by"] = replaced_by
            self._chain.append(rulings.chain, self._record("retire", id, author, fields), rulings.highest)

    def repair(self, keep_lines: int, author: Author) -> Repair:
        """Keep the first lines only. No id is used again and no retired ruling comes back."""
        if not (found := self.inspect()).chain.lines and not found.issues:
            raise RulingError(f"board {self._board} has no log to repair")
        with self._chain.writing():
            old = self.inspect()
            sound = min([len(old.chain.records), *(issue.line - 1 for issue in old.issues)])
            if not 0 <= keep_lines <= sound:
                raise RulingError(f"the sound lines end at {sound}; give --truncate-after from 0 to {sound}")
            kept = _replay(ChainState(records=old.chain.records[:keep_lines]), self._board)
            # Lost or garbled lines may have retired any survivor, so after damage none stays active.
            retired = [id for id in kept.added if old.issues or id in old.retirements]
            seen = (int(number) for line in old.chain.lines for number in _STORED_ID.findall(line))
            # Where damage hides the ids, each line can have used one at most.
            highest = max(old.highest, *seen, len(old.chain.lines) if not old.chain.highest else 0, 1)
            reason = f"log cut after line {keep_lines}" + (" because of damage" if old.issues else "")
            record = self._record(
                "repair", f"P-{highest}", author, {"reason": reason, "retired_ids": retired}
            )
            backup = self._chain.rewrite(old.chain.lines[:keep_lines], record, highest)
        return Repair(backup, keep_lines, retired)

    def _record(self, op: str, id: str, author: Author, fields: Record) -> Record:
        stamp = {"author": author.name, "surface": author.surface, "created_at": now()}
        return {"op": op, "id": id, "board": self._board, **stamp, **fields}


def _checked(what: str, text: str, limit: int = MAX_TEXT) -> str:
    text = text.strip()
    if not text:
        raise RulingError(f"{what} is blank")
    if len(text) > limit:
        raise RulingError(f"{what} has {len(text):,} characters; the limit is {limit:,}")
    if _HOST_MARKER in text.lower():
        raise RulingError(f"{what} contains `{_HOST_MARKER}`, which Hermes reserves")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise RulingError(f"{what} is not valid Unicode; check the terminal's encoding") from None
    return text


def _replay(chain: ChainState, board: str) -> Rulings:
    rulings = Rulings(chain, issues=list(chain.issues), highest=chain.highest)
    for line, record in enumerate(chain.records, 1):
        if fault := _fault(record, rulings, board):
            rulings.issues.insert(0, Issue(line, fault))
            break
        rulings.highest = max(rulings.highest, int(record["id"][2:]))
        if record["op"] == "add":
            rulings.added[record["id"]] = record
            continue
        for id in record["retired_ids"] if record["op"] == "repair" else [record["id"]]:
            rulings.retirements.setdefault(id, record)
    return rulings


def _fault(record: Record, before: Rulings, board: str) -> str | None:
    op, id = record.get("op"), record.get("id")
    if not isinstance(id, str) or not _ID.fullmatch(id):
        return "the id is not of the form P-1"
    if record.get("board") != board:
        return f"belongs to another board than {board}"
    if op not in ("add", "retire", "repair"):
        return "unknown op"
    for name in (
        "author",
        "surface",
        "created_at",
        *(("question", "ruling") if op == "add" else ("reason",)),
    ):
        if not isinstance(record.get(name), str):
            return f"`{name}` is not text"
    lists = {"add": (record.get("keys"), record.get("also", [])), "repair": (record.get("retired_ids"),)}
    for texts in lists.get(op, ()):
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            return "a list of texts is malformed"
    if op == "add" and id in before.added:
        return f"{id} is added twice"
    if op == "retire" and id not in before.added:
        return f"retires {id}, which was never added"
    return None
