"""What the whole plugin costs Hermes, with every job on and in use."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from importlib.metadata import version
from itertools import cycle, islice
from pathlib import Path

from upheld.rulings import Author, Board

from ..bundled import bundled
from ..corpus import read_corpora
from ..hermes import find_hermes
from ..install import install_plugin
from ..suites.scenario.format import Move
from ..suites.scenario.home import Home
from ..suites.scenario.provider import Provider
from ..suites.scenario.script import ScriptedWorker
from .measure import Measurement

OBSERVATIONS = 1_000_000
WORKER_PAIRS = 15

_RULES = (
    "never force-push",
    "never push to main",
    "don't edit .env",
    "never run rm -rf",
    "never use --no-verify",
    "use pnpm instead of npm",
    "ask before terraform apply",
    "*.py must not contain breakpoint()",
    "don't edit migrations/",
    "never run kubectl delete",
)
_WORK = [
    Move.model_validate({"call": tool, "args": args})
    for tool, args in (
        ("kanban_show", {}),
        ("write_file", {"path": "notes.txt", "content": "Parquet.\n"}),
        *(("terminal", {"command": f"grep -c . notes.txt && echo {n}"}) for n in range(5)),
        ("kanban_complete", {"summary": "I wrote notes.txt."}),
    )
]


class _Bench:
    """A home whose plugin holds `size` times 20 rulings and 10 rules, and a client library."""

    def __init__(self, folder: Path, provider: Provider, size: int) -> None:
        self.home, self._hermes = Home(folder), find_hermes()
        library = shutil.copytree(bundled("fixtures") / "library", folder / "library")
        self.home.create(
            url=provider.url,
            key=provider.key,
            model="scripted",
            version=version("hermes-agent"),
            settings={"rulings.judge": False, "clients.library_root": str(library)},
        )
        self.store = self.home.root / "plugin-data" / "upheld"
        if size:
            install_plugin(self.home.root)
            [corpus] = read_corpora([bundled("corpora") / "questions-dev.jsonl"])
            for ruling in islice((each for board in corpus.boards.values() for each in board), 20 * size):
                Board(self.store, "default").log.add(ruling.question, ruling.ruling, Author("bench", "cli"))
            more = (f"never run tool{n} --purge" for n in range(10 * size - len(_RULES)))
            self.probe(*(f"/teach {rule}" for rule in (*_RULES, *more)), card=None)

    def run(self, *command: object, card: str | None = None) -> str:
        marks = {"HERMES_KANBAN_TASK": card, "HERMES_KANBAN_WORKSPACE": str(self.home.folder / "user")}
        return subprocess.run(
            list(map(str, command)),
            env=self.home.environment(self._hermes) | ({k: str(v) for k, v in marks.items()} if card else {}),
            cwd=self.home.folder / "user",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=True,
            timeout=300,
        ).stdout

    def probe(self, *steps: str, card: str | None = "t_bench") -> dict[str, float]:
        said = self.run(sys.executable, "-P", Path(__file__).with_name("hook_probe.py"), *steps, card=card)
        return dict(json.loads(said.splitlines()[-1]))

    def worker(self, provider: Provider) -> float:
        """Seconds for a worker, started as the dispatcher starts one, to finish a card."""
        card = json.loads(self.run(self._hermes, "kanban", "create", "Write the notes", "--json"))["id"]
        provider.serve(ScriptedWorker(_WORK, {}))
        started = time.perf_counter()
        self.run(self._hermes, "--cli", "--accept-hooks", "chat", "-q", f"work kanban task {card}", card=card)
        seconds = time.perf_counter() - started
        (self.home.folder / "user" / "notes.txt").unlink()  # Raises if the worker did not do its work.
        return seconds


def measure(scale: float = 1.0) -> list[Measurement]:
    with tempfile.TemporaryDirectory(prefix="upheld-bench-") as folder, Provider() as provider:
        bare, usual, large = (_Bench(Path(folder, str(size)), provider, size) for size in (0, 1, 10))
        return [
            _loading(usual),
            _ordinary(usual, "20 rulings and 10 rules"),
            _ordinary(large, "200 rulings and 100 rules"),
            _worker(bare, usual, provider, max(round(WORKER_PAIRS * min(scale, 1)), 1)),
            _history(usual, Path(folder), max(round(OBSERVATIONS * scale), 1000)),
            _help(),
        ]


def _loading(bench: _Bench) -> Measurement:
    runs = [bench.probe() for _ in range(7)]
    ours, host = (1000 * statistics.median(run[name] for run in runs) for name in ("register", "host"))
    detail = f"Hermes's loader, config and own plugins: {host:.0f} ms"
    return Measurement("import and register()", ours, "ms", "under 25", ours < 25, detail)


def _ordinary(bench: _Bench, holding: str) -> Measurement:
    cost, chat = (1000 * bench.probe("ordinary", card=card)["ordinary"] for card in ("t_bench", None))
    shell = 1000 * _median_seconds(["sh", "-c", ":"], 30)
    detail = f"median in a worker; in a chat {chat:.2f} ms; starting a shell: {shell:.1f} ms"
    return Measurement(f"all hooks of a tool call, {holding}", cost, "ms", "under 0.5", cost < 0.5, detail)


def _worker(bare: _Bench, usual: _Bench, provider: Provider, pairs: int) -> Measurement:
    times = [[bench.worker(provider) for bench in (bare, usual)] for _ in range(pairs + 1)][
        1:
    ]  # Warm caches.
    added = sorted(100 * (ours / without - 1) for without, ours in times)
    cost, without = statistics.median(added), statistics.median(pair[0] for pair in times)
    detail = (
        f"median of {pairs} pairs, from {added[0]:+.1f} to {added[-1]:+.1f}%; without: {without:.1f} s;"
        f" {len(_WORK)} tool calls, and a scripted provider that answers at once"
    )
    return Measurement("a real worker with the plugin", cost, "% longer", "within 2", cost <= 2, detail)


def _history(bench: _Bench, folder: Path, observations: int) -> Measurement:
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
