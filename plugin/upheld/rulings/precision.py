"""How often the veto was right on a person's own boards, by their own verdicts."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from .trail import Stopped

_Z = 1.96


class Precision(NamedTuple):
    confirmed: int
    overturned: int
    reviewed: int
    unreviewed: int
    rate: float | None
    """None until one has been reviewed, as are the ends of its 95% Wilson interval."""
    low: float | None
    high: float | None


def precision(stopped: Iterable[Stopped]) -> Precision:
    verdicts = Counter(each.label.verdict if each.label else None for each in stopped)
    right, wrong = verdicts["confirmed"], verdicts["overturned"]
    if not (count := right + wrong):
        return Precision(0, 0, 0, verdicts[None], None, None, None)
    centre = (right + _Z**2 / 2) / (count + _Z**2)
    margin = _Z * math.sqrt(right * wrong / count + _Z**2 / 4) / (count + _Z**2)
    low, high = max(centre - margin, 0.0), min(centre + margin, 1.0)
    return Precision(
        right, wrong, count, verdicts[None], round(right / count, 4), round(low, 4), round(high, 4)
    )
