"""Boards that stay open between requests."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from ...kanban import BOARD_NAME, board_exists
from ...rulings import Board, Matcher
from ...rulings.matching.stems import fold
from ...rulings.observations import Usage
from ...rulings.overview import capped_ids
from ...rulings.records import Rulings, as_ruling
from ..rulings.actions import search_text
from ..rulings.boards import board_databases, board_name, open_board
from .errors import NotFound
from .memory import Memory, stamp
from .paging import Json
from .viewer import Viewer

# A long history is counted over several requests, each of which answers with the counts so far.
_COUNTING_SECONDS = 0.08


class Reading:
    """One reading of a board's log, and what has been worked out from it."""

    def __init__(self, rulings: Rulings) -> None:
        self.rulings = rulings
        self.newest_first = list(reversed(rulings.added))
        self.questions: dict[Hashable, Json] = {}
        """The inbox's entries, which depend on these rulings."""
        self._texts: list[tuple[str, str]] = []
        self._matcher: Matcher | None = None

    @cached_property
    def replaced(self) -> dict[str, list[str]]:
        """For each replacement, the rulings that were retired in its favour."""
        found: dict[str, list[str]] = {}
        for id, retirement in self.rulings.retirements.items():
            if replacement := retirement.get("replaced_by"):
                found.setdefault(replacement, []).append(id)
        return found

    def search(self, words: str) -> tuple[list[str], bool]:
        """The ids that hold every word, or else related ones and True. The command searches alike."""
        self._texts = found = self._texts or [(id, self._text(id)) for id in self.newest_first]
        for word in set(fold(words).split()):
            found = [each for each in found if word in each[1]]
        if found:
            return [id for id, _ in found], False
        self._matcher = self._matcher or Matcher([as_ruling(add) for add in self.rulings.added.values()])
        return [ruling.id for ruling in self._matcher.match(words).related], True

    def _text(self, id: str) -> str:
        return search_text(self.rulings.added[id])


class OpenBoard:
    def __init__(self, board: Board, memory: Memory) -> None:
        self.board = board
        self.lock = threading.Lock()
        self._memory = memory
        self._reading: Reading | None = None

    def read(self) -> Reading:
        rulings = self.board.log.read()
        if self._reading is None or self._reading.rulings is not rulings:
            self._reading = Reading(rulings)
        return self._reading

    def usage(self) -> Usage:
        return self.board.observations.usage(_COUNTING_SECONDS)

    def capped(self) -> set[str]:
        cards = self.board.folder / "cards"
        return self._memory.recent(("capped", cards), stamp(cards), lambda: capped_ids(self.board))


def board_choices(viewer: Viewer) -> list[str]:
    """Hermes's boards, and any other that has rulings."""
    hermes = viewer.hermes
    folders = [*hermes.store().glob("boards/*"), *hermes.root().glob("kanban/boards/*")]
    named = (path.name for path in folders if _is_known(viewer, path.name))
    return sorted({"default", board_name(hermes.root()), *board_databases(hermes), *named})


def known_board(viewer: Viewer, name: str) -> str:
    if not _is_known(viewer, name):
        raise NotFound(f"there is no board named {name!r}")
    return name


def database_of(viewer: Viewer, name: str) -> Path:
    databases = board_databases(viewer.hermes)
    if name not in databases:
        raise NotFound(f"there is no board named {name!r}")
    return databases[name]


@contextmanager
def opened(viewer: Viewer, name: str) -> Iterator[OpenBoard]:
    """The board, for one request at a time: its reading and its counts change as they are used."""
    board = open_board(viewer.hermes, known_board(viewer, name))
    kept = viewer.memory.kept(("board", board.folder), lambda: OpenBoard(board, viewer.memory))
    with kept.lock:
        yield kept


def _is_known(viewer: Viewer, name: str) -> bool:
    root = viewer.hermes.root()
    return bool(BOARD_NAME.fullmatch(name)) and (
        board_exists(root, name)
        or (viewer.hermes.store() / "boards" / name).is_dir()
        or name == board_name(root)
    )
