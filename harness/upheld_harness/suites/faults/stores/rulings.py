"""The stores of rulings."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from upheld.rulings import Author, Block, Board, RulingError
from upheld.rulings.erasing import erase
from upheld.rulings.precedent_log import Source, import_board, import_progress
from upheld.rulings.review import review_block
from upheld.rulings.transfer import checked, merge_into
from upheld.storage import StoreError
from upheld.storage.files import canonical
from upheld.storage.owners import ALL

from ..store import Ack, Reading, Store, mark
from .journals import JournalStore, small_segments, unreadable

_AUTHOR = Author("faults", "cli")
_QUESTION = "CSV or Parquet for the export?"


def _boards(root: Path, pattern: str) -> list[Board]:
    return [Board(root, folder.name) for folder in sorted(root.glob(f"boards/{pattern}"))]


def _facts(board: Board) -> Iterator[str]:
    rulings = board.log.read()
    for id, add in rulings.added.items():
        yield from (f"{board.name} {id} says {text}" for text in (add["ruling"], *add["also"]))
    yield from (f"{board.name} {id} is retired" for id in rulings.retirements)


class Rulings(Store):
    name = "rulings"
    files = ("boards/log/rulings.jsonl", "boards/log/rulings.head")
    kinds = 4
    refusals = (StoreError, RulingError)

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        kind, word = number % self.kinds, mark(writer, number)
        # A repair cuts lines off on purpose, so it gets a board that no other writer adds to.
        board = Board(root, f"log-{writer}" if kind == 3 else "log")
        id = board.log.add(f"Which {word}?", word, _AUTHOR)
        yield Ack(f"{board.name} {id} says {word}", took=f"{board.name} {id}")
        if kind == 1:
            board.log.add_wording(id, f"also {word}", _AUTHOR)
            yield Ack(f"{board.name} {id} says also {word}")
        elif kind == 2:
            board.log.retire(id, "outdated", _AUTHOR)
            yield Ack(f"{board.name} {id} is retired")
        elif kind == 3:
            keep = len(board.log.read().chain.lines)
            cut = board.log.add("Which one is cut off?", word, _AUTHOR)
            yield Ack(took=f"{board.name} {cut}")
            board.log.repair(keep, _AUTHOR)
            yield Ack(absent=f"{board.name} {cut} says {word}")

    def read(self, root: Path) -> Reading:
        return Reading([fact for board in _boards(root, "log*") for fact in _facts(board)])


class AmendedRulings(Store):
    """Records of version 2, written through a board into a log for all boards that began as version 1."""

    name = "amended-rulings"
    files = ("amended/boards/_all/rulings.jsonl", "amended/boards/_all/rulings.head")
    kinds = 4
    refusals = (StoreError, RulingError)

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        kind, word, board = number % self.kinds, mark(writer, number), Board(root / "amended", "any")
        shared = Board(board.store, ALL).log
        id = shared.add(f"Which {word}?", word, _AUTHOR)
        yield Ack("" if kind == 3 else f"{id} says {word}", took=id)
        if kind == 0:
            board.log.add_never(id, f"not {word}", _AUTHOR)
            yield Ack(f"{id} never stops not {word}")
            board.log.set_advice_only(id, True, _AUTHOR)
            yield Ack(f"{id} is advice")
        elif kind == 1:
            board.log.retire(id, "by mistake", _AUTHOR)
            board.log.restore(id, _AUTHOR)
            yield Ack(f"{id} holds")
        elif kind == 2:
            shared.salvage(_AUTHOR)
        else:
            erase(board, id, _AUTHOR)
            yield Ack(absent=f"{id} says {word}")

    def read(self, root: Path) -> Reading:
        rulings = Board(root / "amended", "any").log.read()
        facts = [f"{id} says {add['ruling']}" for id, add in rulings.added.items()]
        for ruling in rulings.active:
            facts += [f"{ruling.id} holds", *(f"{ruling.id} never stops {each}" for each in ruling.never)]
            facts += [f"{ruling.id} is advice"] * ruling.advice_only
        return Reading(facts)


class MergedRulings(Store):
    """Every writer merges in the same export, which must arrive once, and one of its own."""

    name = "merged-rulings"
    files = ("boards/merged/rulings.jsonl", "boards/merged/rulings.head")
    kinds = 1
    refusals = (StoreError, RulingError)

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        stamp = {
            "board": "merged",
            "author": "faults",
            "surface": "cli",
            "created_at": "2026-01-01T00:00:00Z",
        }
        for word in (mark("all", number), mark(writer, number)):
            add = {
                "op": "add",
                "id": "P-1",
                "question": word,
                "ruling": word,
                "keys": [],
                "also": [],
                **stamp,
            }
            merge_into(Board(root, "merged"), checked([add], "merged"), dry_run=False)
            yield Ack(word)

    def read(self, root: Path) -> Reading:
        return Reading([ruling.ruling for ruling in Board(root, "merged").log.read().active])


class Vetoes(Store):
    name = "vetoes"
    files = ("boards/cards/cards/*.json",)
    kinds = 4

    def prepare(self, root: Path) -> None:
        Board(root, "cards").log.add(_QUESTION, "Parquet.", _AUTHOR)

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        """Each card is asked about three times, and then settled."""
        board, card = Board(root, "cards"), f"t_{number // self.kinds}"
        if number % self.kinds == 3:
            board.vetoes.settle(card)
        elif veto := review_block(board, card, Block(_QUESTION), advisory=False, judge=None).veto:
            yield Ack(f"{card} vetoed at {veto.created_at}", took=f"a veto on {card}", limit=2)

    def read(self, root: Path) -> Reading:
        cards, errors = Board(root, "cards").vetoes.everywhere()
        facts = [f"{veto.task_id} vetoed at {veto.created_at}" for card in cards for veto in card]
        return Reading(facts, [str(error) for error in errors])


class Observations(JournalStore):
    name = "observations"
    files = ("boards/seen/observations/*.json*",)

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        with small_segments():
            Board(root, "seen").observations.add("relied", mark(writer, number), ["P-1"])
        yield Ack(mark(writer, number))

    def read(self, root: Path) -> Reading:
        board = Board(root, "seen")
        problems = unreadable(
            board.folder / "observations", board.observations.stats()["invalid_event_lines"]
        )
        return Reading([each["task_id"] for each in board.observations.citing("P-1")], problems)


class ImportedRulings(Store):
    """Every writer imports the same files, which must arrive once."""

    name = "imported-rulings"
    files = ("boards/old-*/imported.json",)
    kinds = 1
    refusals = (StoreError, RulingError)

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        board = Board(root, f"old-{number}")
        for outcome in import_board(board, [_old_plugin(root, board.name, writer)], dry_run=False):
            if outcome.status == "damaged":
                raise RulingError(outcome.message)
        yield Ack(f"{board.name} P-1 says Parquet.")
        yield from (Ack(f"{board.name} {card}") for card in ("t_1", "t_2"))

    def read(self, root: Path) -> Reading:
        facts: list[str] = []
        for board in _boards(root, "old-*"):
            import_progress(board).read()
            facts += _facts(board)
            facts += (f"{board.name} {each['task_id']}" for each in board.observations.citing("P-1"))
        return Reading(facts)


def _old_plugin(root: Path, board: str, writer: str) -> Source:
    """A copy of precedent-log's files for each writer. `write_bytes` is not intercepted."""
    stamp = {"v": 1, "board": board, "created_at": "2026-01-01T00:00:00.000000Z"}
    add = {"op": "add", "id": "P-1", "question": _QUESTION, "ruling": "Parquet.", "keys": [], **stamp}
    add |= {"author": "faults", "surface": "cli", "prev": "0" * 64}
    events = [{"event": "relied", "task_id": card, "ids": ["P-1"], **stamp} for card in ("t_1", "t_2")]
    path = root / f"{board}-{writer}.jsonl"
    path.write_bytes(canonical({**add, "h": hashlib.sha256(canonical(add)).hexdigest()}) + b"\n")
    path.with_suffix(".events.jsonl").write_bytes(b"".join(canonical(each) + b"\n" for each in events))
    return Source("default", path)
