"""The reports of any suite whose cases have labels."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import pandas as pd

from ..output import Block, Headline, Link, Section, cases_link, markdown, percent
from ..output.cases import is_ours
from ..output.parts import Plot
from ..output.scores import (
    LEGEND,
    has_kinds,
    named_marks,
    remarks,
    score_tables,
    slices_table,
    summary_blocks,
)
from ..runs import Run
from ..runs.rows import RIGHT
from ..scoring import Rate, Rubric, rates_by


def scored_summary(
    run: Run, rubric: Rubric, by: str | None, by_kind: bool, more: Iterable[Block] = ()
) -> str:
    blocks = list(summary_blocks(run, rubric, by or ("kind" if by_kind and has_kinds(run) else None)))
    has_table = any(not isinstance(block, str) for block in blocks)
    return markdown([*blocks, *more, *([LEGEND] if has_table else [])])


def scored_sections(
    run: Run,
    rubric: Rubric,
    draw: Callable[[pd.DataFrame], Plot],
    behind: Mapping[str, tuple[str, dict[str, str]]],
    lead: Callable[[pd.DataFrame], tuple[Sequence[str], str] | None] = lambda marks: None,
) -> Iterator[Section]:
    """One section for each corpus. `behind` has, for a headline, a link's words and the cases' filters.

    `lead` gets the first system's marks. It may choose other headlines, with a sentence that explains them.
    """
    from ..output import plots

    if not len(run.select()):
        return
    marks = named_marks(run, rubric, "kind" if has_kinds(run) else None, rubric.labels)
    for name, own in marks.groupby("corpus", sort=False):
        corpus, warnings = str(name), list(remarks(run, own))
        if not own[RIGHT].count():
            intro = "No case here has both a label and an outcome to score."
            yield Section(
                corpus, intro, links=[cases_link("See its cases", corpus=corpus)], warnings=warnings
            )
            continue
        own = own.sort_values("system", key=_ours_first, kind="stable")
        system, label = own[["system", "name"]].iloc[0]
        first = own[own["system"] == system]
        measures, why = lead(first) or (rubric.tables[0], "")
        found = {key[0]: each for key, each in rates_by(own, measures, ["name"]).items()}
        links = {
            measure: cases_link(words, corpus=corpus, system=system, **filters)
            for measure, (words, filters) in behind.items()
            if (first[measure] == (1 if measure.endswith("_rate") else 0)).any()  # A `_rate` counts mistakes.
        }
        titled = {name: {rubric.titles[m]: rate for m, rate in each.items()} for name, each in found.items()}
        about = f"Headline figures are for {label}, on {first[RIGHT].count():,} cases."
        yield Section(
            corpus,
            " ".join(filter(None, (about, why, LEGEND))),
            headlines=_headlines(found, rubric, links),
            plots=[plots.intervals("Each system's rates, with their 95% intervals.", titled), draw(own)],
            tables=[
                *score_tables(own, rubric),
                *([slices_table(own, rubric, "kind")] if "slice" in own else []),
            ],
            warnings=warnings,
        )


def _ours_first(systems: pd.Series) -> pd.Series:
    names = sorted(systems.unique(), key=lambda name: (not is_ours(name), name == "offline"))
    return systems.map({name: rank for rank, name in enumerate(names)})


def _headlines(
    found: Mapping[str, Mapping[str, Rate]], rubric: Rubric, links: Mapping[str, Link]
) -> list[Headline]:
    """The first system's rates, each with the others' beside it."""
    (_, first), *others = found.items()
    return [
        Headline.of(
            rubric.titles[measure],
            rate,
            " · ".join(f"{name} {percent(own[measure].value)}" for name, own in others if own[measure].total),
            links.get(measure),
        )
        for measure, rate in first.items()
    ]
