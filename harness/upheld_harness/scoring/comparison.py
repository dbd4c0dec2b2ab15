"""Two runs on the same cases: who is right more often, by how much, and which cases flipped."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import binomtest, bootstrap

from ..console import table
from ..errors import InputError
from ..runs import Row, Run, read_run
from .scores import has_outcome

_RESAMPLES = 2000
_FLIPS_SHOWN = 30


class Side(NamedTuple):
    run: Run
    systems: list[str]


class Difference(NamedTuple):
    measure: str
    a: float | None
    b: float | None
    interval: tuple[float, float] | None
    """95%, for B minus A, from resampling rulings rather than questions."""


def _right(row: Row) -> bool:
    return bool(has_outcome(row) and row["observed"] == row["expected"])


def _vetoed(row: Row) -> bool:
    return bool(row["suite"] == "match" and has_outcome(row) and row["observed"] is not None)


def _counts(row: Row) -> dict[str, tuple[bool, bool]]:
    """What a row adds to the numerator and the denominator of each measure."""
    counts = {"accuracy": (_right(row), True)}
    if row["suite"] == "match":
        covered = row["expected"] is not None
        counts["precision"] = (covered and _right(row), _vetoed(row))
        counts["recall"] = (covered and _right(row), covered)
        counts["false_veto_rate"] = (not covered and _vetoed(row), not covered)
    return counts


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    pairs: list[tuple[Row, Row]]
    unpaired: int
    """Cases of A that B lacks, excluded, or labels differently."""

    @cached_property
    def fixed(self) -> list[tuple[Row, Row]]:
        return [(a, b) for a, b in self.pairs if _right(b) and not _right(a)]

    @cached_property
    def broken(self) -> list[tuple[Row, Row]]:
        return [(a, b) for a, b in self.pairs if _right(a) and not _right(b)]

    @property
    def p_value(self) -> float:
        """McNemar's exact test: only the cases on which the two differ carry information."""
        flips = len(self.fixed) + len(self.broken)
        return float(binomtest(len(self.fixed), flips).pvalue) if flips else 1.0

    @property
    def regressions(self) -> list[str]:
        """The runs are deterministic, so any net loss is real, significant or not."""
        wrong_a, wrong_b = (
            sum(_vetoed(p[side]) and not _right(p[side]) for p in self.pairs) for side in (0, 1)
        )
        found = [f"wrong vetoes rose from {wrong_a} to {wrong_b}"] if wrong_b > wrong_a else []
        if len(self.broken) > len(self.fixed):
            found.append(f"{len(self.broken)} cases broke and {len(self.fixed)} were fixed")
        return found

    @cached_property
    def differences(self) -> list[Difference]:
        # Questions about one ruling tend to succeed or fail together, so they are resampled together.
        clusters: dict[object, list[tuple[Row, Row]]] = defaultdict(list)
        for a, b in self.pairs:
            nearest = min([*(a.get("candidates") or [])[:1], *(b.get("candidates") or [])[:1]], default=None)
            ruling = (a["expected"] or nearest) if a["suite"] == "match" else None
            clusters[a["corpus"], a.get("board"), ruling or a["case_id"]].append((a, b))
        return [_difference(measure, list(clusters.values())) for measure in _counts(self.pairs[0][0])]

    def as_json(self) -> dict[str, Any]:
        def case(a: Row, b: Row) -> Row:
            names = {name: a[name] for name in ("corpus", "case_id", "kind", "expected")}
            return {**names, "a": a["observed"], "b": b["observed"]}

        return {
            "a": self.a,
            "b": self.b,
            "cases": len(self.pairs),
            "unpaired": self.unpaired,
            "p_value": self.p_value,
            "differences": [difference._asdict() for difference in self.differences],
            "fixed": [case(*pair) for pair in self.fixed],
            "broken": [case(*pair) for pair in self.broken],
            "regressions": self.regressions,
        }

    def headline(self) -> str:
        def percent(value: float | None) -> str:
            return "–" if value is None else f"{value:.1%}"

        lines = [
            [
                measure.replace("_", " "),
                percent(a),
                percent(b),
                "–" if a is None or b is None else f"{100 * (b - a):+.1f}",
                f"{100 * interval[0]:+.1f} to {100 * interval[1]:+.1f}" if interval else "–",
            ]
            for measure, a, b, interval in self.differences
        ]
        headers = [
            "Measure",
            f"A: {self.a}",
            f"B: {self.b}",
            "B − A, points",
            "95% interval, clustered by ruling",
        ]
        test = (
            f"On {len(self.pairs)} paired cases, B fixed {len(self.fixed)} and broke {len(self.broken)}"
            f" (exact McNemar test, p = {self.p_value:.2g})."
        )
        left_out = f" {self.unpaired} cases of A could not be paired." if self.unpaired else ""
        return f"{table(headers, lines)}\n\n{test}{left_out}"

    def flips(self) -> str:
        def seen(row: Row) -> str:
            return str(row["observed"] or row.get("outcome")) if row["status"] == "ok" else row["status"]

        lines = [
            [change, a["case_id"], a["kind"] or "", a["expected"] or "no veto", seen(a), seen(b)]
            for change, pairs in (("broke", self.broken), ("fixed", self.fixed))
            for a, b in pairs[:_FLIPS_SHOWN]
        ]
        hidden = len(self.broken) + len(self.fixed) - len(lines)
        more = f"\n\n{hidden} more; --json lists them all." if hidden else ""
        return (
            table(["Change", "Case", "Kind", "Expected", "A", "B"], lines) + more
            if lines
            else "No case flipped."
        )


def _difference(measure: str, clusters: Sequence[Sequence[tuple[Row, Row]]]) -> Difference:
    totals = np.array(
        [np.sum([(*_counts(a)[measure], *_counts(b)[measure]) for a, b in each], 0) for each in clusters]
    )
    hits_a, total_a, hits_b, total_b = map(int, totals.sum(0))
    a, b = (hits_a / total_a if total_a else None), (hits_b / total_b if total_b else None)
    if a is None or b is None or len(clusters) < 2:
        return Difference(measure, a, b, None)

    def gap(drawn: Any, axis: int = -1) -> Any:
        hits_a, total_a, hits_b, total_b = np.moveaxis(totals[drawn.astype(int)].sum(-2), -1, 0)
        return hits_b / np.maximum(total_b, 1) - hits_a / np.maximum(total_a, 1)

    rng = np.random.default_rng(0)
    result = bootstrap(
        (np.arange(len(totals)),), gap, n_resamples=_RESAMPLES, batch=200, method="percentile", rng=rng
    )
    return Difference(
        measure, a, b, (float(result.confidence_interval.low), float(result.confidence_interval.high))
    )


def read_side(argument: str) -> Side:
    """`RUN`, or `RUN:SYSTEM` for one of its systems."""
    # The system may be `module:callable`, and the folder may hold a colon too.
    cuts = [len(argument), *(at for at, character in enumerate(argument) if character == ":")]
    cut = next((at for at in cuts if Path(argument[:at]).is_dir()), len(argument))
    run, system = read_run(Path(argument[:cut])), argument[cut + 1 :]
    if damage := run.damage():
        raise InputError(damage[0])
    systems = list(dict.fromkeys(row["system"] for row in run.rows))
    if system and system not in systems:
        raise InputError(f"has no system {system}; it has {', '.join(systems)}", run.folder)
    return Side(run, [system] if system else systems)


def compare_runs(a: Side, b: Side) -> list[Comparison]:
    """One comparison for each system that both have; or of the two, if each has only one."""
    if a.run.manifest.suite != b.run.manifest.suite:
        raise InputError(f"cannot compare a {a.run.manifest.suite} run with a {b.run.manifest.suite} run")
    systems = [(name, name) for name in a.systems if name in b.systems]
    if len(a.systems) == len(b.systems) == 1:
        systems = [(a.systems[0], b.systems[0])]
    if not systems:
        raise InputError("the runs share no system; name one on each side, as RUN:SYSTEM")
    return [_pair(a.run, system_a, b.run, system_b) for system_a, system_b in systems]


def _pair(a: Run, system_a: str, b: Run, system_b: str) -> Comparison:
    # A corpus is named after its file, which may have been renamed between the runs.
    by_name = len(a.manifest.corpora) > 1 or len(b.manifest.corpora) > 1

    def cases(run: Run, system: str) -> dict[object, Row]:
        rows = [row for row in run.rows if row["system"] == system and row.get("scored", True)]
        return {
            (by_name and row["corpus"], row.get("board"), row["case_id"], row["expected"]): row
            for row in rows
        }

    of_a, of_b = cases(a, system_a), cases(b, system_b)
    # An error in B counts against it, or a matcher that only crashes would pass the gate.
    pairs = [
        (row, of_b[key])
        for key, row in of_a.items()
        if row["status"] == "ok" and key in of_b and of_b[key]["status"] != "excluded"
    ]
    if not pairs:
        raise InputError(f"{a.folder} and {b.folder} share no labelled case")
    return Comparison(system_a, system_b, pairs, len(of_a) - len(pairs))
