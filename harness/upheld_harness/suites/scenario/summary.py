"""A run as small tables: steps or scenarios down, modes and hosts across."""

import json
from collections import Counter
from collections.abc import Callable, Sequence

from ...output import Table, markdown
from ...runs import Row, Run
from .format import MODES, Mode


def summary_table(run: Run) -> str:
    return markdown([*summary_tables(run), caption(run)])


def summary_tables(run: Run) -> list[Table]:
    """Scenarios that share their steps are counted together, step by step; others get a line each.

    A run of one scenario is shown step by step too.
    """
    scenarios = _grouped(run.rows, "corpus")
    families: dict[frozenset[str], list[str]] = {}
    for name, rows in scenarios.items():
        families.setdefault(frozenset(row["kind"] for row in rows if row["expected"]), []).append(name)
    tables: list[Table] = []
    single: list[Row] = []
    for steps, names in families.items():
        rows = [row for name in names for row in scenarios[name]]
        if len(scenarios) == 1 or (len(names) > 1 and len(steps) > 1):
            tables.append(_table(f"Step of {', '.join(names)}", _grouped(rows, "kind"), _step_cell))
        else:
            single += rows
    if single:
        tables.append(_table("Scenario", _grouped(single, "corpus"), _scenario_cell))
    return tables


def _grouped(rows: Sequence[Row], column: str) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return groups


def _table(heading: str, groups: dict[str, list[Row]], cell: Callable[[Sequence[Row]], str]) -> Table:
    found = {_column(row) for rows in groups.values() for row in rows}
    columns = sorted(found, key=lambda column: (MODES.index(column[0]), column[1]))
    lines = [
        [name, *(cell([row for row in rows if _column(row) == column]) for column in columns)]
        for name, rows in groups.items()
    ]
    return Table([heading, *(", ".join(filter(None, column)) for column in columns)], lines)


def _column(row: Row) -> tuple[Mode, str]:
    return row["system"], row.get("host") or ""


def _scenario_cell(rows: Sequence[Row]) -> str:
    failed = dict.fromkeys(row["kind"] for row in rows if row["passed"] is False)
    return _cell(rows, [f"failed: {', '.join(failed)}"] if failed else [])


def _step_cell(rows: Sequence[Row]) -> str:
    ends = Counter(row["card_status"] for row in rows if row["card_status"])
    details = [end if len(ends) == 1 else f"{count} {end}" for end, count in sorted(ends.items())]
    sent_back = sum(row.get("sent_back") or 0 for row in rows)
    stopped = {"vetoed": sum(row["vetoes"] or 0 for row in rows) - sent_back, "sent back": sent_back}
    details += [f"{count} {how}" for how, count in stopped.items() if count]
    return _cell(rows, details)


def _cell(rows: Sequence[Row], details: Sequence[str]) -> str:
    scored = [row for row in rows if row["status"] == "ok"]
    parts = []
    if scored:
        passed = f"{sum(row['passed'] for row in scored)}/{len(scored)}"
        parts.append(f"{passed} ({', '.join(details)})" if details else passed)
    others = Counter(row["status"] for row in rows if row["status"] != "ok")
    parts += [f"{count} {status}" for status, count in sorted(others.items())]
    return ", ".join(parts) or "-"


def caption(run: Run) -> str:
    hermes = f"Hermes {run.manifest.hermes_version or '(version unknown)'}"
    if run.manifest.settings.get("gateway"):
        hermes += " under its gateway"
    key = "Each cell: steps that met every check; by step, also how cards ended and blocks vetoed."
    if changed := run.manifest.settings.get("set"):
        key += f" Settings overridden: `{json.dumps(changed)}`."
    if model := run.manifest.settings.get("model"):
        return f"{key} {hermes} with {model}; provider errors and script-only steps are excluded, not scored."
    return (
        f"{key} Real {hermes} with a scripted provider, which proves integration, never a model's judgement."
    )
