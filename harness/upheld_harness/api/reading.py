"""Figures from a run, as DataFrames. Wherever these take a run, they also take its folder."""

import os

import pandas as pd

from ..choosing import choose_point, rated_marks
from ..comparing import choose, ranked, read_choice
from ..errors import InputError
from ..runs import Run, read_run
from ..scoring import SLICE, rates_by, thresholds
from ..scoring.comparison import Ranking
from ..scoring.gates import missed_gates
from ..suites import entry_of

RunLike = Run | str | os.PathLike[str]


def _opened(run: RunLike) -> Run:
    return run if isinstance(run, Run) else read_run(os.fspath(run))


def summary(run: RunLike) -> str:
    """The tables that `upheld show` prints, as Markdown."""
    run = _opened(run)
    return entry_of(run.manifest.suite).summary(run)


def scores(run: RunLike, by: str | None = None) -> pd.DataFrame:
    """One row for each corpus, system and measure, and each value of the column `by`.

    `value` is `hits` over `total`, and `low` and `high` are its 95% Wilson interval.
    """
    run = _opened(run)
    rubric, keys = entry_of(run.manifest.suite).scoring(run), ["corpus", "system"]
    found = rates_by(rubric.marks(run, by), rubric.titles, [*keys, SLICE] if by else keys)
    lines = [
        (*key, measure, rate.value, *rate, *(rate.interval or (None, None)))
        for key, own in found.items()
        for measure, rate in own.items()
    ]
    figures = ["measure", "value", "hits", "total", "low", "high"]
    sliced = [f"by_{by}" if by in (*keys, *figures) else by] if by else []
    frame = pd.DataFrame(lines, columns=[*keys, *sliced, *figures])
    return frame.astype({"value": float, "low": float, "high": float})


def require(run: RunLike, *, system: str | None = None, confident: bool = False, **bounds: float) -> None:
    """Raise AssertionError unless every bound holds, as in `require(run, min_precision=0.95)`.

    A bound is `min_` or `max_` and a measure. Without `system`, it holds for all but the baselines.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    run = _opened(run)
    rubric = entry_of(run.manifest.suite).scoring(run)
    systems = [system] if system else []
    if missed := missed_gates(rubric.marks(run), rubric, bounds, systems=systems, confident=confident):
        raise AssertionError("\n".join(missed))


def compare(*runs: RunLike) -> Ranking:
    """Every system of these runs, on the cases that they share. The result has `frame` and `tests`."""
    if not runs:
        raise InputError("no run was given")
    return ranked([choose(run) if isinstance(run, Run) else read_choice(os.fspath(run)) for run in runs])


def sweep(run: RunLike, system: str | None = None) -> pd.DataFrame:
    """Precision, recall and false vetoes if the first candidate vetoed from each confidence upwards."""
    return thresholds.sweep(rated_marks(_opened(run), system))


def calibration(run: RunLike, system: str | None = None) -> pd.DataFrame:
    """By bands of confidence, the questions and how many have the right ruling as their first candidate."""
    return thresholds.calibration(rated_marks(_opened(run), system))


def choose_threshold(
    run: RunLike,
    system: str | None = None,
    *,
    cost: float | None = None,
    repeats: float | None = None,
    max_error: float | None = None,
) -> pd.Series | None:
    """One row of `sweep`, or None if it is best, or only safe, never to veto.

    Give the `cost` of a wrong veto, in repeats answered, and the share of real questions that are `repeats`.
    Or give `max_error`, for the most recall at which no more of the vetoes are wrong, with 95% confidence.
    """
    if not (choice := choose_point(sweep(run, system), cost, repeats, max_error)):
        raise InputError("give `cost` or `max_error`")
    return choice.point
