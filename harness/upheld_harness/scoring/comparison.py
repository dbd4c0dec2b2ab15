"""Systems on the same cases: who is right more often, by how much, and which cases flipped."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError
from ..runs import Run
from ..runs.rows import RIGHT
from .rates import Rate, rates
from .rubric import Rubric

SIGNIFICANCE = 0.05
_RESAMPLES = 2000


class Side(NamedTuple):
    """One system's labelled cases."""

    name: str
    marks: pd.DataFrame
    """Indexed by what identifies a case, its label included."""


class Difference(NamedTuple):
    measure: str
    a: float | None
    b: float | None
    interval: tuple[float, float] | None
    """95%, for B minus A, from resampling rulings rather than questions."""


def sides_of(run: Run, rubric: Rubric, *, by_corpus: bool) -> dict[str, Side]:
    """By system. A corpus is named after its file, which may have been renamed between two runs."""
    told = [name for name in ("case_id", "kind", "board", "outcome") if name in run.columns]
    marks = rubric.marks(run)
    marks[told] = run.select(*told)[told]
    if "scored" in marks:
        marks = marks[marks["scored"] & (marks["status"] != "excluded")]
    # A row that broke counts as wrong, or a matcher that only crashes would pass the gate.
    broke = marks[RIGHT].isna()
    marks = marks.assign(accuracy=marks["accuracy"].fillna(0))
    if "first" in marks:
        marks.loc[broke & marks["expected"].notna(), "recall"] = 0
    names = [*(["corpus"] if by_corpus else []), *(["board"] if "first" in marks else []), "case_id"]
    marks.index = pd.MultiIndex.from_arrays(
        [marks[name].fillna("").rename(None) for name in (*names, "expected")]
    )
    return {str(name): Side(str(name), own) for name, own in marks.groupby("system", sort=False)}


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    """Both hold the same cases, in the same order."""
    measures: Sequence[str]
    unpaired: int = 0
    """Cases of A that B lacks, excluded, or labels differently."""

    @classmethod
    def of(cls, a: Side, b: Side, measures: Sequence[str]) -> "Comparison":
        """Where A broke, there is nothing to compare B with."""
        paired = _on_shared_cases([Side(a.name, a.marks[a.marks[RIGHT].notna()]), b])
        return cls(paired[0], paired[1], measures, len(a.marks) - len(paired[0].marks))

    @cached_property
    def flips(self) -> pd.DataFrame:
        """The cases on which just one is right. `change` is `fixed` if that is B, and otherwise `broke`."""
        flipped = self.a.marks["accuracy"] != self.b.marks["accuracy"]
        a, b = self.a.marks[flipped], self.b.marks[flipped]
        return (
            a[["corpus", "case_id", "kind", "expected"]]
            .assign(a=a["observed"], b=b["observed"], a_did=_what_it_did(a), b_did=_what_it_did(b))
            .assign(change=np.where(b["accuracy"] == 1, "fixed", "broke"))
            .reset_index(drop=True)
        )

    @property
    def fixed(self) -> int:
        return int((self.a.marks["accuracy"].to_numpy() < self.b.marks["accuracy"].to_numpy()).sum())

    @property
    def broken(self) -> int:
        return int((self.a.marks["accuracy"].to_numpy() > self.b.marks["accuracy"].to_numpy()).sum())

    @property
    def p_value(self) -> float:
        """McNemar's exact test: only the cases on which the two differ carry information."""
        from scipy.stats import binomtest

        flips = self.fixed + self.broken
        return float(binomtest(self.fixed, flips).pvalue) if flips else 1.0

    @property
    def regressions(self) -> list[str]:
        """The runs are deterministic, so any net loss is real, significant or not."""
        found = []
        if "first" in self.a.marks:
            wrong_a, wrong_b = (int((side.marks["precision"] == 0).sum()) for side in (self.a, self.b))
            found += [f"wrong vetoes rose from {wrong_a} to {wrong_b}"] if wrong_b > wrong_a else []
        if self.broken > self.fixed:
            found.append(f"{self.broken} cases broke and {self.fixed} were fixed")
        return found

    @cached_property
    def differences(self) -> list[Difference]:
        clusters = self._clusters()
        return [self._difference(measure, clusters) for measure in self.measures]

    def _clusters(self) -> Any:
        """Questions about one ruling tend to succeed or fail together, so they are resampled together."""
        a, b = (side.marks.reset_index(drop=True) for side in (self.a, self.b))
        if "first" not in a:
            return np.arange(len(a))
        # The earlier of the two in the alphabet, so that swapping A and B changes nothing.
        nearest = a["first"].where(
            (a["first"] != "") & ((a["first"] < b["first"]) | (b["first"] == "")), b["first"]
        )
        ruling = a["expected"].fillna(nearest.where(nearest != "", a["case_id"]))
        return a.groupby([a["corpus"], a["board"], ruling], sort=False).ngroup().to_numpy()

    def _difference(self, measure: str, clusters: Any) -> Difference:
        both = pd.DataFrame({"a": self.a.marks[measure].to_numpy(), "b": self.b.marks[measure].to_numpy()})
        a, b = (rate.value for rate in rates(both, "ab").values())
        totals = both.groupby(clusters).agg(["sum", "count"])
        if a is None or b is None or len(totals) < 2:
            return Difference(measure, a, b, None)
        # Most clusters have the same few totals, so drawing how many of each is far quicker than which.
        kinds = totals.value_counts(sort=False).sort_index()
        drawn = np.random.default_rng(0).multinomial(len(totals), kinds / len(totals), _RESAMPLES)
        hits_a, total_a, hits_b, total_b = (drawn @ kinds.index.to_frame().to_numpy(dtype=float)).T
        low, high = np.percentile(hits_b / total_b.clip(1) - hits_a / total_a.clip(1), [2.5, 97.5])
        return Difference(measure, a, b, (float(low), float(high)))

    def as_json(self) -> dict[str, Any]:
        def cases(change: str) -> list[Any]:
            own = self.flips[self.flips["change"] == change].drop(columns=["change", "a_did", "b_did"])
            return own.astype(object).where(own.notna(), None).to_dict("records")

        return {
            "a": self.a.name,
            "b": self.b.name,
            "cases": len(self.a.marks),
            "unpaired": self.unpaired,
            "p_value": self.p_value,
            "differences": [difference._asdict() for difference in self.differences],
            "fixed": cases("fixed"),
            "broken": cases("broke"),
            "regressions": self.regressions,
        }


def _what_it_did(marks: pd.DataFrame) -> pd.Series:
    did = marks["observed"].fillna(marks["outcome"]) if "outcome" in marks else marks["observed"]
    return did.where(marks["status"] == "ok", marks["status"])


def _on_shared_cases(sides: Sequence[Side]) -> list[Side]:
    shared = sides[0].marks.index
    for side in sides[1:]:
        shared = shared[shared.isin(side.marks.index)]
    if shared.empty:
        raise InputError("the runs share no labelled case with the same id and label")
    return [Side(side.name, side.marks.reindex(shared)) for side in sides]


class Ranking:
    """Any number of systems on the cases that they all have. Every pair is tested, with Holm's correction."""

    def __init__(self, sides: Sequence[Side], rubric: Rubric) -> None:
        self.rubric = rubric
        self.sides = _on_shared_cases(sides)
        self.cases = len(self.sides[0].marks)
        self.pairs = [Comparison(a, b, rubric.compared) for a, b in combinations(self.sides, 2)]
        self.corrected = holm([pair.p_value for pair in self.pairs])
        """The p-value of each of `pairs`."""

    @cached_property
    def rates(self) -> dict[str, dict[str, Rate]]:
        return {side.name: rates(side.marks, self.rubric.compared) for side in self.sides}

    @cached_property
    def better_than(self) -> dict[str, list[str]]:
        """For each system, those that are right significantly less often."""
        beaten: dict[str, list[str]] = {side.name: [] for side in self.sides}
        for pair, p_value in zip(self.pairs, self.corrected, strict=True):
            if p_value < SIGNIFICANCE:
                winner, loser = (pair.b, pair.a) if pair.fixed > pair.broken else (pair.a, pair.b)
                beaten[winner.name].append(loser.name)
        return beaten

    @property
    def frame(self) -> pd.DataFrame:
        """One row for each system."""
        values = {name: {m: rate.value for m, rate in own.items()} for name, own in self.rates.items()}
        frame = pd.DataFrame.from_dict(values, orient="index", dtype=float).rename_axis("system")
        return frame.assign(better_than=pd.Series(self.better_than))

    @property
    def tests(self) -> pd.DataFrame:
        """One row for each pair of systems."""
        lines = [(each.a.name, each.b.name, each.fixed, each.broken, each.p_value) for each in self.pairs]
        tests = pd.DataFrame(lines, columns=["a", "b", "fixed", "broken", "p_value"])
        return tests.assign(corrected_p_value=self.corrected)

    def __repr__(self) -> str:
        return repr(self.frame)

    def as_json(self) -> dict[str, Any]:
        systems = [
            {"system": name, **{m: rate.as_json() for m, rate in own.items()}}
            | {"better_than": self.better_than[name]}
            for name, own in self.rates.items()
        ]
        return {"cases": self.cases, "systems": systems, "tests": self.tests.to_dict("records")}


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that, of all these tests together, any passes by chance at most as often as one would."""
    order = np.argsort(p_values, kind="stable")
    stepped = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(float(each), 1.0) for each in stepped[np.argsort(order)]]
