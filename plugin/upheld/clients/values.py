"""Checking what an agent asks to have written, before any of it reaches a file."""

import re

from .errors import NotebookError
from .record import STATUSES, split_lines
from .secrets import refuse_secrets
from .sections import outline

MAX_VALUE = 500
MAX_ITEMS = 100
MAX_TEXT = 50_000

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def invalid(message: str) -> NotebookError:
    return NotebookError("invalid_op", message)


def line_value(value: object, where: str) -> str:
    """One line that is not blank, such as a name."""
    text = _text(value, where, MAX_VALUE).strip()
    if not text or "\n" in text or "\r" in text:
        raise invalid(f"{where} must be one line of text")
    refuse_secrets(text, where)
    return text


def list_value(values: object, where: str) -> list[str]:
    if not isinstance(values, list) or len(values) > MAX_ITEMS:
        raise invalid(f"{where} must be a list of at most {MAX_ITEMS} texts")
    return list(dict.fromkeys(line_value(value, where) for value in values))


def status_value(value: object, kind: str) -> str:
    if (status := line_value(value, "status").lower()) not in STATUSES[kind]:
        raise invalid(f"the status of a {kind} must be {' or '.join(STATUSES[kind])}")
    return status


def body_value(value: object, where: str) -> list[str]:
    """The lines of text for a section, without blank ones at either end."""
    text = _text(value, where, MAX_TEXT)
    refuse_secrets(text, where)
    lines = split_lines(text)
    shape = outline(lines)
    if shape.headings:
        raise invalid(f"{where} has a `#` or `##` heading, which would start another section; use `###`")
    if shape.open_fence is not None:
        raise invalid(f"{where} opens a code fence and does not close it")
    filled = [index for index, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def title_value(value: object, where: str) -> str:
    """As it will read back from a heading. Models often include the `## `."""
    title = outline([f"## {line_value(value, where).removeprefix('## ')}"]).sections[0].title
    if not title.strip("#"):
        raise invalid(f"{where} must be a section's title")
    return title


def _text(value: object, where: str, limit: int) -> str:
    if not isinstance(value, str):
        raise invalid(f"{where} is missing" if value is None else f"{where} must be text")
    if len(value) > limit:
        raise invalid(f"{where} is longer than {limit:,} characters")
    if _CONTROL.search(value):
        raise invalid(f"{where} holds a control character")
    return value
