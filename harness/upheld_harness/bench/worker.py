"""The processor time that the plugin adds to a real worker, on each host.

A machine's speed drifts by more than the plugin costs. So the two workers of a pair run at the same time on
the same core, where each meets the same conditions, and their processor time is compared.
"""

import json
import os
import statistics
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scipy import stats

from ..hermes import find_hermes
from ..suites.scenario.format import Move
from ..suites.scenario.hosts import Host, identify
from ..suites.scenario.provider import Provider
from ..suites.scenario.script import ScriptedWorker
from .home import BenchHome
from .measure import Measurement

PAIRS = 12
TARGET_PERCENT = 2
_SECONDS_ALLOWED = 300

_WORK = [
    Move.model_validate({"call": tool, "args": args})
    for tool, args in (
        ("kanban_show", {}),
        ("write_file", {"path": "notes.txt", "content": "Parquet.\n"}),
        *(("terminal", {"command": f"grep -c . notes.txt && echo {n}"}) for n in range(5)),
        ("kanban_complete", {"summary": "I wrote notes.txt."}),
    )
]


def measure(scale: float = 1.0, hosts: Sequence[Path] = ()) -> list[Measurement]:
    pairs = max(round(PAIRS * scale), 2)
    executables = [find_hermes(each) for each in hosts] or [find_hermes()]
    return [_on(identify(each, _SECONDS_ALLOWED, threading.Event()), pairs) for each in executables]


def _on(host: Host, pairs: int) -> Measurement:
    with (
        tempfile.TemporaryDirectory(prefix="upheld-bench-") as folder,
        Provider() as one,
        Provider() as other,
    ):
        bare = BenchHome(Path(folder, "0"), one, 0, host), one
        usual = BenchHome(Path(folder, "1"), other, 1, host), other
        _pair(bare, usual)  # The first start writes bytecode and caches.
        times = [_pair(bare, usual) if n % 2 else _pair(usual, bare)[::-1] for n in range(pairs)]
    added = [100 * (ours / without - 1) for without, ours in times]
    cost, (low, high) = statistics.mean(added), stats.ttest_1samp(added, 0).confidence_interval(0.95)
    detail = (
        f"95% interval {low:+.1f} to {high:+.1f}%, from {pairs} pairs;"
        f" without: {statistics.mean(pair[0] for pair in times):.1f} s;"
        f" {len(_WORK)} tool calls, 20 rulings, 10 rules and a scripted provider"
    )
    name = f"a real worker with the plugin, on Hermes {host.description}"
    return Measurement(
        name, cost, "% more CPU", f"within {TARGET_PERCENT}", bool(high <= TARGET_PERCENT), detail
    )


def _pair(*sides: tuple[BenchHome, Provider]) -> list[float]:
    """The processor seconds of each side's worker."""
    cards = []
    for home, provider in sides:
        cards.append(json.loads(home.run(home.hermes, "kanban", "create", "Write the notes", "--json"))["id"])
        provider.serve(ScriptedWorker(_WORK, {}))
    with ThreadPoolExecutor(len(sides)) as pool:
        return list(pool.map(_work, (home for home, _ in sides), cards))


def _work(home: BenchHome, card: str) -> float:
    """A worker, started as the dispatcher starts one. Its time includes that of the commands that it runs."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # This thread's, which its child inherits.
    workspace = home.home.folder / "user"
    worker = subprocess.Popen(
        [home.hermes, "--cli", "--accept-hooks", "chat", "-q", f"work kanban task {card}"],
        env=home.environment(card),
        cwd=workspace,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    limit = threading.Timer(_SECONDS_ALLOWED, worker.kill)
    limit.start()
    _, worker.returncode, used = os.wait4(worker.pid, 0)
    limit.cancel()
    (workspace / "notes.txt").unlink()  # Raises if the worker did not do its work.
    return used.ru_utime + used.ru_stime
