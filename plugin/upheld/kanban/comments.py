"""The comments that the plugin leaves on a card. They are never anybody's answer."""

import re

from ..text import MARK

# Hermes does not start a card for a day after any comment that holds the full address of a pull request.
_PULL_REQUEST_SCHEME = re.compile(r"https?://(?=github\.com/)", re.IGNORECASE)


def our_comment(text: str) -> str:
    return f"{MARK} {_PULL_REQUEST_SCHEME.sub('', text)}"


def is_our_comment(text: str) -> bool:
    """By its text, not its author: newer hosts hand a worker any comment that is not signed with its own
    name as a note from the operator, so a comment made during a run carries the worker's name."""
    return text.lstrip().startswith(MARK)
