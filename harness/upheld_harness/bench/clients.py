"""The notebook with thousands of records, beside a pass that reads every file."""

import random
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from upheld.clients.create import Draft
from upheld.clients.library import Library
from upheld.clients.lookup import find
from upheld.clients.names import slug
from upheld.clients.sessions import Sessions
from upheld.clients.settings import Settings
from upheld.clients.turns import Conversation

from .measure import Measurement

_TRADES = ("Bakery", "Dental", "Cycles", "Press", "Legal", "Studio", "Farms", "Freight")
_NOTES = ["- A line of notes about as long as the ones that people write by hand."] * 12


def measure(scale: float = 1.0) -> list[Measurement]:
    usual = max(int(2000 * scale), 2)
    return [*_at(usual, 1), *_at(10 * usual, 10)]


def _at(records: int, times: int) -> list[Measurement]:
    """A lookup reads every name, so its target grows with the library. The hook's does not."""
    with tempfile.TemporaryDirectory() as scratch:
        library = Library(Path(scratch, "library"), Path(scratch))
        names = _fill(library, records // 2, flat=times > 1)
        time.sleep(0.05)  # A file that has only just been written is read again at each check.
        reading = _ms(lambda: [path.read_bytes() for path in library.root.rglob("*.md")])
        cold = _ms(lambda: _lookup(library, names[0]))
        folder = library.home / "work" / slug(names[0])
        sessions = Sessions(Path(scratch, "store"), "default")
        conversation = Conversation(library, sessions, Settings(), "bench", lambda _: folder)
        first = _ms(lambda: conversation.turn([], first=True))
        if conversation.current(library.catalog())[1].client_id != slug(names[0]):
            raise RuntimeError("the benchmark's session was not bound")
        turn = statistics.median(_ms(lambda: conversation.turn([], first=False)) for _ in range(200))
        lookup = max(_median_lookup(library, queries) for queries in _queries(names[: 3 if times > 1 else 9]))
    size = f"{records:,} records{' in one folder' * (times > 1)}"
    return [
        Measurement(
            f"Client binding on a turn, {size}",
            turn,
            "ms",
            "under 5",
            turn < 5,
            f"median, without Hermes's settings read; a session's first turn {first:.0f} ms;"
            f" reading every file {reading:.0f} ms",
        ),
        Measurement(
            f"Client lookup, {size}",
            lookup,
            "ms",
            f"under {100 * times}",
            lookup < 100 * times,
            f"slowest median of exact, misspelt and unknown names; a process's first {cold:.0f} ms;"
            f" reading every file {reading:.0f} ms",
        ),
    ]


def _queries(names: Sequence[str]) -> list[list[str]]:
    return [list(names), [name[:2] + name[3:] for name in names], [f"Nobody {name[::-1]}" for name in names]]


def _lookup(library: Library, text: str) -> object:
    return find(library.catalog().entries, text)


def _median_lookup(library: Library, queries: Sequence[str]) -> float:
    return statistics.median(_ms(partial(_lookup, library, text)) for text in queries)


def _ms(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def _fill(library: Library, clients: int, *, flat: bool) -> list[str]:
    """Each client has one project, laid out as the tools do it, with a working folder of its own.

    Making folders would take most of the larger run, so `flat` leaves out all but the first working one.
    """
    chance = random.Random(0)
    names: dict[str, None] = {}
    while len(names) < clients:
        word = "".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(4))
        names[f"{word.title()} {chance.choice(_TRADES)}"] = None
    library.root.mkdir()
    for number, name in enumerate(names):
        id = slug(name)
        paths = (f"{id}.md", f"{id}-site.md") if flat else (f"{name}/Client.md", f"{name}/Projects/Site.md")
        if not flat:
            (library.root / name / "Projects").mkdir(parents=True)
        if not flat or not number:
            (library.home / "work" / id).mkdir(parents=True)
        client = Draft("client", name, aliases=name.split()[:1], sections={"Summary": _NOTES})
        project = Draft("project", "Website", locations=[f"~/work/{id}"], sections={"Notes": _NOTES})
        (library.root / paths[0]).write_text(client.text(id, "", "2026-01-01", "- made"))
        (library.root / paths[1]).write_text(project.text(f"{id}-site", id, "2026-01-01", "- made"))
    return list(names)
