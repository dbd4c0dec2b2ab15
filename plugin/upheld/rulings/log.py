"""Changing a board's rulings: a chain of records, each of which adds a ruling or changes one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..storage import Chain, ChainState, now
from ..storage.owners import ALL, FIRST_SHARED
from .merging import STORED_ID, Merge, salvage
from .records import Record, Rulings, replay, versioned, without_text
from .ruling import RulingError

FORMAT = 2
MAX_TEXT = 8000
MAX_WORDINGS = 20
MAX_KEY = 80

# Newer hosts frame plugin text with comments of this name, and drop text that contains it.
_HOST_MARKER = "hermes-plugin-sections"


class Author(NamedTuple):
    """Who made a change, as they described themselves. Nothing authenticates it."""

    name: str
    surface: str
    """Such as `cli` or `slash`."""


class Repair(NamedTuple):
    backup: Path
    retained_lines: int
    preserved_retirements: list[str]
    notes: Sequence[str] = ()
    """What the person should look at."""


class RulingLog:
    def __init__(
        self,
        path: Path,
        board: str,
        shared: "RulingLog | None" = None,
        on_change: Callable[[], None] | None = None,
        profile: str | None = None,
    ) -> None:
        """The rulings of `shared`, the log for all boards, are read and changed through this one too."""
        self.path = path
        self.shared = shared
        self._board = board
        self._profile = profile
        self._on_change = on_change
        self._chain = Chain(path, FORMAT)
        self._cached: tuple[object, Rulings] | None = None
        self._joined: tuple[Rulings, Rulings, Rulings] | None = None

    def command(self, words: str) -> str:
        """For advice: a command that reaches this very log, whatever board or profile is current."""
        hermes = f"hermes -p {self._profile}" if self._profile else "hermes"
        board = "--all-boards" if self._board == ALL else f"--board {self._board}"
        return f"{hermes} precedent {words} {board}"

    def inspect(self) -> Rulings:
        """The rulings as they are, damaged or not."""
        own = self._inspect_own()
        if not self.shared:
            return own
        shared = self.shared.inspect()
        if not self._joined or self._joined[0] is not own or self._joined[1] is not shared:
            self._joined = own, shared, own.with_shared(shared)
        return self._joined[2]

    def read(self) -> Rulings:
        """The undamaged rulings."""
        if self.shared:
            self.shared.read()
        return self._undamaged(self.inspect())

    def as_of(self, moment: str) -> Rulings:
        """The rulings as they stood at a stored timestamp."""
        chain = self.own().chain
        records = [record for record in chain.records if record["created_at"] <= moment]
        own = replay(ChainState(records=records), self._board, moment)
        return own.with_shared(self.shared.as_of(moment)) if self.shared else own

    def own(self) -> Rulings:
        """Those in this file alone."""
        return self._undamaged(self._inspect_own())

    def holding(self, id: str) -> "RulingLog":
        """The log that has this ruling."""
        self.read().record(id)
        return self.shared if self.shared and id not in self.own().added else self

    def _inspect_own(self) -> Rulings:
        stamp = self._chain.stamp()
        if self._cached is None or self._cached[0] != stamp or (self._cached[1].next_expiry or "~") <= now():
            self._cached = stamp, replay(self._chain.read(), self._board, now())
        return self._cached[1]

    def _undamaged(self, rulings: Rulings) -> Rulings:
        if rulings.issues:
            line, reason = rulings.issues[0]
            where = "any board" if self._board == ALL else f"board {self._board}"
            raise RulingError(
                f"{self.path}:{line}: {reason}. No ruling applies on {where} until it is mended;"
                f" see `{self.command('verify')}`"
            )
        return rulings

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._chain.writing():
            yield
        if self._on_change:
            self._on_change()

    def _highest(self, rulings: Rulings) -> int:
        return max(rulings.highest, FIRST_SHARED - 1) if self._board == ALL else rulings.highest

    def add(
        self,
        question: str,
        ruling: str,
        author: Author,
        *,
        keys: Sequence[str] = (),
        also: Sequence[str] = (),
        source_task: str | None = None,
        expires_at: str | None = None,
        client: str | None = None,
    ) -> str:
        """Save a ruling and return its id."""
        if max(len(keys), len(also)) > MAX_WORDINGS:
            raise RulingError(f"a ruling takes at most {MAX_WORDINGS} keys and {MAX_WORDINGS} other wordings")
        fields = {
            "question": checked_text("the question", question),
            "ruling": checked_text("the ruling", ruling),
            "keys": [checked_text("a key", key, MAX_KEY) for key in keys],
            "also": [checked_text("another wording", wording) for wording in also],
            "source_task": None
            if source_task is None
            else checked_text("the source task", source_task, MAX_KEY),
        }
        fields |= {name: value for name, value in (("expires_at", expires_at), ("client", client)) if value}
        with self._writing():
            rulings = self.own()
            number = self._highest(rulings) + 1
            self._chain.append(rulings.chain, self._record("add", f"P-{number}", author, fields), number)
        return f"P-{number}"

    def add_wording(self, id: str, question: str, author: Author) -> None:
        """Remember another way in which the ruling's question was asked."""
        question = checked_text("the question", question)
        with self._changing(id, author) as (add, write):
            if question not in (add["question"], *add["also"]) or question in add.get("never", ()):
                write("wording", question=question)

    def add_never(self, id: str, reason: str, author: Author) -> None:
        """Remember a worker's whole reason that the ruling does not settle, and must never stop again."""
        if not (reason := reason.strip()):
            raise RulingError("the wording is blank")
        with self._changing(id, author) as (add, write):
            if reason not in add.get("never", ()) and not add.get("erased"):
                write("never", question=reason)

    def forget_wording(self, id: str, wording: str, author: Author) -> None:
        """Undo `add_wording` or `add_never`."""
        with self._changing(id, author) as (add, write):
            if wording not in (*add["also"], *add.get("never", ())):
                raise RulingError(f"{id} has no such wording; `{self.command(f'wordings {id}')}` lists them")
            write("forget", question=wording)

    def set_advice_only(self, id: str, advice_only: bool, author: Author) -> None:
        with self._changing(id, author) as (add, write):
            if add["retired"]:
                raise RulingError(f"{id} is retired")
            if bool(add.get("advice_only")) != advice_only:
                write("advise" if advice_only else "enforce")

    def restore(self, id: str, author: Author) -> None:
        """Undo a retirement, whatever caused it. An expiry that has passed is dropped."""
        with self._changing(id, author) as (add, write):
            if add.get("erased"):
                raise RulingError(f"{id} was erased, so there is nothing to bring back")
            if not add["retired"]:
                raise RulingError(f"{id} is not retired")
            write("restore")

    def erase(self, id: str, author: Author) -> None:
        """Retire the ruling and rewrite this log without its text. `erasing` does the other files."""
        log = self.holding(id)
        with log._writing():
            rulings = log.own()
            records = [without_text(each) if each["id"] == id else each for each in rulings.chain.records]
            if not rulings.record(id).get("erased"):
                records.append(log._record("erase", id, author, {"reason": "erased"}))
            log._chain.replace([], records, rulings.highest)

    def retire(self, id: str, reason: str, author: Author, *, replaced_by: str | None = None) -> None:
        fields = {"reason": checked_text("the reason", reason)}
        with self._changing(id, author) as (add, write):
            if add["retired"]:
                raise RulingError(f"{id} is already retired")
            if replaced_by is not None:
                if replaced_by == id or self.read().record(replaced_by)["retired"]:
                    raise RulingError(
                        f"the replacement must be another active ruling, and {replaced_by} is not"
                    )
                if add["board"] == ALL and self.read().record(replaced_by)["board"] != ALL:
                    raise RulingError(
                        f"{id} holds on all boards, so {replaced_by} cannot replace it."
                        f" On this board, {replaced_by} already outranks a ruling on the same question"
                    )
                fields["replaced_by"] = replaced_by
            write("retire", **fields)

    @contextmanager
    def _changing(self, id: str, author: Author) -> Iterator[tuple[Record, Callable[..., None]]]:
        """The ruling under the log's lock, and a function that writes one record about it."""
        log = self.holding(id)  # Before the lock, so that a mistyped board creates no folder.
        with log._writing():
            rulings = log.own()
            add = rulings.record(id)

            def write(op: str, **fields: str) -> None:
                if add.get("erased"):
                    raise RulingError(f"{id} was erased")
                log._chain.append(rulings.chain, log._record(op, id, author, fields), rulings.highest)

            yield add, write

    @contextmanager
    def extending(self) -> Iterator[tuple[Rulings, Callable[[Sequence[Record], int], None]]]:
        """The log under its lock, and a function that adds ready-made records, all or none."""
        with self._writing():
            rulings = self.own()

            def extend(records: Sequence[Record], highest: int) -> None:
                self._chain.replace(rulings.chain.lines, list(map(versioned, records)), highest)

            yield rulings, extend

    def merge(self) -> Merge:
        """A working copy of this log, to plan an `extending` with."""
        own = self.own()
        copy = replay(own.chain, self._board, now())
        copy.highest = self._highest(copy)
        return Merge(self._board, copy)

    def salvage(self, author: Author, other_lines: Sequence[bytes] = ()) -> Repair:
        """Keep every usable record, of this log and of `other_lines` from another copy of it."""
        if not (found := self._inspect_own()).chain.lines and not found.issues and not other_lines:
            raise RulingError(f"board {self._board} has no log to repair")
        with self._writing():
            old = self._inspect_own()
            lines = [*old.chain.lines, *other_lines]
            seen = (int(number) for line in lines for number in STORED_ID.findall(line))
            empty = Rulings(ChainState(), highest=max(self._highest(old), *seen, 1))
            kept = salvage(lines, empty, self._board)
            rulings, records = kept.merge.rulings, kept.records()
            retired = [id for id in dict.fromkeys(kept.doubted) if id not in rulings.retirements]
            fields = {"reason": "a line about it was damaged", "retired_ids": retired}
            record = self._record("repair", f"P-{rulings.highest}", author, fields)
            backup = self._chain.back_up()
            self._chain.replace([], [*map(versioned, records), record], rulings.highest)
        notes = [f"both copies had a {was}, so the second is now {id}" for was, id in kept.merge.renumbered]
        notes += [f"line {number} could not be used; it is in the backup" for number in kept.dropped]
        notes += [
            f"a line about {id} was damaged, so it is retired; if it reads right, run"
            f" `{self.command(f'restore {id}')}`"
            for id in retired
        ]
        if kept.dropped or (old.issues and not kept.merge.renumbered and not retired):
            notes.append("what lost lines said is undone, so a ruling that they retired holds again")
        return Repair(backup, len(records), retired, notes)

    def repair(self, keep_lines: int, author: Author) -> Repair:
        """Keep the first lines only. No id is used again and no retired ruling comes back."""
        if not (found := self._inspect_own()).chain.lines and not found.issues:
            raise RulingError(f"board {self._board} has no log to repair")
        with self._writing():
            old = self._inspect_own()
            sound = min([len(old.chain.records), *(issue.line - 1 for issue in old.issues)])
            if not 0 <= keep_lines <= sound:
                raise RulingError(f"the sound lines end at {sound}; give --truncate-after from 0 to {sound}")
            kept = replay(ChainState(records=old.chain.records[:keep_lines]), self._board, now())
            # Lost or garbled lines may have retired any survivor, so after damage none stays active.
            retired = [id for id in kept.added if old.issues or id in old.retirements]
            seen = (int(number) for line in old.chain.lines for number in STORED_ID.findall(line))
            # Where damage hides the ids, each line can have used one at most.
            highest = max(old.highest, *seen, len(old.chain.lines) if not old.chain.highest else 0, 1)
            reason = f"log cut after line {keep_lines}" + (" because of damage" if old.issues else "")
            record = self._record(
                "repair", f"P-{highest}", author, {"reason": reason, "retired_ids": retired}
            )
            backup = self._chain.back_up()
            self._chain.replace(old.chain.lines[:keep_lines], [record], highest)
        dropped = " ".join(id for id in retired if id not in old.retirements)
        undo = f"to bring back what this retired: `{self.command(f'restore {dropped}')}`"
        return Repair(backup, keep_lines, retired, [undo] if dropped else [])

    def _record(self, op: str, id: str, author: Author, fields: Record) -> Record:
        stamp = {"author": author.name, "surface": author.surface, "created_at": now()}
        return versioned({"op": op, "id": id, "board": self._board, **stamp, **fields})


def checked_text(what: str, text: str, limit: int = MAX_TEXT) -> str:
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
