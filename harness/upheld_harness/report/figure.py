"""Precision against recall for every system, on the held-out questions."""

import hashlib
import io
import json
from pathlib import Path
from typing import NamedTuple

from ..scoring.scores import curve, score
from .evidence import Evidence
from .tables import heldout_systems

FIGURE = Path("reports", "precision-recall.png")

# Colours that stay apart for colour-blind readers; ours are the two strong ones.
_STYLES = (("#555555", "X"), ("#56B4E9", "s"), ("#E69F00", "^"), ("#0072B2", "o"), ("#009E73", "D"))


class Series(NamedTuple):
    label: str
    chosen: tuple[float, float]
    """Recall and precision, as configured."""
    line: list[tuple[float, float]]


def plotted(evidence: Evidence) -> list[Series]:
    series = []
    for label, rows in heldout_systems(evidence).items():
        scores = score(rows)
        # A judge has no threshold to sweep.
        line = [] if rows[0]["system"] == "judge" else [(p.recall, p.precision) for p in curve(rows)]
        series.append(Series(label, (scores.recall.value or 0, scores.precision.value or 0), line))
    return series


def stamp(series: list[Series]) -> str:
    """Kept inside the image. Its bytes differ between matplotlib versions, so they cannot be compared."""
    return "data " + hashlib.sha256(json.dumps(series).encode()).hexdigest()


def draw(series: list[Series]) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(7.5, 4.6), dpi=130, layout="constrained")
    axes = figure.subplots()
    for (label, chosen, line), (colour, marker) in zip(series, _STYLES, strict=True):
        axes.plot([x for x, _ in line], [y for _, y in line], color=colour, linewidth=1.5)
        axes.plot(*chosen, marker, color=colour, markersize=9, markeredgecolor="white", label=label, zorder=3)
    axes.set(
        xlim=(0, 1.03), ylim=(0, 1.03), xlabel="Recall: covered questions vetoed", ylabel="Veto precision"
    )
    axes.set_title(
        "Held-out questions. A marker is the system as configured; a line sweeps its threshold.", size=10
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right", frameon=False, fontsize=9)
    image = io.BytesIO()
    figure.savefig(image, format="png", metadata={"Description": stamp(series), "Software": None})
    return image.getvalue()
