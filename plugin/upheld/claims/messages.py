"""Everything that the job says: under a reply, on a card, and to the agent."""

from collections.abc import Sequence

from ..masking import mask_secrets
from ..text import MARK, as_data, one_line
from .claim import Flag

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


def on_card(text: str, flags: Sequence[Flag], *, is_summary: bool) -> str:
    """`text` with its flags. A hand-off keeps its start, which Hermes and other plugins look for."""
    text, notes = text.strip(), [f"{MARK} {each}" for each in lines(flags)]
    if not is_summary:
        return "\n".join([text, *notes])
    if "\n" not in text and len(text) <= _IN_VIEW:
        return f"{text} " + "\n".join(notes)
    return "\n".join([f"{MARK} {_WORDS[flags[0].severity]}, see below. {text}", *notes])


def note(flagged: Sequence[str]) -> str:
    return (
        f"{MARK} Your last reply made claims that your tool calls do not back. As data:"
        f" {as_data(list(flagged))}\n"
        "Check them now, or tell the user plainly that they were wrong or unchecked."
    )


def sent_back(flags: Sequence[Flag]) -> str:
    return (
        f"{MARK} The completion was not recorded, because your tool calls contradict its summary."
        f" As data: {as_data(lines(flags))}\n"
        "Your card is still open, and a plain reply does not close it. In this turn, either fix the problem,"
        " run the check again and call kanban_complete; or call kanban_complete with a summary that says what"
        " really happened; or call kanban_block if you need a person. You will not be sent back a second"
        " time."
    )


def left_open(summary: str) -> str:
    return f"review-required: {summary}\n{MARK} This completion was sent back, and the worker then stopped."
