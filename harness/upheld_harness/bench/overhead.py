"""What the whole plugin costs Hermes, with every job on and in use."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

from ..hermes import find_hermes
from ..suites.scenario.hosts import identify
from ..suites.scenario.provider import Provider
from .home import BenchHome
from .measure import Measurement

OBSERVATIONS = 1_000_000


def measure(scale: float = 1.0) -> list[Measurement]:
    host = identify(find_hermes(), 60, threading.Event())
    with tempfile.TemporaryDirectory(prefix="upheld-bench-") as folder, Provider() as provider:
        usual, large = (BenchHome(Path(folder, str(size)), provider, size, host) for size in (1, 10))
        return [
            _loading(usual),
            _ordinary(usual, "20 rulings and 10 rules"),
            _ordinary(large, "200 rulings and 100 rules"),
            _history(usual, Path(folder), max(round(OBSERVATIONS * scale), 1000)),
            _help(),
        ]


def _loading(bench: BenchHome) -> Measurement:
    runs = [bench.probe() for _ in range(7)]
    ours, host = (1000 * statistics.median(run[name] for run in runs) for name in ("register", "host"))
    detail = f"Hermes's loader, config and own plugins: {host:.0f} ms"
    return Measurement("import and register()", ours, "ms", "under 25", ours < 25, detail)


def _ordinary(bench: BenchHome, holding: str) -> Measurement:
    cost, chat = (1000 * bench.probe("ordinary", card=card)["ordinary"] for card in ("t_bench", None))
    shell = 1000 * _median_seconds(["sh", "-c", ":"], 30)
    detail = f"median in a worker; in a chat {chat:.2f} ms; starting a shell: {shell:.1f} ms"
    return Measurement(f"all hooks of a tool call, {holding}", cost, "ms", "under 0.5", cost < 0.5, detail)


def _history(bench: BenchHome, folder: Path, observations: int) -> Measurement:
    bench.probe("observed")
    short, long = (shutil.copytree(bench.store, folder / name) for name in ("short", "long"))
    journals = list(long.rglob("current.jsonl"))
    for journal in journals:
        segment = b"".join(islice(cycle(journal.read_bytes().splitlines(keepends=True)), 1000 * 5))
        for number in range(1, -(-observations // 5000) + 1):
            journal.with_name(f"{number:06}.jsonl").write_bytes(segment)
    for journal in short.rglob("current.jsonl"):
        journal.unlink()
    costs: dict[Path, list[float]] = {short: [], long: []}
    shutil.rmtree(bench.store)
    for store in islice(cycle(costs), 6):
        store.rename(bench.store)
        costs[store].append(1000 * bench.probe("observed")["observed"])
        bench.store.rename(store)
    empty, full = map(statistics.median, costs.values())
    detail = (
        f"{full:.2f} ms against {empty:.2f} ms for a block, a catch and a claim; {len(journals)} journals"
    )
    name = f"hooks after {observations:,} observations in each journal"
    return Measurement(name, full / empty, "x empty", "at most 1.2", full <= 1.2 * empty, detail)


def _help() -> Measurement:
    seconds = _median_seconds([sys.executable, "-m", "upheld_harness", "--help"], 9)
    detail = f"Python alone: {_median_seconds([sys.executable, '-c', ''], 9):.2f} s"
    return Measurement("upheld --help", seconds, "s", "under 0.3", seconds < 0.3, detail)


def _median_seconds(command: Sequence[str], times: int) -> float:
    def once() -> float:
        started = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(times))
