"""Two tables that the first release made from rows that the caller had grouped. Nothing here uses them."""

from collections.abc import Mapping, Sequence

from ...console import table
from ...runs import Row, grouped
from ...scoring import Rate
from .run import load_suite
from .suite import Measure
from .tables import ACCURACY


def _scored(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["status"] == "ok" and row["scored"]]


def _rate(measure: Measure, rows: Sequence[Row]) -> Rate:
    among = list(filter(measure.among, _scored(rows)))
    return Rate(sum(map(measure.counts, among)), len(among))


def scores_table(suite: str, groups: Mapping[str, Sequence[Row]], first_column: str = "System") -> str:
    shown = [ACCURACY, *load_suite(suite).measures.values()]
    lines = [[name, *(_rate(each, rows) for each in shown)] for name, rows in groups.items()]
    return table([first_column, *(each.title for each in shown)], lines)


def kinds_table(systems: Mapping[str, Sequence[Row]]) -> str:
    kinds = [grouped(_scored(rows), "kind") for rows in systems.values()]
    lines = [
        [kind, *(_rate(ACCURACY, own.get(kind, [])) for own in kinds)]
        for kind in sorted({kind for own in kinds for kind in own})
    ]
    return table(["Kind", *(f"Right: {system}" for system in systems)], lines)
