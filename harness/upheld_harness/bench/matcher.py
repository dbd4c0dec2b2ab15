"""The offline stage on boards of real wording, beside the word matcher's scan."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from upheld.rulings import Board, Ruling
from upheld.storage import Chain, now

from ..bundled import bundled
from ..corpus import read_corpora
from ..suites.match.plugin import offline
from ..suites.match.word_matcher import word_matcher
from .measure import Measurement

_COLD_START = """
import json, sys, time
started = time.perf_counter()
from pathlib import Path
from upheld.rulings import Block, Board, decide
decide(Block(sys.argv[2]), Board(Path(sys.argv[1]), "bench").log.read().matcher)
seconds = time.perf_counter() - started
import psutil
print(json.dumps([seconds, psutil.Process().memory_info().rss / 1e6]))
"""


def measure(scale: float = 1.0) -> list[Measurement]:
    [corpus] = read_corpora([bundled("corpora") / "questions-dev.jsonl"])
    largest = max(corpus.boards, key=lambda board: len(corpus.boards[board]))
    texts = [query.text for query in corpus.queries if query.board == largest]
    small = corpus.boards[largest][:100]
    large = _large_board(
        [ruling for board in corpus.boards.values() for ruling in board], max(int(10_000 * scale), 1)
    )

    long_board, long_texts = _long_reasons()
    long = _median_ms(offline(long_board), long_texts)
    few, few_scan = _median_ms(offline(small), texts), _median_ms(word_matcher(small), texts)
    many, scan = _median_ms(offline(large), texts), _median_ms(word_matcher(large), texts)
    seconds, megabytes = _cold_start(large, texts[0])
    prose = " ".join(texts)
    huge = [piece * (1_000_000 // len(piece)) for piece in (prose, "x", "a? ", "P-1 ", " ", "可以吗")]
    slowest = max(_ms(offline(small), text) for text in huge)
    size = f"{len(large):,} rulings"
    return [
        Measurement(
            "Decision, 100 rulings", few, "ms", "under 5", few < 5, f"median; word matcher {few_scan:.2f} ms"
        ),
        Measurement(
            "Decision, 100 rulings, reasons of 600 characters", long, "ms", "under 5", long < 5, "median"
        ),
        Measurement(
            f"Speed-up over the word matcher, {size}",
            scan / many,
            "times",
            "at least 10",
            scan / many >= 10,
            f"medians of {many:.1f} ms and {scan:.1f} ms",
        ),
        Measurement(
            f"Cold process, {size}", seconds, "s", "under 1", seconds < 1, "import, verify, index, decide"
        ),
        Measurement(
            f"Cold process's memory, {size}", megabytes, "MB", "under 100", megabytes < 100, "resident"
        ),
        Measurement(
            "A reason of 1 MB", slowest, "ms", "under 2000", slowest < 2000, f"slowest of {len(huge)} shapes"
        ),
    ]


def _ms(predict: Callable[[str], object], text: str) -> float:
    started = time.perf_counter()
    predict(text)
    return 1000 * (time.perf_counter() - started)


def _median_ms(predict: Callable[[str], object], texts: Sequence[str]) -> float:
    predict("Is the board loaded?")
    return statistics.median(_ms(predict, text) for text in texts)


def _long_reasons() -> tuple[list[Ruling], list[str]]:
    """Real-shaped questions, each filled out to 600 characters with the status of the next."""
    [corpus] = read_corpora([bundled("corpora") / "questions-realistic-dev.jsonl"])
    texts = [query.text for query in corpus.queries]
    reasons = ["\n\n".join((texts * 2)[at : at + 5])[:600] for at in range(len(texts))]
    rulings = [ruling for board in corpus.boards.values() for ruling in board][:100]
    return [
        replace(ruling, id=f"P-{at + 1}", question=f"{ruling.question}\n\n{reasons[-at]}"[:600])
        for at, ruling in enumerate(rulings)
    ], reasons


def _large_board(rulings: Sequence[Ruling], size: int) -> list[Ruling]:
    """The corpus's rulings over and over, each about a made-up project of its own."""
    chance = random.Random(0)
    board = []
    for number in range(size):
        project = "".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(3)).title()
        ruling = rulings[number % len(rulings)]
        board.append(replace(ruling, id=f"P-{number + 1}", question=f"For {project}: {ruling.question}"))
    return board


def _cold_start(rulings: Sequence[Ruling], text: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as store:
        stamp = {"op": "add", "board": "bench", "author": "bench", "surface": "cli", "created_at": now()}
        records = [
            {**stamp, **ruling.shown(), "keys": ruling.keys, "also": ruling.also} for ruling in rulings
        ]
        Chain(Board(Path(store), "bench").log.path, 1).replace([], records, len(records))
        command = [sys.executable, "-c", _COLD_START, store, text]
        # The first run only writes the bytecode, which an installed plugin has.
        env = {**os.environ, "PYTHONPYCACHEPREFIX": store, "PYTHONDONTWRITEBYTECODE": ""}
        runs = [subprocess.run(command, capture_output=True, check=True, env=env) for _ in range(6)]
    seconds, megabytes = zip(*(json.loads(run.stdout) for run in runs[1:]), strict=True)
    return statistics.median(seconds), max(megabytes)
