"""From a stored match run to one system's thresholds."""

import pandas as pd

from .errors import InputError
from .output.thresholds import Choice
from .runs import Run, is_judge
from .scoring.thresholds import cheapest, most_recall
from .suites.match.tables import RARE_REPEATS, RUBRIC


def rated_marks(run: Run, system: str | None) -> pd.DataFrame:
    """The marks of the named system, or else of the only one that has a threshold and is no baseline."""
    if run.manifest.suite != "match":
        raise InputError(f"a {run.manifest.suite} run has no threshold; give a match run", run.folder)
    marks = RUBRIC.marks(run)
    rated = marks[marks["confidence"].notna() & marks["accuracy"].notna() & (marks["first"] != "")]
    systems = [name for name in rated["system"].unique() if not is_judge(name)]
    chosen = [system] if system else [name for name in systems if name not in RUBRIC.baselines] or systems
    if len(chosen) > 1:
        raise InputError(f"name one of its systems: {', '.join(chosen)}", run.folder)
    if not chosen or chosen[0] not in systems:
        cause = (
            f"has no labelled question for which {system or 'a system'} gave a candidate and a `confidence`"
        )
        raise InputError(cause + (". A judge has no threshold" if is_judge(system or "") else ""), run.folder)
    return marks[marks["system"] == chosen[0]]


def choose_point(
    points: pd.DataFrame, cost: float | None, repeats: float | None, max_error: float | None
) -> Choice | None:
    """By a cost, or by a bound on the error. None if neither is given."""
    if max_error is not None:
        if cost is not None or repeats is not None:
            raise InputError(
                "choose by a cost and a share of repeats, or by a bound on the error, not by both"
            )
        if not 0 < max_error < 1:
            raise InputError("the bound on the error is a share between 0 and 1, such as 0.05")
        return Choice(most_recall(points, max_error), max_error=max_error)
    if cost is None:
        if repeats is not None:
            raise InputError("the share of repeats goes with the cost of a wrong veto")
        return None
    repeats = RARE_REPEATS if repeats is None else repeats
    if not (0 <= cost < float("inf") and 0 < repeats <= 1):
        raise InputError("the cost cannot be negative, and the share of repeats lies between 0 and 1")
    if not points[["covered", "uncovered"]].to_numpy().all():
        raise InputError(
            "choosing by cost needs both questions that a ruling settles and ones that none does"
        )
    return Choice(cheapest(points, cost, repeats), cost, repeats)
