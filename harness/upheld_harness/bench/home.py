"""A throwaway Hermes home in which every job is in use."""

import json
import shutil
import subprocess
import sys
from itertools import islice
from pathlib import Path

from upheld.rulings import Author, Board

from ..bundled import bundled
from ..corpus import read_corpora
from ..install import install_plugin
from ..suites.scenario.home import Home
from ..suites.scenario.hosts import Host
from ..suites.scenario.provider import Provider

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


class BenchHome:
    """It holds `size` times 20 rulings and 10 rules, and a client library. At 0 it has no plugin."""

    def __init__(self, folder: Path, provider: Provider, size: int, host: Host) -> None:
        self.home, self.hermes = Home(folder), host.executable
        library = shutil.copytree(bundled("fixtures") / "library", folder / "library")
        self.home.create(
            url=provider.url,
            key=provider.key,
            model="scripted",
            version=host.version,
            settings={
                "rulings.judge": False,
                "corrections.ask_model": False,
                "clients.library_root": str(library),
            },
        )
        self.store = self.home.root / "plugin-data" / "upheld"
        if size:
            install_plugin(self.home.root)
            [corpus] = read_corpora([bundled("corpora") / "questions-dev.jsonl"])
            for ruling in islice((each for board in corpus.boards.values() for each in board), 20 * size):
                Board(self.store, "default").log.add(ruling.question, ruling.ruling, Author("bench", "cli"))
            more = (f"never run tool{n} --purge" for n in range(10 * size - len(_RULES)))
            self.probe(*(f"/teach {rule}" for rule in (*_RULES, *more)), card=None)

    def environment(self, card: str | None) -> dict[str, str]:
        worker = {"HERMES_KANBAN_TASK": card or "", "HERMES_KANBAN_WORKSPACE": str(self.home.folder / "user")}
        return self.home.environment(self.hermes) | (worker if card else {})

    def run(self, *command: object, card: str | None = None) -> str:
        return subprocess.run(
            list(map(str, command)),
            env=self.environment(card),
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
