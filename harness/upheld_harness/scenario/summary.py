"""A run as one small table: steps down, modes across."""

import json
from collections import Counter
from collections.abc import Sequence

from ..console import table
from ..runs import Row, Run
from .format import MODES


def summary_table(run: Run) -> str:
    """Markdown. Steps of the same name are counted together, across scenarios and repeats."""
    modes = [mode for mode in MODES if any(row["system"] == mode for row in run.rows)]
    steps: dict[str, list[Row]] = {}
    for row in run.rows:
        steps.setdefault(row["kind"], []).append(row)
    shared_first = sorted(steps.items(), key=lambda step: -len({row["corpus"] for row in step[1]}))
    lines = [
        [name, *(_cell([row for row in rows if row["system"] == mode]) for mode in modes)]
        for name, rows in shared_first
    ]
    return f"{table(['Step', *modes], lines)}\n\n{_caption(run)}"


def _cell(rows: Sequence[Row]) -> str:
    scored = [row for row in rows if row["status"] == "ok"]
    parts = []
    if scored:
        ends = Counter(row["card_status"] for row in scored if row["card_status"])
        details = [end if len(ends) == 1 else f"{count} {end}" for end, count in sorted(ends.items())]
        if vetoes := sum(row["vetoes"] or 0 for row in scored):
            details.append(f"{vetoes} vetoed")
        passed = f"{sum(row['passed'] for row in scored)}/{len(scored)}"
        parts.append(f"{passed} ({', '.join(details)})" if details else passed)
    others = Counter(row["status"] for row in rows if row["status"] != "ok")
    parts += [f"{count} {status}" for status, count in sorted(others.items())]
    return ", ".join(parts) or "-"


def _caption(run: Run) -> str:
    hermes = f"Hermes {run.manifest.hermes_version or '(version unknown)'}"
    key = "Each cell: steps that met every check, how their cards ended, and blocks vetoed."
    if changed := run.manifest.settings.get("set"):
        key += f" Settings overridden: `{json.dumps(changed)}`."
    if model := run.manifest.settings.get("model"):
        return f"{key} {hermes} with {model}; provider errors and script-only steps are excluded, not scored."
    return (
        f"{key} Real {hermes} with a scripted provider, which proves integration, never a model's judgement."
    )
