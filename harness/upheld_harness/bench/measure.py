"""One measured figure beside its target."""

from typing import NamedTuple


class Measurement(NamedTuple):
    name: str
    value: float
    unit: str
    target: str
    met: bool
    detail: str
    """The baseline or the inputs, measured in the same run."""
