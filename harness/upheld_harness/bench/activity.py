"""The activity list and the summary over a long history of vetoes, and over one a tenth as long."""

import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from pathlib import Path

from upheld.rulings import Author, Board
from upheld.rulings.cards import FORMAT, Veto
from upheld.rulings.trail import Label
from upheld.storage import timestamp

from ..console import note
from ..suites.scenario.home import Home
from .measure import Measurement

_TARGET_MS = 200
_VETOES = 10_000
_GROWTH = 10
_RULINGS = 20
_STATUS = "The schema is migrated and the loader's tests pass. " * 10

# A process of its own, because these functions take their home from the environment and need Hermes.
# Before each warm round there is a new veto, as on a board that is in use.
_DRIVER = """
import json, sys, time
from pathlib import Path
from types import SimpleNamespace
from hermes_cli import kanban_db
from upheld.host.activity import Readings, activity
from upheld.host.hermes import Hermes
from upheld.host.summary import summary
from upheld.rulings import Board
from upheld.rulings.cards import Veto
from upheld.storage import now
size = int(sys.argv[1])
with kanban_db.connect_closing() as board, kanban_db.write_txn(board):
    cards = [(f"t_{number:08x}",) for number in range(size)]
    insert = "INSERT INTO tasks (id, title, status, created_at) VALUES (?, 'A card', 'done', 0)"
    board.executemany(insert, cards)
    for kind in ("created", "claimed", "commented", "completed"):
        insert = f"INSERT INTO task_events (task_id, kind, created_at) VALUES (?, '{kind}', 0)"
        board.executemany(insert, cards)
hermes, readings = Hermes(SimpleNamespace(profile_name="default")), Readings()
reads = {
    "activity": lambda: activity(hermes, limit=50, readings=readings).total,
    "summary": lambda: summary(hermes, readings=readings)["rulings"]["vetoes"],
}
times = {name: [] for name in reads}
for added in range(1, 7):
    Board(hermes.store(), "default").vetoes.add(Veto(f"t_new{added}", "A question?", None, "P-1", now()))
    for name, read in reads.items():
        started = time.perf_counter()
        assert read() == size + added
        times[name].append(1000 * (time.perf_counter() - started))
print(json.dumps(times))
"""


def measure(scale: float = 1.0) -> list[Measurement]:
    if not find_spec("hermes_cli"):
        note("The activity list needs Hermes, which is not installed here, so it was not measured")
        return []
    size = max(int(_VETOES * scale), _GROWTH)
    few, many = _times(size // _GROWTH), _times(size)
    measurements = []
    for name, what in (("activity", "Activity, first page"), ("summary", "Summary")):
        before, warm = (statistics.median(times[name][1:]) for times in (few, many))
        cold = f"; a new process takes {many['activity'][0]:,.0f} ms" if name == "activity" else ""
        detail = f"warm median, with a new veto before each{cold}"
        measurements += [
            Measurement(
                f"{what}, {size:,} vetoes", warm, "ms", f"under {_TARGET_MS}", warm < _TARGET_MS, detail
            ),
            Measurement(
                f"{what}, growth over {_GROWTH} times the vetoes",
                warm / before,
                "times",
                f"at most {_GROWTH}",
                warm / before <= _GROWTH,
                f"{before:.1f} ms with {size // _GROWTH:,}",
            ),
        ]
    return measurements


def _times(size: int) -> dict[str, list[float]]:
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.create(url="http://127.0.0.1/v1", key="x", model="unused")
        _write_vetoes(Board(home.root / "plugin-data" / "upheld", "default"), size)
        ran = subprocess.run(
            [sys.executable, "-c", _DRIVER, str(size)],
            stdout=subprocess.PIPE,
            check=True,
            env=home.environment(Path(sys.executable)),
        )
    times: dict[str, list[float]] = json.loads(ran.stdout.splitlines()[-1])
    return times


def _write_vetoes(board: Board, size: int) -> None:
    """One on each card, and every tenth with a verdict. Written without a sync for each."""
    for number in range(_RULINGS):
        board.log.add(f"Which format should export {number} have?", "Parquet.", Author("bench", "cli"))
    (board.folder / "cards").mkdir()
    start = datetime.now(UTC) - timedelta(minutes=size)
    for number in range(size):
        card, ruling = f"t_{number:08x}", f"P-{number % _RULINGS + 1}"
        at, reason = (
            timestamp(start + timedelta(minutes=number)),
            f"{_STATUS}Which format for export {number}?",
        )
        labels = [] if number % 10 else [asdict(Label(card, ruling, reason, "confirmed", at, at, "bench"))]
        stored = {
            "v": FORMAT,
            "vetoes": [asdict(Veto(card, reason, None, ruling, at, False))],
            "labels": labels,
        }
        (board.folder / "cards" / f"{card}.json").write_text(json.dumps(stored))
