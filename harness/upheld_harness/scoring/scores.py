"""Figures derived from a run's rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from scipy.stats import binomtest

from ..runs import Row


class Rate(NamedTuple):
    hits: int
    total: int

    @property
    def value(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval."""
        if not self.total:
            return None
        low, high = binomtest(self.hits, self.total).proportion_ci(method="wilson")
        return float(low), float(high)

    def __str__(self) -> str:
        if not (interval := self.interval):
            return "–"
        return f"{self.value:.1%} ({self.hits}/{self.total}; {100 * interval[0]:.0f}–{100 * interval[1]:.0f})"

    def as_json(self) -> dict[str, object]:
        return {"value": self.value, "count": self.hits, "total": self.total, "interval": self.interval}


@dataclass(frozen=True)
class Scores:
    precision: Rate
    """Vetoes that named the right ruling, among all vetoes."""
    recall: Rate
    """Covered questions vetoed with the right ruling."""
    false_veto_rate: Rate
    """Uncovered questions that were vetoed."""
    top3_recall: Rate
    """Covered questions with the right ruling among the three best candidates."""

    def precision_at(self, repeats: float) -> float | None:
        """What precision would be if this share of all questions were covered."""
        covered, uncovered = self.recall.total, self.false_veto_rate.total
        if not (covered and uncovered and self.precision.total):
            return None
        of_covered = repeats * (self.precision.total - self.false_veto_rate.hits) / covered
        of_uncovered = (1 - repeats) * self.false_veto_rate.hits / uncovered
        return repeats * self.recall.hits / covered / (of_covered + of_uncovered)


class Point(NamedTuple):
    threshold: float
    recall: float
    precision: float


def has_outcome(row: Row) -> bool:
    """A system that broke gave no answer. A judge that gave none leaves the offline outcome, which counts:
    leaving those rows out would score only the questions that the offline stage vetoes."""
    return bool(row["status"] == "ok" or row["system"] == "judge")


def counted(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if has_outcome(row) and row["scored"]]


def score(rows: Iterable[Row]) -> Scores:
    rows = counted(rows)
    covered = [row for row in rows if row["expected"] is not None]
    right = sum(row["observed"] == row["expected"] for row in covered)
    vetoes = sum(row["observed"] is not None for row in rows)
    false = sum(row["observed"] is not None for row in rows if row["expected"] is None)
    return Scores(
        precision=Rate(right, vetoes),
        recall=Rate(right, len(covered)),
        false_veto_rate=Rate(false, len(rows) - len(covered)),
        top3_recall=Rate(sum(row["expected"] in row["candidates"][:3] for row in covered), len(covered)),
    )


def curve(rows: Iterable[Row]) -> list[Point]:
    """Precision and recall if every first candidate at or above each confidence vetoed."""
    rows = counted(rows)
    covered = sum(row["expected"] is not None for row in rows)
    rated = [row for row in rows if row["confidence"] is not None and row["candidates"] and covered]
    points, vetoes, right = [], 0, 0
    for threshold, tied in groupby(
        sorted(rated, key=lambda row: -row["confidence"]), lambda row: row["confidence"]
    ):
        for row in tied:
            vetoes += 1
            right += row["candidates"][0] == row["expected"]
        points.append(Point(threshold, right / covered, right / vetoes))
    return points


def best_threshold(rows: Sequence[Row]) -> float:
    """The threshold with the highest F0.5, which weighs precision above recall as a veto must."""
    points = [point for point in curve(rows) if point.recall]
    return max(points, key=lambda p: p.precision * p.recall / (0.25 * p.precision + p.recall)).threshold
