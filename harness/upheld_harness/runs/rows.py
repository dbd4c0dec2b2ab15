"""One row for each case and system: its columns, and when it is right."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ..errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

COMMON_COLUMNS = (
    *(
        pa.field(name, pa.string(), nullable=False)
        for name in ("suite", "corpus", "case_id", "system", "status")
    ),
    *(pa.field(name, pa.string()) for name in ("expected", "observed", "reason", "kind")),
)
RIGHT = "right"
NO_VALUE = "(none)"
RENAMED = "corpus_"
"""Goes before the name of a corpus's own column, if the run has a column of that name already."""
# Other suites' columns, and derived ones, which would change how a row is read.
_RESERVED = (
    RIGHT,
    "passed",
    "agreement",
    "transcript",
    "verdict",
    "outcome",
    "board",
    "rulings",
    "candidates",
)


def is_judge(system: str) -> bool:
    """`judge`, or `judge@MODEL` in a run with several."""
    return system.partition("@")[0] == "judge"


def grouped(rows: Iterable[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column] or NO_VALUE].append(row)
    return dict(groups)


def rightness(frame: "pd.DataFrame") -> "pd.Series[bool]":
    """True or false for each row that is scored, and missing for the others.

    A system that broke gave no answer, and is not scored. A judge that gave none leaves the offline outcome,
    which is: leaving those rows out would score a judge only on the questions that it found easy.
    """
    judges = [system for system in frame["system"].unique() if is_judge(system)]
    has_outcome = (frame["status"] == "ok") | frame["system"].isin(judges)
    if "passed" in frame:
        return frame["passed"].astype("boolean").where(has_outcome)
    is_same = frame["observed"].fillna("") == frame["expected"].fillna("")
    return is_same.astype("boolean").where(has_outcome & frame.get("scored", False))


def own_columns(
    rows: Sequence[Row], extras: Sequence[Mapping[str, object]], columns: Sequence[Any]
) -> list[Any]:
    """Add to each row the fields that its case has beyond the format's. Returns their Arrow fields."""
    taken = {*_RESERVED, *(column.name for column in (*COMMON_COLUMNS, *columns))}
    fields = []
    for name in dict.fromkeys(name for each in extras for name in each):
        array = _array([each.get(name) for each in extras])
        while name in taken:
            name = RENAMED + name
        taken.add(name)
        fields.append(pa.field(name, array.type))
        for row, value in zip(rows, array.to_pylist(), strict=True):
            row[name] = value
    return fields


def check_column(name: str | None, extras: Iterable[Mapping[str, object]], columns: Sequence[Any]) -> None:
    """Refuse, before the work, to slice by a column that the run will not have."""
    if name is None or name.lower() in (column.name for column in (*COMMON_COLUMNS, *columns)):
        return
    own = list(dict.fromkeys(field for each in extras for field in each))
    if name.lower() not in map(str.lower, own):
        raise InputError(f"the corpus has no column {name}; it has {', '.join(['kind', *own])}")


def _array(values: list[Any]) -> Any:
    """Numbers and booleans keep their type. Anything else, and any mixture, becomes text."""
    kinds = {type(value) for value in values if value is not None}
    if kinds and (kinds == {bool} or kinds <= {int, float}):
        try:
            return pa.array(values)
        except (OverflowError, pa.ArrowException):
            pass
    return pa.array([None if value is None else str(value) for value in values], pa.string())
