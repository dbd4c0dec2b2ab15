"""Scoring and reporting a run of a million rows, in a process of its own."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..runs import CorpusDigest, Row, stream_cases, write_manifest
from ..suites.match.run import COLUMNS
from .measure import Measurement

_ROWS = 1_000_000
_SYSTEMS = ("baseline", "offline")
_STATUS = "The migration is written and its tests pass on the branch. " * 5

# CPU time, since other work on the machine moves it less than it moves the clock.
_DRIVER = """
import json, resource, sys, time
from pathlib import Path
import pandas, scipy.stats
import upheld_harness as harness
from upheld_harness.report import regenerate
started = time.process_time()
run = harness.read_run(Path(sys.argv[1], "evidence", "large"))
assert not run.damage() and "Veto precision" in harness.summary(run) and regenerate(Path(sys.argv[1]))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"total": time.process_time(), "work": time.process_time() - started, "bytes": peak}))
"""


def measure(scale: float) -> list[Measurement]:
    size = max(int(_ROWS * scale), 200)
    small, large = _cost(size // 10), _cost(size)
    growth, gigabytes = large["work"] / small["work"], large["bytes"] / 1e9
    what = f"{size:,} rows: the digest, `upheld show`'s tables and a README's"
    return [
        Measurement(
            "Scoring a run",
            large["total"],
            "s of CPU",
            "under 10 s",
            large["total"] < 10,
            f"{what}, with start-up",
        ),
        Measurement(
            "Scoring a run, memory", gigabytes, "GB", "under 1 GB", gigabytes < 1, f"peak, for {size:,} rows"
        ),
        Measurement(
            "Scoring ten times the rows",
            growth,
            "times",
            "at most 12 times",
            growth <= 12,
            f"{small['work']:.2f} s, then {large['work']:.2f} s, without start-up",
        ),
    ]


def _cost(size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as project:
        folder = Path(project, "evidence", "large")
        folder.mkdir(parents=True)
        Path(project, "README.md").write_text("<!-- table: evidence/large -->\n")
        digest = stream_cases(folder, _rows(size), columns=COLUMNS)
        corpora = [CorpusDigest(name="large", digest="", cases=size // len(_SYSTEMS))]
        write_manifest(folder, "match", digest, corpora=corpora, settings={"systems": list(_SYSTEMS)})
        ran = subprocess.run([sys.executable, "-c", _DRIVER, project], stdout=subprocess.PIPE, check=True)
    cost: dict[str, float] = json.loads(ran.stdout)
    return cost


def _rows(size: int) -> Iterator[Row]:
    for number in range(size):
        case, outcome = number // len(_SYSTEMS), ("veto", "suggest", "pass")[number % 3]
        candidates = [f"P-{(number * step) % 97}" for step in (1, 2, 3)]
        yield {
            "suite": "match",
            "corpus": "large",
            "case_id": f"q{case}",
            "system": _SYSTEMS[number % len(_SYSTEMS)],
            "status": "ok",
            "board": f"b{case % 1000}",
            "kind": f"kind-{case % 20}",
            "scored": True,
            "expected": candidates[case % 3] if case % 2 else None,
            "observed": candidates[0] if outcome == "veto" else None,
            "outcome": outcome,
            "sent_back": outcome == "suggest" and case % 5 == 0,
            "candidates": candidates,
            "shown": [] if outcome == "pass" else candidates[:2],
            "confidence": case % 1000 / 1000,
            "text": f"{_STATUS}Which format should export {case} have?",
            "reason": f"similarity {case % 1000 / 1000}",
            "rulings": [],
        }
