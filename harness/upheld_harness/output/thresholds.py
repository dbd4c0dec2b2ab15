"""One system's thresholds, the choice among them, and its calibration."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..scoring import Rate
from ..scoring.thresholds import calibration_error, vetoes_needed
from .parts import Block, Table, percent

_LINES = 12
_HEADERS = ("Veto from", "Veto precision", "Recall", "False vetoes")


@dataclass(frozen=True)
class Choice:
    """What was asked for, and the point of the sweep that gives it."""

    point: pd.Series | None
    cost: float | None = None
    repeats: float | None = None
    max_error: float | None = None


def threshold_blocks(points: pd.DataFrame, bands: pd.DataFrame, choice: Choice | None) -> Iterator[Block]:
    spread = points.iloc[np.unique(np.linspace(0, len(points) - 1, _LINES).round().astype(int))]
    yield "If the first candidate vetoed from each confidence upwards:"
    yield Table(_HEADERS, [_line(point) for _, point in spread.iterrows()])
    yield "Calibration: how often the first candidate is the right ruling."
    lines: list[list[str | Rate]] = [
        [f"{low:g} to {high:g}", f"{mean:.2f}", Rate(int(right), int(questions))]
        for low, high, mean, right, questions in bands.itertuples(index=False, name=None)
    ]
    yield Table(["Confidence", "Mean", "Right"], lines)
    if (error := calibration_error(bands)) is not None:
        yield f"Read as a probability, the confidence is off by {100 * error:.1f} points on average."
    if choice:
        yield from _chosen(choice)


def _line(point: pd.Series) -> list[str | Rate]:
    right, false = int(point["right"]), int(point["false"])
    rates = ((right, "vetoes"), (right, "covered"), (false, "uncovered"))
    return [f"{point['threshold']:g}", *(Rate(hits, int(point[total])) for hits, total in rates)]


def _chosen(choice: Choice) -> Iterator[Block]:
    point = choice.point
    if choice.max_error is not None:
        goal = f"at most {100 * choice.max_error:g}% of vetoes are wrong, with 95% confidence"
        if point is None:
            needed = vetoes_needed(choice.max_error)
            yield f"No threshold shows that {goal}. That takes at least {needed:,} vetoes with none wrong."
            return
        yield f"The most recall at which {goal} (the bound is {percent(point['error_bound'])}):"
    else:
        share = percent(choice.repeats, 0)
        terms = f"a wrong veto costs as much as {choice.cost:g} repeats and {share} of questions are repeats"
        if point is None:
            yield f"If {terms}, never vetoing is cheaper than any threshold."
            return
        yield f"This is the cheapest threshold, if {terms}."
        yield f"It costs {point['cost']:.3g} a question, against {choice.repeats:g} with no veto."
    yield Table(_HEADERS, [_line(point)])


def thresholds_json(points: pd.DataFrame, bands: pd.DataFrame, choice: Choice | None) -> dict[str, Any]:
    def plain(frame: pd.DataFrame) -> Any:
        return json.loads(frame.to_json(orient="records", double_precision=15))

    point = choice.point if choice else None
    return {
        "points": plain(points),
        "calibration": plain(bands),
        "calibration_error": calibration_error(bands),
        "chosen": None if point is None else plain(point.to_frame().T)[0],
    }
