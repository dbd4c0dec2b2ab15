"""Many processes writing to every store of one folder at the same time."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random

from .child import Child
from .disk import dawdling, intercepted
from .store import Ack, Store, Trial, check, failed

PROCESSES = 16

# A busy machine can keep a writer from a lock for too long. It is told so, and tries again.
_ATTEMPTS = 5


def crowd(stores: Sequence[Store], root: Path, seed: int, writes: int) -> dict[str, list[Trial]]:
    """By store, a trial for each write. What the last check finds is charged to one that had not failed."""
    for store in stores:
        store.prepare(root)
    gate = os.pipe()
    try:
        children = [
            Child(partial(_writer, stores, root, f"w{number}", seed, writes, gate))
            for number in range(PROCESSES)
        ]
    finally:
        for end in gate:
            os.close(end)
    reports = [report for child in children for report in child.wait()]
    results = {}
    for store in stores:
        own = [report for name, report in reports if name == store.name]
        trials = [report for report in own if isinstance(report, Trial)]
        try:
            check(store, root, [report for report in own if isinstance(report, Ack)])
        except Exception as error:
            trials.remove(Trial() if Trial() in trials else trials[0])
            trials.insert(0, failed(error, root, "at the end"))
        results[store.name] = trials
    return results


def _writer(
    stores: Sequence[Store], root: Path, writer: str, seed: int, writes: int, gate: tuple[int, int]
) -> Iterator[tuple[str, Ack | Trial]]:
    os.close(gate[1])
    os.read(gate[0], 1)  # Returns once the last writer has been forked.
    with intercepted(dawdling(Random(f"{seed} {writer}"))):
        for store in stores:
            for number in range(writes):
                for report in _write(store, root, writer, number):
                    yield store.name, report


def _write(store: Store, root: Path, writer: str, number: int) -> Iterator[Ack | Trial]:
    for attempt in range(_ATTEMPTS):
        try:
            yield from store.write(root, f"{writer}a{attempt}", number)
            store.read(root)  # A reader takes no lock, and must never meet half a write.
        except Exception as error:
            if "held this lock" in str(error) and attempt + 1 < _ATTEMPTS:
                continue
            yield failed(error, root, f"write {number}")
        else:
            yield Trial()
        return
