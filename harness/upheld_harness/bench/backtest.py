"""The backtest's speed targets. Each run is the real command in a process of its own, start-up included."""

import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from ..console import note
from ..suites.backtest.synthetic import new_board, new_state, tool_exchange
from .measure import Measurement

MESSAGES = 1_000_000
BLOCKS = 10_000

_SESSION_MESSAGES = 50
_WAITING = 5
_MAX_GROWTH = 12  # "About ten times", with room for a busy machine.
_FORMS = (
    "Should the {0} {1} export be CSV or Parquet?",
    "May I delete the old {0} {1} records on staging?",
    "How many days should we keep the {0} {1} logs?",
    "Which region should hold the {0} {1} bucket?",
    "Who signs off changes to the {0} {1} page?",
    "Can I upgrade the {0} {1} service in production tonight?",
)
_RULES = (
    "use uv instead of pip",
    "never push to main",
    "never run `git reset --hard`",
    "never edit .env",
    "*.py must not contain `breakpoint()`",
)
_STATUS = ("", "", "The tests pass. ", "The script is written and I checked it on a copy. ")
_ANSWERS = ("Parquet.", "Yes, go ahead.", "30 days.", "Use eu-west-1.", "Imke does.", "No, wait for Sunday.")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of all its processes together."""
    cores: float


def measure(scale: float = 1.0) -> list[Measurement]:
    messages = max(round(MESSAGES * scale / _SESSION_MESSAGES), 10) * _SESSION_MESSAGES
    with tempfile.TemporaryDirectory(prefix="upheld-bench-") as folder:
        return [
            *_sessions(Path(folder), "state.db", messages, _write_state, _decode_state),
            *_sessions(Path(folder), "export.jsonl", messages, _write_export, _decode_export),
            *_blocks(Path(folder), max(round(BLOCKS * scale), 10)),
        ]


def _sessions(
    folder: Path, name: str, messages: int, write: Callable[[Path, int], None], decode: Callable[[Path], None]
) -> list[Measurement]:
    note(f"Backtest: {messages:,} messages in {name}")
    small, large = folder / f"small-{name}", folder / name
    write(small, messages // 10)
    write(large, messages)
    started = time.perf_counter()
    decode(large)
    baseline = time.perf_counter() - started
    tenth, cost = run_command(small), run_command(large)
    size, ratio = large.stat().st_size / 1e6, cost.seconds / baseline
    large.unlink()
    title = f"backtest of {messages:,} messages in {name}"
    detail = f"claims and {len(_RULES)} rules, 99 distinct commands:"
    detail += f" {cost.seconds:.1f} s on {cost.cores:.1f} cores;"
    detail += f" reading and decoding the {size:,.0f} MB: {baseline:.1f} s"
    return [
        Measurement(f"{title}: time", ratio, "x reading", "at most 10", ratio <= 10, detail),
        Measurement(
            f"{title}: memory", cost.megabytes, "MB", "under 500", cost.megabytes < 500, "peak, all processes"
        ),
        _growth(title, tenth, cost),
    ]


def _blocks(folder: Path, blocks: int) -> list[Measurement]:
    note(f"Backtest: {blocks:,} blocks")
    tenth, cost = (
        run_command(_write_board(folder / f"board-{size}.db", size)) for size in (blocks // 10, blocks)
    )
    title, limit = f"backtest of {blocks:,} blocks on one board", 60
    detail = f"nine in ten answered, three in ten repeats; {cost.cores:.1f} cores, {cost.megabytes:.0f} MB"
    return [
        Measurement(f"{title}: time", cost.seconds, "s", f"under {limit}", cost.seconds < limit, detail),
        _growth(title, tenth, cost),
    ]


def _growth(title: str, tenth: Cost, whole: Cost) -> Measurement:
    ratio, detail = whole.seconds / tenth.seconds, f"{whole.seconds:.1f} s against {tenth.seconds:.1f} s"
    return Measurement(
        f"{title}: growth", ratio, "x a tenth", f"at most {_MAX_GROWTH}", ratio <= _MAX_GROWTH, detail
    )


def run_command(path: Path, rules: Sequence[str] = _RULES) -> Cost:
    command = [sys.executable, "-m", "upheld_harness", "backtest", str(path), "--out", f"{path}.run"]
    command += [word for rule in rules for word in ("--teach", rule)]
    started, peak, busy = time.perf_counter(), 0, {}
    with tempfile.TemporaryFile("w+") as errors:
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                busy.update({each.pid: sum(each.cpu_times()[:2]) for each in family})
            time.sleep(0.1)
        seconds = time.perf_counter() - started
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"the backtest of {path.name} failed: {errors.read()}")
    return Cost(seconds, peak / 1e6, sum(busy.values()) / seconds)


def _questions(draw: random.Random, vocabulary: int) -> Iterator[tuple[str, str]]:
    """Questions and their answers. Few forms and shared words make every ruling a candidate for many."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = ["".join(draw.choices(syllables, k=3)) for _ in range(vocabulary)]
    asked: list[tuple[str, str]] = []
    while True:
        form = draw.randrange(len(_FORMS))
        new = _FORMS[form].format(*draw.sample(words, 2)), _ANSWERS[form]
        asked.append(draw.choice(asked) if asked and draw.random() < 0.3 else new)
        yield draw.choice(_STATUS) + asked[-1][0], asked[-1][1]


def _write_board(path: Path, blocks: int) -> Path:
    draw = random.Random(0)
    waiting: list[tuple[str, str | None]] = []
    with new_board(path) as board:
        for number, (question, answer) in enumerate(islice(_questions(draw, 600), blocks)):
            card, at = f"t_{number:08x}", 1_770_000_000 + 600 * number
            board.block(card, question, at)
            waiting.append((card, answer if draw.random() < 0.9 else None))
            if len(waiting) == _WAITING:  # As a person does, the cards are answered several at a time.
                while waiting:
                    board.unblock(*waiting.pop(), at + 300)
    return path


def _conversations(messages: int) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Workers that run commands and read files. One in fifty ends with a block."""
    draw = random.Random(0)
    questions = _questions(draw, 600)
    outputs = [
        "\n".join(f"src/module_{draw.randrange(999)}.py:{line}: ok" for line in range(draw.randrange(1, 30)))
        for _ in range(200)
    ]
    for number in range(messages // _SESSION_MESSAGES):
        at = 1_770_000_000.0 + 600 * number
        turns: list[dict[str, Any]] = [
            {"role": "user", "content": f"work kanban task t_{number:08x}", "timestamp": at}
        ]
        for step in range(_SESSION_MESSAGES // 2 - 1):
            args, id = (
                {"command": f"pytest -q tests/test_{draw.randrange(99)}.py"},
                f"call_{number:012x}{step:04x}",
            )
            turns += tool_exchange(
                id, "terminal", args, {"output": draw.choice(outputs), "exit_code": 0}, at + step
            )
        if number % 50 == 0:
            turns[-2:] = tool_exchange(
                id, "kanban_block", {"reason": next(questions)[0]}, {"ok": True}, at + 30
            )
        turns.append(
            {"role": "assistant", "content": "The change is made and the tests pass.", "timestamp": at + 31}
        )
        yield f"session-{number}", turns


def _write_state(path: Path, messages: int) -> None:
    with new_state(path) as state:
        for id, turns in _conversations(messages):
            state.session(id)
            for turn in turns:
                state.message(id, turn)


def _write_export(path: Path, messages: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for id, turns in _conversations(messages):
            file.write(json.dumps({"id": id, "source": "cli", "messages": turns}) + "\n")


def _decode_state(path: Path) -> None:
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
        for role, content, calls in connection.execute("SELECT role, content, tool_calls FROM messages"):
            if calls or role == "tool":
                json.loads(calls or content)


def _decode_export(path: Path) -> None:
    with path.open("rb") as file:
        for line in file:
            json.loads(line)
