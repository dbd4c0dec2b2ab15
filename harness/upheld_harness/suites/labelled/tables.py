"""A labelled run as tables for people, and as JSON."""

from collections.abc import Mapping
from itertools import chain, compress
from math import nan
from typing import Any

import pandas as pd

from ...output.scores import results_json
from ...runs import Run
from ...runs.rows import RIGHT
from ...scoring import Rubric
from ..scored import scored_summary
from .run import load_suite
from .suite import Measure, Suite

ACCURACY = Measure("Right", lambda row: bool(row["observed"] == row["expected"]), lambda row: True)


def rubric_of(suite: Suite[Any], labels: Mapping[str, str] | None = None) -> Rubric:
    measures = {"accuracy": ACCURACY, **suite.measures}

    def mark(run: Run) -> pd.DataFrame:
        frame = run.select("scored")
        rows = compress(chain.from_iterable(run.batches()), frame[RIGHT].notna())
        marks = [[each.counts(row) if each.among(row) else nan for each in measures.values()] for row in rows]
        return frame.join(pd.DataFrame(marks, frame.index[frame[RIGHT].notna()], list(measures), "float32"))

    titles, names = {name: each.title for name, each in measures.items()}, list(measures)
    return Rubric(titles, mark, [names], sliced=["accuracy"], compared=names, labels=labels or {})


def summary(run: Run, *, by_kind: bool = True, by: str | None = None) -> str:
    return scored_summary(run, rubric_of(load_suite(run.manifest.suite)), by, by_kind)


def summary_json(run: Run, *, by: str | None = None) -> dict[str, Any]:
    return {
        "run": str(run.folder),
        "results": results_json(run, rubric_of(load_suite(run.manifest.suite)), by),
    }
