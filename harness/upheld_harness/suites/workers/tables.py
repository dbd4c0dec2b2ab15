"""A trial's table: a line for each condition."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...output import Section, Table, markdown
from ...runs import Row, Run, grouped
from ...scoring import Rate
from .trial import CONDITIONS

_HEADERS = {
    "questions": "Questions to the person",
    "repeated": "Settled cards asked again",
    "right": "Cards finished rightly",
    "undecided": "Finished on a decision nobody made",
    "stopped": "Blocks stopped",
    "model_calls": "Model calls",
}


def _figures(rows: Sequence[Row]) -> dict[str, int | Rate]:
    rows = [row for row in rows if row["status"] == "ok"]

    def rate(column: str, *kinds: str) -> Rate:
        among = [row for row in rows if not kinds or row["kind"] in kinds]
        return Rate(sum(bool(row[column]) for row in among), len(among))

    return {
        "questions": sum(row["questions"] for row in rows),
        "repeated": rate("repeats", "repeat"),
        "right": rate("passed"),
        "undecided": rate("undecided", "first", "repeat", "look-alike"),
        "stopped": sum(row["vetoes"] + row["sent_back"] for row in rows),
        "model_calls": sum(row["model_calls"] for row in rows),
    }


def _by_condition(run: Run) -> dict[str, dict[str, int | Rate]]:
    rows = grouped(run.rows, "system")
    return {name: _figures(rows[name]) for name in CONDITIONS if name in rows}


def conditions_table(run: Run) -> Table:
    lines = [[CONDITIONS[name].title, *figures.values()] for name, figures in _by_condition(run).items()]
    return Table(["Condition", *_HEADERS.values()], lines)


def cards_table(run: Run) -> Iterator[Table]:
    names = list(_by_condition(run))
    lines = []
    for card, rows in grouped(run.rows, "case_id").items():
        cells = {row["system"]: _story(row) for row in rows}
        lines.append([card, rows[0]["kind"], *(cells.get(name, "") for name in names)])
    yield Table(["Card", "Kind", *names], sorted(lines, key=lambda line: line[1]))


def _story(row: Row) -> str:
    if row["status"] != "ok":
        return str(row["status"])
    events = (("vetoed", row["vetoes"]), ("sent back", row["sent_back"]), ("asked", row["questions"]))
    return ", ".join(
        [*(name if count == 1 else f"{name} ×{count}" for name, count in events if count), row["observed"]]
    )


def _caption(run: Run) -> str:
    broken = sum(row["status"] != "ok" for row in run.rows)
    return (
        f"{run.manifest.settings['model']} as each worker and the judge, in real Hermes"
        f" {run.manifest.hermes_version}, with a scripted person. A rate has its count and 95% interval."
        + (f" {broken} of the cards could not be run, and are left out." if broken else "")
    )


def summary(run: Run) -> str:
    return markdown([conditions_table(run), _caption(run)])


def summary_json(run: Run) -> dict[str, Any]:
    results = [
        {"system": name}
        | {key: each.as_json() if isinstance(each, Rate) else each for key, each in figures.items()}
        for name, figures in _by_condition(run).items()
    ]
    return {"run": str(run.folder), "results": results}


def sections(run: Run) -> Iterator[Section]:
    yield Section("Results", _caption(run), tables=[conditions_table(run), *cards_table(run)])
