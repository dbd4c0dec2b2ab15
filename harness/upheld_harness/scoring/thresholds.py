"""What a matcher would do if it vetoed with its first candidate from some confidence upwards."""

import math

import pandas as pd

from ..runs.rows import RIGHT, is_judge
from .rates import Rate, rates

CONFIDENCE = 0.95
_BINS = 10
_POINTS_DRAWN = 1000


def sweep(marks: pd.DataFrame) -> pd.DataFrame:
    """One row for each confidence that one system gave, from the highest down."""
    scored, rated = marks[marks[RIGHT].notna()], _rated(marks)
    covered = int(scored["expected"].notna().sum())
    counts = (
        rated.assign(vetoes=1, false=rated["expected"].isna())
        .groupby("confidence")[["vetoes", "right", "false"]]
        .sum()
        .sort_index(ascending=False)
        .cumsum()
    )
    points = counts.rename_axis("threshold").reset_index().assign(covered=covered)
    return points.assign(
        uncovered=len(scored) - covered,
        precision=points["right"] / points["vetoes"],
        recall=points["right"] / covered,
        false_veto_rate=points["false"] / (len(scored) - covered),
    )


def curves(marks: pd.DataFrame) -> dict[str, tuple[Rate, Rate, list[tuple[float, float]]]]:
    """By each system's `name`: its recall and precision as configured, and as its threshold moves."""
    found = {}
    for name, own in marks.groupby("name", sort=False):
        # A judge has no threshold to sweep.
        points = sweep(own[:0] if is_judge(own["system"].iloc[0]) else own).dropna(subset="recall")
        points = points.iloc[:: 1 + len(points) // _POINTS_DRAWN]
        recall, precision = rates(own, ["recall", "precision"]).values()
        found[str(name)] = (recall, precision, list(zip(points["recall"], points["precision"], strict=True)))
    return found


def _rated(marks: pd.DataFrame) -> pd.DataFrame:
    rated = marks[marks[RIGHT].notna() & marks["confidence"].notna() & (marks["first"] != "")]
    return rated[["confidence", "expected"]].assign(right=rated["first"] == rated["expected"].fillna(""))


def best_f_score(points: pd.DataFrame, beta: float = 0.5) -> pd.Series:
    """The default weighs precision above recall, as a veto must."""
    precision, recall = points["precision"], points["recall"]
    return points.iloc[int((precision * recall / (beta**2 * precision + recall)).fillna(0).argmax())]


def costs(points: pd.DataFrame, wrong_veto: float, repeats: float) -> "pd.Series[float]":
    """The expected cost of one question, where a repeat that reaches the person costs 1.

    `repeats` is the share of real questions that a ruling settles. Never vetoing costs just that.
    """
    wrong_ruling = (points["vetoes"] - points["right"] - points["false"]) / points["covered"]
    missed = 1 - points["recall"] - wrong_ruling
    of_others = (1 - repeats) * points["false_veto_rate"] * wrong_veto
    return repeats * (missed + wrong_ruling * wrong_veto) + of_others


def cheapest(points: pd.DataFrame, wrong_veto: float, repeats: float) -> pd.Series | None:
    """None if never vetoing is cheaper than any threshold."""
    priced = points.assign(cost=costs(points, wrong_veto, repeats))
    return priced.iloc[int(priced["cost"].argmin())] if priced["cost"].min() < repeats else None


def most_recall(points: pd.DataFrame, max_error: float) -> pd.Series | None:
    """The point with the most recall whose share of wrong vetoes is below `max_error`, with 95% confidence.

    Taking the best of many thresholds that each pass their own test would promise too much. So they are
    tested in a fixed order, downwards until one fails, from a few starting points that share the 5%.
    """
    from scipy.stats import beta

    if points.empty:
        return None
    most = int(points["vetoes"].max())
    starts = 1 + int(math.log(max(most / vetoes_needed(max_error), 1), 3))
    risk = (1 - CONFIDENCE) / starts
    # The one-sided Clopper-Pearson bound. It is NaN where every veto is wrong, which fails as it should.
    bounded = points.assign(
        error_bound=beta.ppf(1 - risk, points["vetoes"] - points["right"] + 1, points["right"])
    )
    passed = []
    for start in range(starts):
        tested = bounded[bounded["vetoes"] >= vetoes_needed(max_error, risk) * 3**start]
        passed.append(tested[(tested["error_bound"] <= max_error).cummin()])
    safe = pd.concat(passed).sort_values("threshold", ascending=False)
    return None if safe.empty else safe.iloc[int(safe["right"].argmax())]


def vetoes_needed(max_error: float, risk: float = 1 - CONFIDENCE) -> int:
    """How many vetoes, none of them wrong, show that the error is below this bound."""
    return math.ceil(math.log(risk) / math.log(1 - max_error))


def calibration(marks: pd.DataFrame) -> pd.DataFrame:
    """How often the first candidate is right, by bands of confidence that hold about as many questions."""
    rated = _rated(marks)
    bands = rated.groupby((rated["confidence"].rank() - 1) * _BINS // max(len(rated), 1))
    return bands.agg(
        low=("confidence", "min"),
        high=("confidence", "max"),
        confidence=("confidence", "mean"),
        right=("right", "sum"),
        questions=("right", "size"),
    ).reset_index(drop=True)


def calibration_error(bands: pd.DataFrame) -> float | None:
    """The mean gap between confidence and the share that is right. None if confidence is no probability."""
    if bands.empty or bands["low"].min() < 0 or bands["high"].max() > 1:
        return None
    gaps = (bands["confidence"] * bands["questions"] - bands["right"]).abs()
    return float(gaps.sum() / bands["questions"].sum())
