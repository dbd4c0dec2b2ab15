"""Stopping a write at one of its system calls. The store must then open whole, and take the write again."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from random import Random

from .child import Child
from .disk import Handler, intercepted, killing, listing
from .store import Ack, BrokenPromise, Store, Trial, check, failed

# The share of crashed folders that are kept, so that later kills land in the recovery from an earlier one.
_KEPT = 0.25


@dataclass
class Stage:
    """A folder that is about to take the write `number`. Trials work on copies of it."""

    store: Store
    folder: Path
    number: int
    acks: list[Ack]
    crashes: int = 0

    def copy(self, to: Path) -> Path:
        return Path(shutil.copytree(self.folder, to))

    def write(self, root: Path, handler: Handler) -> Iterator[Ack]:
        with intercepted(handler):
            yield from self.store.write(root, f"w{self.crashes}", self.number)

    @cached_property
    def calls(self) -> list[str]:
        names: list[str] = []
        list(self.write(self.copy(self.folder.with_suffix(".counted")), listing(names)))
        return names

    def point(self, at: int) -> str:
        return f"write {self.number}, call {at} ({self.calls[at]})"

    def recover(self, root: Path, acks: list[Ack]) -> None:
        check(self.store, root, acks)
        check(self.store, root, [*acks, *self.store.write(root, "next", self.number)])


def stages(store: Store, scratch: Path) -> list[Stage]:
    """One before each kind of write."""
    root, acks, found = scratch / "growing", list[Ack](), []
    root.mkdir()
    store.prepare(root)
    for number in range(store.kinds):
        found.append(Stage(store, Path(shutil.copytree(root, scratch / f"stage{number}")), number, acks))
        acks = [*acks, *store.write(root, "first", number)]
    return found


def kills(store: Store, scratch: Path, random: Random, count: int) -> Iterator[Trial]:
    pool = stages(store, scratch)
    for trial in range(count):
        stage = random.choice([each for each in pool if each.calls])
        at, share = random.randrange(len(stage.calls)), random.random()
        root, keep = stage.copy(scratch / f"kill{trial}"), random.random() < _KEPT
        acks = stage.acks + Child(partial(stage.write, root, killing(at, share))).wait(killed=True)
        crashed = Path(shutil.copytree(root, scratch / f"crash{trial}")) if keep else None
        try:
            stage.recover(root, acks)
        except Exception as error:
            yield failed(error, root, stage.point(at))
        else:
            pool += [Stage(store, crashed, stage.number, acks, stage.crashes + 1)] if crashed else []
            yield Trial()
        shutil.rmtree(root)


def errors(
    disk: Callable[[int, float], Handler], store: Store, scratch: Path, random: Random, limit: int | None
) -> Iterator[Trial]:
    """A trial for each call of each kind of write, or for a sample of them."""
    points = [(stage, at) for stage in stages(store, scratch) for at in range(len(stage.calls))]
    for trial, (stage, at) in enumerate(random.sample(points, min(limit or len(points), len(points)))):
        root = stage.copy(scratch / f"error{trial}")
        try:
            handler = disk(at, random.random())
            acks = stage.acks + list(_until_refused(stage, root, handler))
            with intercepted(handler):  # Reading must not have to wait for the disk to be mended.
                store.read(root)
            stage.recover(root, acks)
        except Exception as error:
            yield failed(error, root, stage.point(at))
        else:
            yield Trial()
        shutil.rmtree(root)


def _until_refused(stage: Stage, root: Path, handler: Handler) -> Iterator[Ack]:
    try:
        yield from stage.write(root, handler)
    except stage.store.refusals as error:
        if str(root) not in str(error):
            raise BrokenPromise(f"the message names no file: {error}") from error
