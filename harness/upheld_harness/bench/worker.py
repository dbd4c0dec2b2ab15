"""The processor time that the plugin adds to a real worker, on each host.

A machine's speed drifts by more than the plugin costs. So the workers that are compared run at the same time
on the same core, where each meets the same conditions.
"""

import json
import os
import statistics
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import yaml
from scipy import stats

from ..hermes import find_hermes
from ..suites.scenario.format import Move
from ..suites.scenario.hosts import Host, identify
from ..suites.scenario.provider import Provider
from ..suites.scenario.script import ScriptedWorker
from .home import BenchHome
from .measure import Measurement

ROUNDS = 10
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
    executables = [find_hermes(each) for each in hosts] or [find_hermes()]
    rounds = max(round(ROUNDS * scale), 2)

    def on(number: int) -> list[Measurement]:
        _keep_to_one_core(number)
        host = identify(executables[number], _SECONDS_ALLOWED, threading.Event())
        bare, empty, ours = zip(*_rounds(host, rounds), strict=True)
        where = f"on Hermes {host.description}"
        return [
            _compared(f"a real worker with the plugin, {where}", ours, bare),
            _compared(f"the same against a worker with an empty plugin, {where}", ours, empty),
        ]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [each for pair in pool.map(on, range(len(executables))) for each in pair]


def _keep_to_one_core(number: int) -> None:
    """Of this thread, whose threads and processes inherit it. Only Linux can."""
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(os.getpid()))
        os.sched_setaffinity(0, {cores[number % len(cores)]})


def _compared(name: str, ours: Sequence[float], theirs: Sequence[float]) -> Measurement:
    added = [100 * (one / other - 1) for one, other in zip(ours, theirs, strict=True)]
    low, high = stats.ttest_1samp(added, 0).confidence_interval(0.95)
    detail = (
        f"95% interval {low:+.1f} to {high:+.1f}%, from {len(added)} pairs; without Upheld:"
        f" {statistics.mean(theirs):.1f} s; {len(_WORK)} tool calls, 20 rulings, 10 rules, scripted provider"
    )
    met = bool(high <= TARGET_PERCENT)
    return Measurement(name, statistics.mean(added), "% more CPU", f"within {TARGET_PERCENT}", met, detail)


def _rounds(host: Host, rounds: int) -> list[list[float]]:
    """For each round, the processor seconds of a worker with no plugin, with an empty one and with Upheld."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="upheld-bench-")))
        providers = [stack.enter_context(Provider()) for _ in range(3)]
        homes = [BenchHome(folder / str(n), providers[n], size, host) for n, size in enumerate((0, 0, 1))]
        _enable_empty_plugin(homes[1].home.root)
        pool = stack.enter_context(ThreadPoolExecutor(len(homes)))
        times = []
        for _ in range(1 + rounds):
            cards = list(map(_new_card, homes, providers))
            times.append(list(pool.map(_work, homes, cards)))
        return times[1:]  # The first start writes bytecode and caches.


def _enable_empty_plugin(root: Path) -> None:
    """Newer hosts read every bundled plugin's manifest twice more as soon as any plugin is enabled."""
    folder = root / "plugins" / "empty"
    folder.mkdir(parents=True)
    (folder / "plugin.yaml").write_text("name: empty\n")
    (folder / "__init__.py").write_text("def register(ctx):\n    pass\n")
    config = yaml.safe_load((root / "config.yaml").read_text(encoding="utf-8"))
    config["plugins"]["enabled"] = ["empty"]
    (root / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")


def _new_card(home: BenchHome, provider: Provider) -> str:
    provider.serve(ScriptedWorker(_WORK, {}))
    return str(json.loads(home.run(home.hermes, "kanban", "create", "Write the notes", "--json"))["id"])


def _work(home: BenchHome, card: str) -> float:
    """A worker, started as the dispatcher starts one. Its time includes that of the commands that it runs."""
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
