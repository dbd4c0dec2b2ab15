"""What a suite measures, and how a run becomes marks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..runs import Run
from ..runs.rows import NO_VALUE, RIGHT
from .rates import Rate

if TYPE_CHECKING:
    import pandas as pd

SLICE = "slice"
"""The column of marks that holds, as text, the column that the user slices by."""


@dataclass(frozen=True)
class Rubric:
    titles: Mapping[str, str]
    """Each measure's heading, by its name in marks and JSON. `accuracy` is always one of them."""
    mark: Callable[[Run], "pd.DataFrame"]
    """The run's `select()`, in its order, with a column for each measure."""
    tables: Sequence[Sequence[str]]
    """The measures that are shown together. The first table holds the headlines."""
    sliced: Sequence[str]
    """The measures that are shown for each slice."""
    compared: Sequence[str]
    """The measures on which systems are compared."""
    baselines: Sequence[str] = ("baseline",)
    """The systems that are there for comparison, which gates leave alone."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What a README calls each system."""
    derived: Mapping[str, Callable[[Mapping[str, Rate]], float | None]] = field(default_factory=dict)
    """Shares that follow from the rates, by their headings. They end the first table."""
    noun: str = "cases"

    def marks(self, run: Run, by: str | None = None) -> "pd.DataFrame":
        marks = self.mark(run)
        return marks.assign(**{SLICE: slices(run, by)}) if by else marks


def _accuracy(run: Run) -> "pd.DataFrame":
    frame = run.select()
    return frame.assign(accuracy=frame[RIGHT].astype("float32"))


ACCURACY_ONLY = Rubric({"accuracy": "Right"}, _accuracy, [["accuracy"]], ["accuracy"], ["accuracy"])
"""For a suite that says only whether each row passed."""


def slices(run: Run, by: str) -> "pd.Series[str]":
    column = run.column_for(by)
    values = run.select(column)[column]
    if values.dtype.kind == "f":  # Whole numbers are stored as these where one is missing.
        values = values.convert_dtypes()
    return values.astype(str).where(values.notna(), NO_VALUE)
