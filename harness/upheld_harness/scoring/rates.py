"""Rates with their intervals."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas as pd


class Rate(NamedTuple):
    hits: int
    total: int

    @property
    def value(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval."""
        return _wilson(self.hits, self.total) if self.total else None

    def __str__(self) -> str:
        if not (interval := self.interval):
            return "–"
        return f"{self.value:.1%} ({self.hits}/{self.total}; {100 * interval[0]:.0f}–{100 * interval[1]:.0f})"

    def as_json(self) -> dict[str, object]:
        return {"value": self.value, "count": self.hits, "total": self.total, "interval": self.interval}


@lru_cache(maxsize=100_000)
def _wilson(hits: int, total: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    # The interval does not depend on `p`. Testing the observed rate spares scipy its search for a p-value.
    low, high = binomtest(hits, total, p=hits / total).proportion_ci(method="wilson")
    return float(low), float(high)


def mark(hit: "pd.Series[bool]", among: "pd.Series[bool]") -> "pd.Series[float]":
    """One measure's column of marks."""
    return hit.astype("float32").where(among)


def rates(marks: "pd.DataFrame", measures: Iterable[str]) -> dict[str, Rate]:
    return {name: Rate(int((marks[name] == 1).sum()), int(marks[name].count())) for name in measures}


def rates_by(
    marks: "pd.DataFrame", measures: Iterable[str], keys: Sequence[str]
) -> dict[tuple[Any, ...], dict[str, Rate]]:
    """The rates of each group, in the order in which the groups first appear."""
    names = list(measures)
    groups = marks.groupby(list(keys), sort=False, observed=True)[names]
    hits, totals = groups.sum(), groups.count()
    return {
        key: {name: Rate(int(hit), int(total)) for name, hit, total in zip(names, *counts, strict=True)}
        for key, *counts in zip(
            hits.index.to_frame().itertuples(index=False, name=None),
            hits.to_numpy(),
            totals.to_numpy(),
            strict=True,
        )
    }
