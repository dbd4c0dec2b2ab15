"""Every job's record of what it did, over all boards and profiles."""

import re
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from ..claims.log import FlagLog
from ..corrections.ledger import Ledger
from ..rulings import Board, RulingError
from ..rulings.trail import CardTrail
from ..storage import Journal, StoreError, timestamp
from ..storage.follower import Follower
from ..storage.journal import Record
from ..text import one_line
from .hermes import Hermes
from .profiles import rule_folders
from .rulings.boards import stored_boards

_Value = TypeVar("_Value")

_SPAN = re.compile(r"(\d{1,6}) ?(s|m|h|d|w|seconds?|min(?:ute)?s?|hours?|days?|weeks?)")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def parse_since(typed: str) -> str:
    """A span such as `7d`, a date or a time, as a stored timestamp. It is local time unless it says."""
    now = datetime.now(UTC)
    try:
        if span := _SPAN.fullmatch(typed.strip().lower()):
            moment = now - timedelta(**{_UNITS[span[2][0]]: int(span[1])})
        else:
            moment = datetime.fromisoformat(typed.strip()).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise RulingError(
            f"cannot read the time {one_line(typed, 60)!r}; write 7d, 12h, 2027-01-31 or 2027-01-31T18:00"
        ) from None
    if moment > now:
        raise RulingError(f"the time {one_line(typed, 60)!r} is in the future")
    # A year of three digits would not sort as text.
    return timestamp(max(moment, datetime.fromtimestamp(0, UTC)))


class Readings:
    """What has been read so far. Keep one between requests, and only what has changed is read again."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, Any]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def reading(self, hermes: Hermes) -> Iterator["Reading"]:
        """For one thread at a time."""
        with self._lock:
            yield Reading(hermes, self._kept)


class Reading:
    """One look at the stores. What cannot be read is named in `problems`, and the rest goes on."""

    def __init__(self, hermes: Hermes, kept: dict[Hashable, tuple[object, Any]]) -> None:
        self.hermes = hermes
        self.problems: list[str] = []
        self._kept = kept

    def kept(self, key: Hashable, make: Callable[[], _Value], stamp: object = None) -> _Value:
        """The value from an earlier look, unless its `stamp` has changed."""
        if key not in self._kept or self._kept[key][0] != stamp:
            self._kept[key] = stamp, make()
        value: _Value = self._kept[key][1]
        return value

    def tried(self, read: Callable[[], _Value], otherwise: _Value) -> _Value:
        try:
            return read()
        except (RulingError, StoreError) as error:
            if str(error) not in self.problems:
                self.problems.append(str(error))
            return otherwise

    def boards(self, only: str | None = None) -> list[Board]:
        return [self._kept_board(board) for board in stored_boards(self.hermes, only)]

    def trails(self, board: Board) -> list[CardTrail]:
        trails, errors = self.tried(board.trail.everywhere, None) or ([], [])
        self.problems += map(str, errors)
        return trails

    def observations(self, board: Board) -> list[Record]:
        """The completions that followed a ruling, and the calls to the judge."""
        return self._follow(board.folder, board.observations.journal, b'"relied"', b'"hearing"')

    def ledgers(self) -> dict[str, list[Record]]:
        """By profile."""
        folders = rule_folders(self.hermes)
        return {name: self._follow(folder, Ledger(folder).journal) for name, folder in folders.items()}

    def flags(self) -> list[Record]:
        """Without the low ones, which no user is shown."""
        store = self.hermes.store()
        return self._follow(store, FlagLog(store).journal, b'"high"', b'"medium"')

    def _kept_board(self, board: Board) -> Board:
        return self.kept(("board", board.folder), lambda: board)

    def _follow(self, owner: Hashable, journal: Journal, *mentioning: bytes) -> list[Record]:
        follower = self.kept(("journal", owner), lambda: Follower(journal, *mentioning))
        return self.tried(follower.records, [])
