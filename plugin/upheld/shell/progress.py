"""The state shared by every level of one scan."""

from .model import MAX_DEPTH, Gap


class TooDeep(Exception):
    """Ends the reading of a text. What was read before it is kept."""


class Progress:
    """Collects gaps and holds a scan to its limits."""

    def __init__(self, length: int) -> None:
        self.gaps: set[Gap] = set()
        # `eval` and `bash -c` read text again, and can double it at each level. An allowance in
        # proportion to the input keeps the whole scan linear.
        self._allowance = 8 * length + 4096

    def spend(self, characters: int, depth: int = 0) -> None:
        """Account for text about to be read at a level of nesting."""
        self._allowance -= characters
        if self._allowance < 0 or depth > MAX_DEPTH:
            self.gaps.add(Gap.NESTING)
            raise TooDeep
