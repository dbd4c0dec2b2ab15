"""What an import from another plugin reports."""

from typing import Literal, NamedTuple


class Outcome(NamedTuple):
    status: Literal["carried", "clash", "left", "damaged"]
    """A `clash` was carried but wants a look. `left` has no place here; `damaged` could not be read."""
    message: str
