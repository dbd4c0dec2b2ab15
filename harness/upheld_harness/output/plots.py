"""Plots as SVG images. They go in `<img>`, where nothing that a label holds can run or load."""

import base64
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from upheld.text import one_line, printable

from ..scoring import Rate
from .parts import Plot

# These stay apart for colour-blind readers.
BLUE, AMBER, GREY, GREEN, RED = "#0072B2", "#E69F00", "#9AA3AD", "#009E73", "#D55E00"
_SYSTEMS = ((BLUE, "o"), (AMBER, "s"), (GREEN, "^"), ("#CC79A7", "D"), ("#555555", "X"))
_STYLE: Any = {
    "svg.fonttype": "none",  # The browser draws the text, in whatever script it is.
    "svg.hashsalt": "upheld",
    "text.parse_math": False,
    "text.usetex": False,
    "font.family": "sans-serif",
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "grid.alpha": 0.3,
}


def intervals(caption: str, systems: Mapping[str, Mapping[str, Rate]]) -> Plot:
    """Each system's rates, by their titles, with their intervals."""
    titles = list(next(iter(systems.values())))
    with _axes(max(3.6, 1 + 0.2 * len(titles) * len(systems))) as axes:
        for index, ((system, rates), (colour, marker)) in enumerate(zip(systems.items(), cycle(_SYSTEMS))):
            shift = (index - (len(systems) - 1) / 2) * 0.6 / len(systems)
            axes.plot([], [], marker, color=colour, label=_label(system))
            for line, rate in enumerate(rates.values()):
                if rate.value is not None and (interval := rate.interval):
                    axes.plot(interval, [line + shift] * 2, color=colour, linewidth=2, alpha=0.55)
                    axes.plot(rate.value, line + shift, marker, color=colour)
        axes.set_yticks(range(len(titles)), map(_label, titles))
        axes.set(xlim=(-0.02, 1.02), ylim=(len(titles) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="x")
        return _finish(caption, axes)


def curves(caption: str, systems: Mapping[str, tuple[Rate, Rate, Sequence[tuple[float, float]]]]) -> Plot:
    """Each system's recall and precision as configured, and as its threshold moves."""
    with _axes(3.6) as axes:
        for (system, (recall, precision, line)), (colour, marker) in zip(systems.items(), cycle(_SYSTEMS)):
            axes.plot([x for x, _ in line], [y for _, y in line], color=colour, linewidth=1.4)
            chosen = ([recall.value or 0], [precision.value or 0]) if precision.total else ([], [])
            axes.plot(*chosen, marker, color=colour, ms=8, mec="white", label=_label(system), zorder=3)
        axes.set(xlim=(0, 1.03), ylim=(0, 1.03), xlabel="Recall", ylabel="Veto precision")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1))
        axes.grid()
        return _finish(caption, axes)


def bars(
    caption: str, unit: str, names: Sequence[str], series: Mapping[str, tuple[str, Sequence[float]]]
) -> Plot:
    """One stacked bar for each name. A series is a colour, and a value for each bar."""
    with _axes(max(3.6, 0.8 + 0.2 * len(names))) as axes:
        ends = [0.0] * len(names)
        for title, (colour, values) in series.items():
            if any(values):
                axes.barh(range(len(names)), values, 0.65, ends, color=colour, label=_label(title))
                ends = [end + value for end, value in zip(ends, values, strict=True)]
        axes.set_yticks(range(len(names)), map(_label, names))
        axes.set(xlabel=unit, xlim=(0, 1.03 * max(ends) or 1), ylim=(len(names) - 0.4, -0.6))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.grid(axis="x")
        return _finish(caption, axes)


def _label(text: str) -> str:
    # matplotlib leaves a label out of the legend if it starts with an underscore, but not after a space.
    return " " + printable(one_line(text, 42))


@contextmanager
def _axes(height: float) -> Iterator[Axes]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield Figure(figsize=(6, height), layout="constrained").subplots()


def _finish(caption: str, axes: Axes) -> Plot:
    figure, image = axes.figure, io.BytesIO()
    assert isinstance(figure, Figure)
    if labels := axes.get_legend_handles_labels()[1]:
        across = 4 if max(map(len, labels)) < 20 else 2
        figure.legend(loc="outside upper center", ncols=across, frameon=False, handletextpad=0.3)
    figure.savefig(image, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    return Plot(caption, f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}")
