"""What became of each judge's calls: the figures to pick a judge by."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ...output import Block, Table
from ...output.parts import Cell
from ...output.scores import system_names
from ...runs import Run
from ...scoring import Rate
from .run import CALL_COLUMNS

_UNUSABLE = {
    "malformed": "Malformed",
    "failed-control": "Failed a control",
    "unknown-ruling": "Unknown ruling",
    "timeout": "Too late",
    "error": "No reply",
}


def calls_json(run: Run) -> list[dict[str, Any]]:
    """One entry for each judge. Runs of version 1 have none, since they did not record fates."""
    if "fate" not in run.columns or "usage" not in run.manifest.settings:
        return []
    frame = run.select(*(column.name for column in CALL_COLUMNS))
    calls = frame[frame["fate"].notna() & (frame["fate"] != "too-long")]
    model = run.manifest.settings.get("model")
    return [
        {
            "system": system,
            "model": str(system).partition("@")[2] or model,
            "calls": len(own),
            "usable": int((own["status"] == "ok").sum()),
            "fates": own["fate"].value_counts().to_dict(),
            "median_seconds": _number(own["judge_seconds"].astype(float).median()),
            "p95_seconds": _number(own["judge_seconds"].astype(float).quantile(0.95)),
            "limit_seconds": run.manifest.settings.get("judge_seconds"),
            **{name: _total(own[name]) for name in ("prompt_tokens", "completion_tokens")},
        }
        for system, own in calls.groupby("system", sort=False)
    ]


def _number(value: Any) -> float | None:
    return None if pd.isna(value) else round(float(value), 3)


def _total(counts: pd.Series) -> int | None:
    return int(counts.sum()) if counts.count() else None


def calls_blocks(run: Run) -> Iterator[Block]:
    if not (judges := calls_json(run)):
        if isinstance(usage := run.manifest.settings.get("usage"), dict):
            yield f"Judge: {usage.get('calls')} calls."
        return
    names = system_names(run, run.select(), {})
    limit = judges[0]["limit_seconds"]
    lines: list[list[Cell]] = [
        [
            names[own["system"]],
            Rate(own["usable"], own["calls"]),
            *(own["fates"].get(fate, 0) for fate in _UNUSABLE),
            _pair(own["median_seconds"], own["p95_seconds"], ".1f"),
            _pair(own["prompt_tokens"], own["completion_tokens"], ","),
        ]
        for own in judges
    ]
    timing = f"Seconds: median / p95 (limit {limit:g})"
    yield Table(["Judge", "Usable replies", *_UNUSABLE.values(), timing, "Tokens: in / out"], lines)


def _pair(first: float | None, second: float | None, shape: str) -> str:
    if first is None and second is None:
        return "–"
    return " / ".join("–" if each is None else format(each, shape) for each in (first, second))
