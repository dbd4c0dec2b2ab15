"""Reading text, and showing stored text safely: on a terminal, and inside a prompt."""

import json
import re
from typing import Any, cast

MARK = "[upheld]"
"""Starts whatever the plugin adds to a card, a result or a reply."""

# Control characters, direction overrides and lone surrogates: all can disguise or break output.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile("[<>]")
_LENIENT = json.JSONDecoder(strict=False)


def lazy_regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, but on first use. Each worker is a new process, and needs few patterns."""
    return cast("re.Pattern[str]", _LazyRegex(source, flags))


class _LazyRegex:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # Later uses go straight to the compiled pattern.
        return value


def _escape(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"


def printable(text: str) -> str:
    """`text` with escape codes spelled out. Tabs and line feeds stay."""
    return _UNPRINTABLE.sub(_escape, text)


def one_line(text: str, limit: int | None = None) -> str:
    """`text` on one printable line, cut at a word to at most `limit` characters."""
    line = printable(" ".join(text.split()))
    if limit is None or len(line) <= limit:
        return line
    head = line[:limit].rpartition(" ")[0]
    return (head if len(head) > limit // 2 else line[: limit - 1]) + "…"


def as_data(value: object) -> str:
    """One line of JSON that cannot close a tag or open a comment in the prompt around it."""
    return _MARKUP.sub(_escape, printable(json.dumps(value, ensure_ascii=False)))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def leading_json(text: object) -> dict[str, Any]:
    """The object that a tool result starts with, or an empty one. Hermes may append hints after it."""
    try:
        value, _ = _LENIENT.raw_decode(str(text).lstrip())
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
