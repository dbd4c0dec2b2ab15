"""The backtest's cost on real transcripts. The project holds none: name some with `--transcripts`."""

import json
import re
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..console import note
from ..errors import InputError
from ..history import find_sources
from .backtest import run_command
from .measure import Measurement

MEGABYTES = 200

_MAX_RATIO, _MAX_MEGABYTES = 8, 500
_SESSION_ID = re.compile(rb'("sessionId": ?"|"type": ?"session_meta".*?"id": ?")')


def measure(scale: float, paths: Sequence[Path]) -> list[Measurement]:
    if not paths:
        note("Skipped: name some Claude Code or Codex transcripts with --transcripts.")
        return []
    files = [
        source.path for source in find_sources(paths).sources if source.layout in ("claude-code", "codex")
    ]
    if not files:
        raise InputError("holds no transcript of Claude Code or Codex", paths[0])
    with tempfile.TemporaryDirectory(prefix="upheld-bench-") as scratch:
        folder = Path(scratch, "transcripts")
        size = _repeat(files, folder, MEGABYTES * 1e6 * scale) / 1e6
        # Before and after, since the machine's speed drifts.
        before, cost, after = _decode(folder), run_command(folder, rules=()), _decode(folder)
    seconds, baseline = cost.seconds * cost.cores, (before + after) / 2
    title, ratio = f"backtest of {len(files)} real transcripts, repeated to {size:.0f} MB", seconds / baseline
    detail = f"{seconds:.1f} s of CPU, start-up included; reading and decoding them: {baseline:.1f} s"
    return [
        Measurement(
            f"{title}: CPU", ratio, "x reading", f"at most {_MAX_RATIO}", ratio <= _MAX_RATIO, detail
        ),
        Measurement(
            f"{title}: memory",
            cost.megabytes,
            "MB",
            f"under {_MAX_MEGABYTES}",
            cost.megabytes < _MAX_MEGABYTES,
            "peak, all processes",
        ),
    ]


def _repeat(files: Sequence[Path], folder: Path, size: float) -> int:
    """Each copy gets a session id of its own, or the backtest would leave it out as a duplicate."""
    folder.mkdir()
    numbers, written = count(), 0
    while written < size:
        for path in files:
            number = next(numbers)
            copy = _SESSION_ID.sub(rb"\g<1>%d-" % number, path.read_bytes())
            written += (folder / f"{number}.jsonl").write_bytes(copy)
    return written


def _decode(folder: Path) -> float:
    started = time.process_time()
    for path in folder.iterdir():
        with path.open("rb") as file:
            for line in filter(bytes.strip, file):
                with suppress(ValueError):
                    json.loads(line)
    return time.process_time() - started
