"""One folder for each kind of evaluation, and the registry of them.

A folder is a suite if it has an `entry.py` that defines `ENTRY`, an `entry.Entry`. That is all that `show`,
`compare`, `report`, the HTML page and the Python API know of it. A suite of labelled cases, made with
`labelled.entry_for`, also gets its command. `labelled` and `scored` are shared by several suites.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError

if TYPE_CHECKING:
    from .entry import Entry

__all__ = ["entry_of", "suite_names"]


def suite_names() -> list[str]:
    """Imports nothing, since `upheld --help` calls it."""
    return sorted(path.parent.name for folder in __path__ for path in Path(folder).glob("*/entry.py"))


def entry_of(name: str) -> "Entry":
    if name not in suite_names():
        raise InputError(
            f"this version does not know a suite named {name!r}; it has {', '.join(suite_names())}"
        )
    entry: Entry = import_module(f".{name}.entry", __name__).ENTRY
    return entry
