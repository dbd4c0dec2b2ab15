"""The text of the table that a marker asks for."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd
from pydantic import ValidationError

from ..bench import Results, results_table
from ..errors import InputError, describe
from ..output import Block, markdown
from ..output.comparisons import difference_blocks, ranking_blocks
from ..output.scores import LEGEND, named_marks, score_tables, slices_table, system_names
from ..runs import Run
from ..scoring import Rubric
from ..scoring.comparison import Comparison, Ranking, Side, sides_of
from ..suites import entry_of
from .markers import Marker
from .project import Project


def table_text(project: Project, marker: Marker) -> str:
    paths = project.paths(marker)
    if paths[0].is_file():
        return results_table(_speed(paths[0]))
    runs = chosen_runs(project, marker)
    entry, view = entry_of(runs[0].manifest.suite), marker.options.get("show", "")
    if view in entry.views:
        return markdown((block for run in runs for block in entry.views[view](run)), for_page=True)
    if view and not (view == "comparison" and entry.rubric):
        views = [*entry.views, *(["comparison"] if entry.rubric else [])]
        raise marker.error(f"this run has no table {view}; it has {', '.join(views) or 'only one'}")
    if entry.rubric is None:
        return "\n\n".join(map(entry.summary, runs))
    blocks = _comparison(runs, entry.rubric, marker) if view else _scores(runs, entry.rubric, marker)
    return markdown(blocks, for_page=True)


def chosen_runs(project: Project, marker: Marker) -> list[Run]:
    """The marker's runs, with only the corpora and systems that it names."""
    runs = [project.run(path) for path in project.paths(marker)]
    if len({run.manifest.suite for run in runs}) > 1:
        raise marker.error("one table takes runs of one suite")
    for column in ("corpus", "system"):
        if patterns := marker.listed(column):
            present = {value for run in runs for value in run.select()[column].unique()}
            if unmatched := [each for each in patterns if not _matching(present, [each])]:
                raise marker.error(f"no {column} is {unmatched[0]}; there are {', '.join(sorted(present))}")
            runs = [_only(run, column, _matching(present, patterns)) for run in runs]
    return [run for run in runs if len(run.select())] or runs


def _matching(values: Iterable[str], patterns: Sequence[str]) -> list[str]:
    return [value for value in values if any(value == each or fnmatchcase(value, each) for each in patterns)]


def _only(run: Run, column: str, values: Sequence[str]) -> Run:
    frame = run.select()
    return Run(run.folder, run.manifest, run.rows_at(list(frame.index[frame[column].isin(values)])))


def joined_marks(runs: Sequence[Run], rubric: Rubric, marker: Marker) -> pd.DataFrame:
    """In the order of `system=`. Where two runs have a system on a corpus, the first run's is shown."""
    frames = [named_marks(run, rubric, marker.options.get("by"), rubric.labels) for run in runs]
    marks = pd.concat([frame.assign(run=number) for number, frame in enumerate(frames)], ignore_index=True)
    marks = marks[marks["run"] == marks.groupby(["corpus", "name"])["run"].transform("min")]
    order = list(dict.fromkeys([*marker.listed("system"), *marks["system"].unique()]))
    ranks = {
        "corpus": {name: rank for rank, name in enumerate(marks["corpus"].unique())},
        "system": {name: rank for rank, name in enumerate(order)},
    }
    return marks.sort_values(list(ranks), key=lambda column: column.map(ranks[str(column.name)]))


def _scores(runs: Sequence[Run], rubric: Rubric, marker: Marker) -> Iterator[Block]:
    measures = marker.listed("columns")
    if unknown := [name for name in measures if name not in rubric.titles]:
        raise marker.error(f"no column is named {unknown[0]}; there are {', '.join(rubric.titles)}")
    marks = joined_marks(runs, rubric, marker)
    if by := marker.options.get("by"):
        yield slices_table(marks, rubric, by, measures)
    else:
        yield from score_tables(marks, rubric, measures)
    yield LEGEND


def _comparison(runs: Sequence[Run], rubric: Rubric, marker: Marker) -> list[Block]:
    sides: dict[str, Side] = {}
    for run in runs:
        names = system_names(run, run.select(), rubric.labels)
        for system, side in sides_of(run, rubric, by_corpus=True).items():
            sides.setdefault(names[system], side._replace(name=names[system]))
    if len(sides) < 2:
        raise marker.error("a comparison needs at least two systems")
    first, second, *others = sides.values()
    if others:
        return ranking_blocks(Ranking([first, second, *others], rubric))
    return difference_blocks(Comparison.of(first, second, rubric.compared))


def _speed(path: Path) -> Results:
    try:
        return Results.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise InputError(
            f"neither a run's folder nor a benchmark's results ({describe(error)})", path
        ) from None
