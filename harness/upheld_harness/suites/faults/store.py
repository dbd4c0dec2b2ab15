"""What a store promises, and the check of that promise."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from upheld.storage import StoreError


class Ack(NamedTuple):
    """What a write promised by returning."""

    present: str = ""
    """A fact that every later reading must hold."""
    absent: str = ""
    """One that none may hold."""
    took: str = ""
    """Something scarce that the write was given, such as an id."""
    limit: int = 1
    """How many writes may be given it."""


class Reading(NamedTuple):
    facts: list[str]
    problems: Sequence[str] = ()
    """What the job tells the user about damage that it read past."""


class Trial(NamedTuple):
    failure: str | None = None
    unnoticed: bool = False
    """Damage cost data without a message, in a format that cannot show it."""


class BrokenPromise(Exception):
    """The store failed a trial."""


class Store(ABC):
    """One kind of stored data, used as its job uses it. Each call opens the files afresh."""

    name: ClassVar[str]
    files: ClassVar[tuple[str, ...]]
    """Globs for the files that it reads."""
    kinds: ClassVar[int]
    """This many writes, from an empty folder, take every path that a write can."""
    refusals: ClassVar[tuple[type[Exception], ...]] = (StoreError,)
    """The errors that the job shows as a message."""
    shows_damage: ClassVar[bool] = True
    """False if a cut or garbled file can still be a valid one."""

    def prepare(self, root: Path) -> None:  # noqa: B027
        """Store what has to be there before the first write."""

    @abstractmethod
    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        """Yield after each of the job's calls that returned. Writers share files wherever they can."""

    @abstractmethod
    def read(self, root: Path) -> Reading:
        """A fact that came from one write ends with that write's `mark`."""


def mark(writer: str, number: int) -> str:
    """A word that no other write stores."""
    return f"{writer}x{number}x"


def check(store: Store, root: Path, acks: Sequence[Ack]) -> Reading:
    """Raises unless all that was acknowledged is there, once each, and nothing was given out too often."""
    for (took, limit), times in Counter((ack.took, ack.limit) for ack in acks if ack.took).items():
        if times > limit:
            raise BrokenPromise(f"{took} was given out {times} times")
    reading = store.read(root)
    if reading.problems and store.shows_damage:
        raise BrokenPromise(f"opens as damaged: {reading.problems[0]}")
    if twice := [fact for fact, times in Counter(reading.facts).items() if times > 1]:
        raise BrokenPromise(f"stored twice: {twice[0]}")
    if missing := lost(reading, acks):
        raise BrokenPromise(f"acknowledged, then lost: {missing[0]}")
    return reading


def lost(reading: Reading, acks: Sequence[Ack]) -> list[str]:
    facts = set(reading.facts)
    gone = [ack.present for ack in acks if ack.present and ack.present not in facts]
    return gone + [f"the removal of {ack.absent}" for ack in acks if ack.absent in facts]


def failed(error: Exception, root: Path, when: str = "") -> Trial:
    """In words that are the same on every machine."""
    cause = str(error) if isinstance(error, BrokenPromise) else f"{type(error).__name__}: {error}"
    return Trial(f"{when}: {cause}".removeprefix(": ").replace(f"{root}/", ""))
