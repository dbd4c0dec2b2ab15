"""Everything that the job says: under a reply, on a card, and to the agent."""

import re
from collections.abc import Sequence

from ..masking import mask_secrets
from ..text import MARK, as_data, one_line
from .claim import Flag
from .handoff import ASKS_FOR_REVIEW

MAX_LINES = 5

_WORDS = {"high": "Contradicted", "medium": "Unbacked", "low": "Unchecked"}
_IN_VIEW = 100
"""Hermes's lists and notifications show only the start of a summary's first line."""


def line(flag: Flag) -> str:
    said = one_line(mask_secrets(flag.claim.sentence), 120)
    return f'{_WORDS[flag.severity]}: "{said}" But {one_line(mask_secrets(flag.evidence), 400)}.'


def lines(flags: Sequence[Flag]) -> list[str]:
    more = len(flags) - MAX_LINES
    return [*dict.fromkeys(map(line, flags[:MAX_LINES])), *([f"And {more} more."] if more > 0 else [])]


def on_card(text: str, flags: Sequence[Flag]) -> str:
    """`text` with its flags. `review-required:` stays at the start, where Hermes and other plugins look."""
    text, notes = text.strip(), "\n".join(f"{MARK} {each}" for each in lines(flags))
    if "\n" not in text and len(text) <= _IN_VIEW:
        return f"{text} {notes}"
    start = prefix.end() if (prefix := re.match(ASKS_FOR_REVIEW, text)) else 0
    return f"{text[:start]}{MARK} {_WORDS[flags[0].severity]}, see below. {text[start:]}\n{notes}"


def note(flagged: Sequence[str]) -> str:
    return (
        f"{MARK} Your last reply made claims that your tool calls do not back. As data:"
        f" {as_data(list(flagged))}\n"
        "Check them now, or tell the user plainly that they were wrong or unchecked."
    )


def sent_back(flags: Sequence[Flag], tool: str) -> str:
    return (
        f"{MARK} The completion was not recorded, because your tool calls contradict its summary."
        f" As data: {as_data(lines(flags))}\n"
        "Your card is still open, and a plain reply does not close it. In this turn, either fix the problem,"
        f" run the check again and call {tool}; or call {tool} with a summary that says what"
        " really happened; or call kanban_block if you need a person. You will not be sent back a second"
        " time."
    )


def left_open(summary: str) -> str:
    return f"review-required: {summary}\n{MARK} This completion was sent back, and the worker then stopped."
