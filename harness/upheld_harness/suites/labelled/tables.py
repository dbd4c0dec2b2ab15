"""A labelled run as tables for people, and as JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ...console import table
from ...runs import Row, Run
from ...scoring.scores import Rate, counted
from ..match.tables import LEGEND, grouped
from .run import load_suite
from .suite import Measure

_ACCURACY = Measure("Right", lambda row: bool(row["observed"] == row["expected"]), lambda row: True)


def measures(suite: str) -> dict[str, Measure]:
    return {"accuracy": _ACCURACY, **load_suite(suite).measures}


def rate(measure: Measure, rows: Sequence[Row]) -> Rate:
    among = [row for row in counted(rows) if measure.among(row)]
    return Rate(sum(map(measure.counts, among)), len(among))


def scores_table(suite: str, groups: Mapping[str, Sequence[Row]], first_column: str = "System") -> str:
    shown = measures(suite).values()
    lines = [[name, *(rate(each, rows) for each in shown)] for name, rows in groups.items()]
    return table([first_column, *(each.title for each in shown)], lines)


def kinds_table(systems: Mapping[str, Sequence[Row]]) -> str:
    kinds = {system: grouped(counted(rows), "kind") for system, rows in systems.items()}
    lines = [
        [kind, *(rate(_ACCURACY, own.get(kind, [])) for own in kinds.values())]
        for kind in sorted({kind for own in kinds.values() for kind in own})
    ]
    return table(["Kind", *(f"Right: {system}" for system in systems)], lines)


def summary(run: Run, *, by_kind: bool = True) -> str:
    parts = []
    for corpus, rows in grouped(run.rows, "corpus").items():
        systems = grouped(rows, "system")
        parts.append(f"## {corpus}: {len(rows) // len(systems)} cases")
        if counted(rows):
            parts.append(scores_table(run.manifest.suite, systems))
            if by_kind and any(row["kind"] for row in rows):
                parts.append(kinds_table(systems))
        for system, own in systems.items():
            if seen := Counter(row["observed"] for row in own if not row["scored"] and row["status"] == "ok"):
                counts = ", ".join(f"{count} {label}" for label, count in seen.most_common(10))
                parts.append(f"{system}: {seen.total()} cases have no label and are not scored ({counts}).")
            if broken := [row for row in own if row["status"] != "ok"]:
                parts.append(f"{system}: {len(broken)} errors, not scored. The first: {broken[0]['reason']}")
    return "\n\n".join([*parts, *([LEGEND] if counted(run.rows) else [])])


def summary_json(run: Run) -> dict[str, Any]:
    def rates(rows: Sequence[Row]) -> dict[str, Any]:
        found = {name: rate(each, rows).as_json() for name, each in measures(run.manifest.suite).items()}
        return {"cases": len(rows), **found}

    results = [
        {
            "corpus": corpus,
            "system": system,
            **rates(rows),
            "unscored": sum(not row["scored"] for row in rows),
            "statuses": Counter(row["status"] for row in rows),
            "kinds": {kind: rates(own) for kind, own in grouped(rows, "kind").items()},
        }
        for corpus, of_corpus in grouped(run.rows, "corpus").items()
        for system, rows in grouped(of_corpus, "system").items()
    ]
    return {"run": str(run.folder), "results": results}
