"""A scored run as tables for people, and as JSON. One rubric's marks are all that these read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from ..runs import Run, is_judge
from ..runs.rows import RIGHT
from ..scoring import SLICE, Rubric, rates, rates_by
from ..scoring.rubric import slices
from .parts import Block, Table, percent

LEGEND = "Each cell is the rate, then the count and its 95% Wilson interval."
MAX_SLICES = 1000


def system_names(run: Run, marks: pd.DataFrame, labels: Mapping[str, str]) -> dict[str, str]:
    """What a table calls each system. A judge is named by its model."""
    model = run.manifest.settings.get("model")

    def name(system: str) -> str:
        if not is_judge(system):
            return labels.get(system, system)
        own = system.partition("@")[2] or model
        return f"{labels.get('judge', 'judge')}: {own}" if own else labels.get("judge", "judge")

    return {system: name(system) for system in marks["system"].unique()}


def named_marks(run: Run, rubric: Rubric, by: str | None, labels: Mapping[str, str]) -> pd.DataFrame:
    """Marks with `name`, which says how many of the system's rows failed, so that no table can hide it."""
    marks = rubric.marks(run, by)
    groups = marks.assign(failed=marks["status"] != "ok").groupby(["corpus", "system"], sort=False)
    names = system_names(run, marks, labels)
    flagged = [
        f"{names[system]} (failed on {failed:,} of {size:,})" if failed else names[system]
        for _, system, failed, size in groups["failed"].agg(["sum", "size"]).reset_index().to_numpy()
    ]
    return marks.assign(
        name=pd.Series(flagged, dtype=str).take(groups.ngroup().to_numpy()).set_axis(marks.index)
    )


def score_tables(marks: pd.DataFrame, rubric: Rubric, measures: Sequence[str] = ()) -> list[Table]:
    """Systems down, measures across. A table that no row has a mark for is left out."""
    keys = {"corpus": "Corpus"} if marks["corpus"].nunique() > 1 else {}
    keys["name"] = "System"
    found = rates_by(marks, rubric.titles, list(keys))
    tables: list[Table] = []
    for names in [measures] if measures else rubric.tables:
        derived = {} if tables or measures else rubric.derived
        if tables and not any(own[name].total for own in found.values() for name in names):
            continue
        lines = [
            [*key, *(own[name] for name in names), *(percent(each(own), 0) for each in derived.values())]
            for key, own in found.items()
        ]
        tables.append(Table([*keys.values(), *(rubric.titles[name] for name in names), *derived], lines))
    return tables


def slices_table(marks: pd.DataFrame, rubric: Rubric, by: str, measures: Sequence[str] = ()) -> Table:
    scored = marks[marks[RIGHT].notna()]
    shown = list(measures) or [name for name in rubric.sliced if scored[name].count()]
    keys = {"corpus": "Corpus"} if marks["corpus"].nunique() > 1 else {}
    keys |= {SLICE: by[:1].upper() + by[1:], "name": "System"}
    sizes = scored[SLICE].value_counts()
    if len(sizes) > MAX_SLICES:
        keys[SLICE] += f" (the commonest {MAX_SLICES:,} of {len(sizes):,})"
        scored = scored[scored[SLICE].isin(sizes.index[:MAX_SLICES])]
    found = rates_by(scored, shown, list(keys))
    lines = [[*key, *found[key].values()] for key in sorted(found, key=lambda key: key[:-1])]
    return Table([*keys.values(), *(rubric.titles[name] for name in shown)], lines, f"By {by}")


def remarks(run: Run, marks: pd.DataFrame) -> Iterator[str]:
    """What the tables leave out, for some of a run's marks."""
    did = "outcome" if "outcome" in marks else "observed"
    for system, own in marks[~marks["scored"] & (marks["status"] == "ok")].groupby("system", sort=False):
        counts = ", ".join(f"{count} {what}" for what, count in own[did].value_counts().head(10).items())
        yield f"{system}: {len(own):,} cases have no label and are not scored ({counts})."
    failed = marks[marks["status"] != "ok"]
    reasons = run.select("reason")["reason"] if len(failed) else pd.Series()
    for (name, status), own in failed.groupby(["system", "status"], sort=False):
        fate = "keep the offline outcome" if is_judge(str(name)) else "are not scored"
        reason = reasons[own.index[0]]
        first = f" The first: {reason.splitlines()[0]}" if isinstance(reason, str) and reason else ""
        yield f"{name}: {len(own):,} rows have status {status} and {fate}.{first}"


def has_kinds(run: Run) -> bool:
    return bool(run.select()["kind"].count())


def summary_blocks(run: Run, rubric: Rubric, by: str | None) -> Iterator[Block]:
    """For a terminal, corpus by corpus."""
    marks = named_marks(run, rubric, by, {})
    for corpus, own in marks.groupby("corpus", sort=False):
        yield f"## {corpus}: {len(own) // own['system'].nunique()} {rubric.noun}"
        if own[RIGHT].count():
            yield from score_tables(own, rubric)
            yield from [slices_table(own, rubric, by)] if by else []
        yield from remarks(run, own)


def results_json(run: Run, rubric: Rubric, by: str | None = None) -> list[dict[str, Any]]:
    """One entry for each corpus and system."""

    def sliced(marks: pd.DataFrame, column: str) -> dict[str, Any]:
        sizes = marks[column].value_counts()
        return {
            value: {"cases": int(sizes[value]), **{name: rate.as_json() for name, rate in own.items()}}
            for (value,), own in rates_by(marks, rubric.titles, [column]).items()
        }

    marks = rubric.marks(run, by).assign(kind=slices(run, "kind"))
    return [
        {
            "corpus": corpus,
            "system": system,
            "cases": len(own),
            **{name: rate.as_json() for name, rate in rates(own, rubric.titles).items()},
            "unscored": int((~own["scored"]).sum()),
            "statuses": own["status"].value_counts().to_dict(),
            **({"outcomes": own["outcome"].value_counts().to_dict()} if "outcome" in own else {}),
            "kinds": sliced(own, "kind"),
            **({"by": {by: sliced(own, SLICE)}} if by else {}),
        }
        for (corpus, system), own in marks.groupby(["corpus", "system"], sort=False)
    ]
