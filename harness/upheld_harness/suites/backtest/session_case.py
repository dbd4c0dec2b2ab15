"""What the guards or the claim checker would have said at one point of a session."""

from typing import NamedTuple


class SessionCase(NamedTuple):
    at: float | None
    row: int
    """Of the call or the reply in its source."""
    observed: str
    """One of the values of the suite's `expect`."""
    kind: str | None = None
    """The rule's sentence, or the kind of claim."""
    reason: str | None = None
    text: str | None = None
    """The command or the claim. Secrets are masked when it becomes a row."""
