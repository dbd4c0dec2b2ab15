"""Precision against recall for each system of a marker with `figure=FILE.png`."""

import hashlib
import io
import json
from itertools import cycle
from pathlib import Path

from ..scoring.thresholds import curves
from ..suites import entry_of
from .markers import Marker
from .project import Project
from .tables import chosen_runs, joined_marks

# Colours that stay apart for colour-blind readers.
_STYLES = (
    ("#555555", "X"),
    ("#56B4E9", "s"),
    ("#E69F00", "^"),
    ("#0072B2", "o"),
    ("#009E73", "D"),
    ("#CC79A7", "v"),
)
_STAMP = b"Description\0data "


class Figure:
    def __init__(self, project: Project, marker: Marker) -> None:
        self.name = marker.options["figure"]
        self.path: Path = marker.page.parent / self.name
        if self.path.suffix != ".png" or not self.path.resolve().is_relative_to(project.root.resolve()):
            raise marker.error("a figure is a .png file inside the project")
        if self.path.exists() and _STAMP not in self.path.read_bytes():
            raise marker.error(f"{self.path} would be overwritten, and `upheld report` did not draw it")
        runs = chosen_runs(project, marker)
        marks = joined_marks(runs, entry_of(runs[0].manifest.suite).scoring(runs[0]), marker)
        if "confidence" not in marks or marks["corpus"].nunique() > 1:
            raise marker.error("a figure shows match runs on one corpus; choose it with corpus=")
        self._corpus, self._curves = str(marks["corpus"].iloc[0]), curves(marks)

    @property
    def markdown(self) -> str:
        return f"![Veto precision against recall for each system]({self.name.replace(' ', '%20')})"

    @property
    def is_current(self) -> bool:
        return self.path.is_file() and self._digest().encode() in self.path.read_bytes()

    def _digest(self) -> str:
        """Kept inside the image. Its bytes differ between matplotlib versions, so they cannot be compared."""
        return hashlib.sha256(json.dumps([self._corpus, self._curves]).encode()).hexdigest()

    def draw(self) -> bytes:
        from matplotlib import figure, rc_context
        from matplotlib.ticker import PercentFormatter

        image = io.BytesIO()
        with rc_context({"text.parse_math": False}):
            drawing = figure.Figure(figsize=(7.5, 4.8), dpi=130, layout="constrained")
            axes = drawing.subplots()
            for (name, (recall, precision, line)), (colour, shape) in zip(
                self._curves.items(), cycle(_STYLES)
            ):
                axes.plot([x for x, _ in line], [y for _, y in line], color=colour, linewidth=1.5)
                chosen = ([recall.value or 0], [precision.value or 0]) if precision.total else ([], [])
                axes.plot(*chosen, shape, color=colour, ms=9, mec="white", label=f" {name}", zorder=3)
            axes.set(xlim=(0, 1.03), ylim=(0, 1.03), xlabel="Recall: repeats vetoed", ylabel="Veto precision")
            axes.set_title(f"{self._corpus}. Markers: as configured. Lines: other thresholds.", size=10)
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter(PercentFormatter(1))
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(alpha=0.25)
            drawing.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
            drawing.savefig(
                image, format="png", metadata={"Description": f"data {self._digest()}", "Software": None}
            )
        return image.getvalue()
