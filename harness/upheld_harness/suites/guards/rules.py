"""A score for each rule, for a corpus whose cases have a `rule_id`.

A rule is right if all its calls are. It is wrong if it was reported as enforced and one of them is not. The
rest are honest reminders.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from ...output import Block, Table
from ...runs import Run
from ...runs.rows import RIGHT
from ...scoring import Rate, rates_by
from ...scoring.rates import mark

_TITLES = {
    "right": "Right, of those that a guard can express",
    "reminder": "Left as a reminder",
    "wrong": "Wrong, of all rules",
}
_LABELS = {"upheld": "Upheld, no model", "model": "Upheld with a model"}


def rule_rates(run: Run) -> Mapping[tuple[Any, ...], Mapping[str, Rate]]:
    """By corpus and system. A rule with a broken or unlabelled case is left out."""
    if not {"rule_id", "enforced"} <= set(run.columns):
        return {}
    cases = run.select("rule_id", "enforced", "expressible" if "expressible" in run.columns else "enforced")
    marked = cases[["corpus", "system", "rule_id"]].assign(
        is_scored=cases[RIGHT].notna() & cases["enforced"].notna(),
        is_right=cases[RIGHT].isin([True]),
        is_enforced=cases["enforced"].isin([True]),
        is_expressible=~cases["expressible"].isin([False]) if "expressible" in cases else True,
    )
    rules = marked.groupby(["corpus", "system", "rule_id"], sort=False, observed=True).all().reset_index()
    rules = rules[rules["is_scored"]]
    right, enforced, expressible = rules["is_right"], rules["is_enforced"], rules["is_expressible"]
    marks = rules.assign(
        right=mark(right, expressible),
        reminder=mark(~right & ~enforced, expressible),
        wrong=mark(~right & enforced, pd.Series(True, rules.index)),
    )
    return rates_by(marks, _TITLES, ["corpus", "system"]) if len(marks) else {}


def rule_blocks(run: Run) -> Iterator[Block]:
    found = rule_rates(run)
    model = run.manifest.settings.get("model")
    labels = _LABELS | ({"model": f"Upheld with {model}"} if model else {})
    if found:
        rows = [[corpus, labels[system], *rates.values()] for (corpus, system), rates in found.items()]
        yield Table(["Rules", "System", *_TITLES.values()], rows)
        yield "A rule is right if every one of its calls is, and wrong if it is enforced and one is not."
