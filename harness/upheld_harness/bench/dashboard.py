"""The pages' real routes over a very large board, beside a process that has kept nothing in memory."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

from upheld.rulings import Board
from upheld.rulings.cards import FORMAT as CARDS_FORMAT
from upheld.rulings.log import FORMAT as LOG_FORMAT
from upheld.rulings.observations import FORMAT as OBSERVATIONS_FORMAT
from upheld.storage import Chain, now
from upheld.storage.journal import SEGMENT_BYTES

from ..bundled import bundled
from ..console import note
from ..corpus import read_corpora
from ..suites.scenario.home import Home
from .measure import Measurement

_TARGET_MS = 200
_QUESTIONS = 30
_EVENTS = ("relied", "veto", "suggestion", "blocked", "blocked", "unmatched", "unmatched", "citation")

# A process of its own, because the routes take their home from the environment and need Hermes.
# Before each warm round a card and an observation are added, as on a board that is in use.
_DRIVER = """
import json, runpy, sys, time
from fastapi import FastAPI
from fastapi.testclient import TestClient
from hermes_cli import kanban_db
job = json.load(sys.stdin)
with kanban_db.connect_closing() as board:
    for question in job["questions"]:
        card = kanban_db.create_task(board, title="A card", assignee="default")
        kanban_db.block_task(board, card, reason=question, kind="needs_input")
app = FastAPI()
app.include_router(runpy.run_path(job["api"])["router"])
with TestClient(app) as client:
    def get(route):
        started = time.perf_counter()
        reply = client.get(route).raise_for_status().json()
        return 1000 * (time.perf_counter() - started), reply.get("counting")
    first, counting = get(job["routes"][0])
    while job["count_all"] and counting:
        more, counting = get(job["routes"][0])
        first += more
    for route in job["routes"]:
        get(route)
    warm = {route: [] for route in job["routes"]}
    for _ in range(3):
        with open(job["journal"], "a") as journal:
            journal.write(job["line"])
        with kanban_db.connect_closing() as board:
            kanban_db.create_task(board, title="Another card", assignee="default")
        for route in job["routes"]:
            warm[route].append(get(route)[0])
print(json.dumps([first, warm]))
"""

_ROUTES = {
    "first page": "/boards/default/rulings",
    "last page": "/boards/default/rulings?status=all&offset=999999999",
    "search": "/boards/default/rulings?q=the+for",
    "history": "/boards/default/rulings/P-1",
    "status": "/status",
    "inbox": "/inbox",
}


def measure(scale: float = 1.0) -> list[Measurement]:
    if not find_spec("hermes_cli"):
        note("The dashboard's routes need Hermes, which is not installed here, so they were not measured")
        return []
    rulings, observations = max(int(10_000 * scale), 1), max(int(1_000_000 * scale), 1)
    return [
        _measure(rulings, observations, usual=True),
        _measure(10 * rulings, 10 * observations, usual=False),
    ]


def _measure(rulings: int, observations: int, *, usual: bool) -> Measurement:
    """At ten times the size the history is still being counted, and the inbox is empty, to save minutes."""
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.create(url="http://127.0.0.1/v1", key="x", model="unused")
        board = Board(home.root / "plugin-data" / "upheld", "default")
        questions = _write_rulings(board, rulings)
        _write_observations(board, rulings, observations, distinct=usual)
        job = {
            "api": str(bundled("plugin") / "dashboard" / "plugin_api.py"),
            "routes": list(_ROUTES.values()),
            "questions": questions[:_QUESTIONS] if usual else [],
            "count_all": usual,
            "journal": str(board.folder / "observations" / "current.jsonl"),
            "line": _line("veto", 0, 1, now()),
        }
        ran = subprocess.run(
            [sys.executable, "-c", _DRIVER],
            input=json.dumps(job).encode(),
            stdout=subprocess.PIPE,
            check=True,
            env=home.environment(Path(sys.executable)),
        )
    cold, warm = json.loads(ran.stdout.splitlines()[-1])
    medians = {name: statistics.median(warm[route]) for name, route in _ROUTES.items()}
    slowest = max(medians.values())
    each = ", ".join(f"{name} {ms:.0f}" for name, ms in medians.items())
    baseline = "a new process has every count after" if usual else "still counting; a new process answers in"
    return Measurement(
        f"Slowest page route, {rulings:,} rulings and {observations:,} observations",
        slowest,
        "ms",
        f"under {_TARGET_MS if usual else 10 * _TARGET_MS}",
        slowest < (_TARGET_MS if usual else 10 * _TARGET_MS),
        f"warm medians: {each} ms; {baseline} {cold:,.0f} ms",
    )


def _write_rulings(board: Board, size: int) -> list[str]:
    """Returns questions that workers might ask."""
    [corpus] = read_corpora([bundled("corpora") / "questions-dev.jsonl"])
    wordings = cycle(ruling for each in corpus.boards.values() for ruling in each)
    rulings = [
        replace(ruling, id=f"P-{number}", question=f"For project {number}: {ruling.question}")
        for number, ruling in enumerate(islice(wordings, size), 1)
    ]
    stamp = {"op": "add", "board": board.name, "author": "bench", "surface": "cli", "created_at": now()}
    records = [{**stamp, **ruling.shown(), "keys": [], "also": []} for ruling in rulings]
    Chain(board.log.path, LOG_FORMAT).replace([], records, size)
    (board.folder / "cards").mkdir()
    for number in range(min(size // 10, 1000)):
        veto = {"task_id": f"t_{number}", "reason": "A question?", "kind": None, "ruling_id": "P-1"}
        vetoes = [{**veto, "created_at": stamp["created_at"], "pending": False}]
        (board.folder / "cards" / f"t_{number}.json").write_text(
            json.dumps({"v": CARDS_FORMAT, "vetoes": vetoes})
        )
    return [query.text for query in corpus.queries]


def _write_observations(board: Board, rulings: int, size: int, *, distinct: bool) -> None:
    """Unless `distinct`, the full segments are links to the first, which saves a gigabyte of disk."""
    folder, chance, at = board.folder / "observations", random.Random(0), now()
    folder.mkdir()
    per_segment = SEGMENT_BYTES // len(_line("relied", 0, rulings, at))
    for number, start in enumerate(range(0, size, per_segment), 1):
        path = folder / ("current.jsonl" if start + per_segment >= size else f"{number:06}.jsonl")
        if distinct or number == 1 or path.stem == "current":
            tasks = range(start, min(start + per_segment, size))
            path.write_text(
                "".join(_line(_EVENTS[task % 8], task, chance.randint(1, rulings), at) for task in tasks)
            )
        else:
            os.link(folder / "000001.jsonl", path)


def _line(event: str, task: int, ruling: int, at: str) -> str:
    return (
        f'{{"board":"default","created_at":"{at}","event":"{event}","ids":["P-{ruling}"],'
        f'"task_id":"t_{task:08x}","v":{OBSERVATIONS_FORMAT}}}\n'
    )
