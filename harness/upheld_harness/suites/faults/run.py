"""Trying every fault on every store: one row for each pair."""

import logging
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from random import Random

import pyarrow as pa

from ...console import progress
from ...errors import InputError
from ...runs import Row, Run, write_run
from .child import Child, ChildError
from .crowd import PROCESSES, crowd
from .damage import damages, garbled, newer, truncated
from .disk import filling, freezing
from .interruption import errors, kills
from .store import Store, Trial

_EXHAUSTIVE = {
    "full-disk": partial(errors, filling),
    "read-only": partial(errors, freezing),
    "truncated": partial(damages, truncated),
    "garbled": partial(damages, garbled),
    "newer": partial(damages, newer),
}
FAULTS = ("concurrent", "killed", *_EXHAUSTIVE)

_COLUMNS = (
    pa.field("store", pa.string(), nullable=False),
    *(pa.field(name, pa.int64(), nullable=False) for name in ("trials", "failures", "unnoticed")),
    pa.field("passed", pa.bool_()),
)


@dataclass(frozen=True)
class Effort:
    kills: int = 1000
    """In all, shared among the stores."""
    writes: int = 12
    """By each of the concurrent processes, to each store."""
    sample: int | None = None
    """The most trials of each other fault on each store. None tries every point."""


def run_faults(
    folder: Path, effort: Effort, seed: int, faults: Sequence[str] = FAULTS, stores: Sequence[str] = ()
) -> Run:
    """Without `stores`, all of them. The trials work in a temporary folder."""
    if not hasattr(os, "fork"):
        raise InputError("the fault trials need fork and SIGKILL, which this system lacks")
    from .stores import STORES  # Loads every job, which showing a run does not need.

    chosen = [store for store in STORES if not stores or store.name in stores]
    started, rows = time.monotonic(), list[Row]()
    with (
        tempfile.TemporaryDirectory(prefix="upheld-faults-") as scratch,
        progress("Faults", len(faults) * len(chosen)) as advance,
    ):
        for fault in faults:
            for row in _rows(fault, chosen, Path(scratch).resolve() / fault, effort, seed):
                rows.append(row)
                advance()
    return write_run(
        folder,
        "faults",
        rows,
        columns=_COLUMNS,
        corpora=[],
        settings={"processes": PROCESSES, **asdict(effort)},
        timings={"seconds": round(time.monotonic() - started, 1)},
        seed=seed,
    )


def _rows(fault: str, stores: Sequence[Store], scratch: Path, effort: Effort, seed: int) -> Iterator[Row]:
    scratch.mkdir()
    if fault == "concurrent":
        yield from _apart(fault, stores, lambda: crowd(stores, scratch, seed, effort.writes))
        return
    for position, store in enumerate(stores):
        folder, random = scratch / store.name, Random(f"{seed} {fault} {store.name}")
        folder.mkdir()
        if fault == "killed":
            trials = kills(store, folder, random, len(range(position, effort.kills, len(stores))))
        else:
            trials = _EXHAUSTIVE[fault](store, folder, random, effort.sample)
        yield from _apart(fault, [store], lambda: {store.name: list(trials)})  # noqa: B023
        shutil.rmtree(folder)


def _apart(fault: str, stores: Sequence[Store], work: Callable[[], dict[str, list[Trial]]]) -> list[Row]:
    """In a process of its own, so that nothing that a trial wraps or caches outlives it."""

    def quietly() -> Iterator[dict[str, list[Trial]]]:
        logging.disable()  # The jobs would log each error that they are given.
        yield work()

    try:
        [results] = Child(quietly).wait()
    except ChildError as error:
        broken = {"status": "error", "observed": None, "passed": None, "reason": str(error)}
        return [_row(fault, store, []) | broken for store in stores]
    return [_row(fault, store, results[store.name]) for store in stores]


def _row(fault: str, store: Store, trials: Sequence[Trial]) -> Row:
    failures = [trial.failure for trial in trials if trial.failure]
    return {
        "suite": "faults",
        "corpus": store.name,
        "case_id": f"{fault}/{store.name}",
        "system": "upheld",
        "status": "ok",
        "kind": fault,
        "expected": "held",
        "observed": "failed" if failures else "held",
        "reason": failures[0] if failures else None,
        "store": store.name,
        "trials": len(trials),
        "failures": len(failures),
        "unnoticed": sum(trial.unnoticed for trial in trials),
        "passed": not failures,
    }
