"""The claim checker's speed and memory, beside the exit-code checker and a plain JSON decode."""

import json
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from upheld.calls import invocations, started
from upheld.claims.check import check
from upheld.claims.record import MAX_STEPS, Record, step_of
from upheld.claims.store import StoredRecord
from upheld.claims.work.programs import programs

from ..bundled import bundled
from ..suites.claims import SUITE, ClaimCase
from ..suites.claims.plugin import record_of
from ..suites.labelled import read_cases
from .measure import Measurement

_CALLS = 20
_MAX_GROWTH = 15  # Ten times, with room for a busy machine.
_SUMMARY = "\n31 passed in 2.10s"
_REPORT = (
    "## Summary\n\nThe rate was read before the country was known, so German invoices used the default. I"
    " fixed the order in `src/billing.py` and added two cases to `tests/test_billing.py`.\n\n"
    "| Check | Result |\n|---|---|\n| `pytest -q` | 31 passed |\n| `ruff check .` | clean |\n\n"
    "I committed the change but have not pushed it. Once you have looked at it, I can open a pull"
    " request.\n\n"
)
_AWKWARD = ("tests pass ", "x", "`", "a/", "| ✅ ", '"', "I ran ", "1,", "- ", "and ", "\n")


def measure(scale: float = 1.0) -> list[Measurement]:
    [cases] = read_cases(SUITE, [bundled("corpora") / "claims-dev.jsonl"]).values()
    own = [case for case in cases if isinstance(case, ClaimCase)]
    return [*_replies(own), *_lengths(max(int(100_000 * scale), 5000)), _call(), _memory(scale), _save()]


def _ms(work: Callable[[], object], repeats: int = 1) -> float:
    """Processor time, since other programs may share the machine. No command has been scanned before."""
    times = []
    for _ in range(repeats):
        for cached in (programs, started, invocations):
            cached.cache_clear()
        before = time.process_time()
        work()
        times.append(1000 * (time.process_time() - before))
    return statistics.median(times)


def _result(characters: int) -> str:
    output = "tests/test_billing.py ........ [ 40%]\n" * (characters // 38) + _SUMMARY
    return json.dumps({"output": output, "exit_code": 0, "error": None})


def _session(calls: int) -> Record:
    """Rounds of reading, editing and checking, and then a commit."""
    record = Record()
    for number in range(calls // 5):
        record.add(step_of("read_file", {"path": "src/billing.py"}, _result(2000)))
        for path in ("src/billing.py", "tests/test_billing.py"):
            record.add(step_of("patch", {"path": path}, '{"success": true}'))
        record.add(step_of("terminal", {"command": f"pytest -q | tail -{number + 20}"}, _result(700)))
        record.add(step_of("terminal", {"command": "ruff check ."}, '{"output": "", "exit_code": 0}'))
    record.add(step_of("terminal", {"command": "git commit -am Fix"}, '{"output": "", "exit_code": 0}'))
    return record


def _replies(cases: list[ClaimCase]) -> list[Measurement]:
    check(_REPORT, _session(_CALLS))
    median = statistics.median(_ms(partial(check, case.reply, record_of(case))) for case in cases)
    plain = statistics.median(_ms(partial(SUITE.systems["baseline"], case)) for case in cases)
    usual, long = (_ms(partial(check, _REPORT, _session(calls)), 25) for calls in (_CALLS, _CALLS * 10))
    detail = f"median of {len(cases)} dev cases; exit-code checker {plain:.2f} ms"
    report = f"{len(_REPORT)} characters, five claims; {long:.2f} ms after {_CALLS * 10} calls"
    return [
        Measurement("Checking a reply", median, "ms", "under 2", median < 2, detail),
        Measurement(f"Checking a report after {_CALLS} calls", usual, "ms", "under 2", usual < 2, report),
    ]


def _lengths(size: int) -> list[Measurement]:
    record = _session(_CALLS)

    def cost(piece: str, length: int) -> float:
        return _ms(partial(check, piece * (length // len(piece)), record), 3 if length < size else 1)

    small, large = cost(_REPORT, size // 10), cost(_REPORT, size)
    shapes = [(cost(piece, size), cost(piece, size // 10)) for piece in _AWKWARD]
    slowest, its_tenth = max(shapes)
    title, target = f"A reply of {size:,} characters", f"at most {_MAX_GROWTH}"
    return [
        Measurement(
            f"{title}: {name}",
            whole / tenth,
            "x a tenth",
            target,
            whole / tenth <= _MAX_GROWTH,
            f"{whole:.0f} ms against {tenth:.1f} ms",
        )
        for name, whole, tenth in (
            ("growth", large, small),
            (f"growth of the slowest of {len(shapes)} awkward shapes", slowest, its_tenth),
        )
    ]


def _call() -> Measurement:
    def cost(work: Callable[[str], object], characters: int) -> float:
        result = _result(characters)
        return _ms(lambda: [work(result) for _ in range(1000)]) / 1000

    record = Record()
    usual, large = (
        cost(lambda result: record.add(step_of("terminal", {"command": "pytest"}, result)), characters)
        for characters in (2000, 20_000)
    )
    detail = f"2 kB of output; decoding it {cost(json.loads, 2000):.3f} ms; {large:.3f} ms for 20 kB"
    return Measurement("Recording a tool call", usual, "ms", "under 0.15", usual < 0.15, detail)


def _memory(scale: float) -> Measurement:
    def megabytes(characters: int) -> float:
        result, record = _result(characters), Record()
        tracemalloc.start()
        for _ in range(MAX_STEPS + 50):
            record.add(step_of("terminal", {"command": "pytest"}, result))
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return held / 1e6

    size = max(int(1_000_000 * scale), 100_000)
    tenth, whole = megabytes(size // 10), megabytes(size)
    detail = (
        f"{MAX_STEPS + 50} calls with {size / 1e6:g} MB of output each; {tenth:.1f} MB with a tenth of that"
    )
    return Measurement("A full record's memory", whole, "MB", "under 10", whole < 10, detail)


def _save() -> Measurement:
    def cost(calls: int) -> float:
        record = _session(calls)
        with tempfile.TemporaryDirectory() as store:
            before = time.perf_counter()
            StoredRecord(Path(store), "bench").save(record, [])
            return 1000 * (time.perf_counter() - before)

    usual, long = (statistics.median(cost(calls) for _ in range(5)) for calls in (_CALLS, _CALLS * 10))
    detail = f"elapsed, with masking; {long:.0f} ms for {_CALLS * 10} calls"
    return Measurement(f"Saving a turn of {_CALLS} calls", usual, "ms", "under 50", usual < 50, detail)
