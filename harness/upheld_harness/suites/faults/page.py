"""The summary of a fault run."""

from collections.abc import Iterator

from ...output.cases import verdict
from ...output.parts import Headline, Link, Section, Table, cases_link
from ...runs import Row, Run, grouped
from .tables import caption, faults_table, totals


def sections(run: Run) -> Iterator[Section]:
    bad = dict.fromkeys(verdict(row) for row in run.rows if not row["passed"])
    yield Section(
        "Results",
        caption(run),
        headlines=[Headline(name.title(), f"{count:,}") for name, count in totals(run.rows).items()],
        tables=[faults_table(run)],
        links=[cases_link(f"See the cases marked {name}", verdict=name) for name in bad],
    )
    stores = [[store, *map(_cell, rows)] for store, rows in grouped(run.rows, "store").items()]
    yield Section(
        "By store",
        "Failures, out of the trials.",
        tables=[Table(["Store", *grouped(run.rows, "kind")], stores)],
    )


def _cell(row: Row) -> str | Link:
    text = f"{row['failures']:,} / {row['trials']:,}" if row["status"] == "ok" else "not tried"
    return text if row["passed"] else cases_link(text, corpus=row["corpus"], kind=row["kind"])
