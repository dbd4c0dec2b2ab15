"""Systems on the same cases, as tables."""

from string import ascii_lowercase

from ..scoring.comparison import SIGNIFICANCE, Comparison, Ranking
from .parts import Block, Cell, Table, percent

_FLIPS_SHOWN = 30


def difference_blocks(pair: Comparison) -> list[Block]:
    lines = [
        [
            measure.replace("_", " "),
            percent(a),
            percent(b),
            "–" if a is None or b is None else f"{100 * (b - a):+.1f}",
            f"{100 * interval[0]:+.1f} to {100 * interval[1]:+.1f}" if interval else "–",
        ]
        for measure, a, b, interval in pair.differences
        if (a, b) != (None, None)
    ]
    interval = "95% interval" + (", clustered by ruling" if "first" in pair.a.marks else "")
    headers = ["Measure", f"A: {pair.a.name}", f"B: {pair.b.name}", "B − A, points", interval]
    test = (
        f"On {len(pair.a.marks)} paired cases, B fixed {pair.fixed} and broke {pair.broken}"
        f" (exact McNemar test, p = {pair.p_value:.2g})."
    )
    left_out = f" {pair.unpaired} cases of A could not be paired." if pair.unpaired else ""
    return [Table(headers, lines), test + left_out]


def flip_blocks(pair: Comparison) -> list[Block]:
    if pair.flips.empty:
        return ["No case flipped."]
    shown = pair.flips.sort_values("change", kind="stable").groupby("change").head(_FLIPS_SHOWN)
    cells = shown.fillna({"expected": "no veto"})[["change", "case_id", "kind", "expected", "a_did", "b_did"]]
    table = Table(["Change", "Case", "Kind", "Expected", "A", "B"], cells.fillna("").to_numpy().tolist())
    hidden = len(pair.flips) - len(shown)
    return [table, *([f"{hidden} more; --json lists them all."] if hidden else [])]


def ranking_blocks(ranking: Ranking) -> list[Block]:
    marks = (
        ascii_lowercase if len(ranking.sides) <= len(ascii_lowercase) else range(1, len(ranking.sides) + 1)
    )
    letters = {side.name: str(letter) for side, letter in zip(ranking.sides, marks, strict=False)}
    shown = [
        name for name in ranking.rubric.compared if any(own[name].total for own in ranking.rates.values())
    ]
    lines: list[list[Cell]] = [
        [
            letters[system],
            system,
            *(own[name] for name in shown),
            " ".join(letters[other] for other in ranking.better_than[system]) or "–",
        ]
        for system, own in ranking.rates.items()
    ]
    pairs = f"{len(ranking.pairs)} pairs" if len(ranking.pairs) > 1 else "one pair"
    headers = ["", "System", *(ranking.rubric.titles[name] for name in shown), "Right more often than"]
    return [
        Table(headers, lines),
        f"On the {ranking.cases:,} cases that every system has. The last column is by McNemar's exact test at"
        f" {SIGNIFICANCE:.0%}, with Holm's correction for {pairs}.",
    ]
