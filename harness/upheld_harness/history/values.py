"""JSON, text and times as the sources spell them. A value that makes no sense raises ValueError."""

import json
from datetime import datetime
from typing import Any

from pydantic_core import from_json

MAX_NESTING = 200
"""The limit of pydantic's parser."""
_LATEST = 1e11  # The year 5138 in seconds, and 1973 in milliseconds.
_ENCODED_PARTS = "\x00json:"
_LENIENT = json.JSONDecoder(strict=False)


class NotJson(ValueError):
    def __init__(self, error: json.JSONDecodeError) -> None:
        super().__init__(f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}")
        self.line = error.lineno


def parse_json(text: str | bytes) -> Any:
    try:
        return from_json(text, cache_strings="keys")
    except (ValueError, TypeError) as error:
        too_deep = "recursion limit" in str(error)
    # Python's parser is slower, but takes the lone surrogates and raw tabs that tool output holds.
    try:
        if not too_deep:
            return _LENIENT.decode(text.decode("utf-8-sig") if isinstance(text, bytes) else text)
    except json.JSONDecodeError as error:
        raise NotJson(error) from None
    except UnicodeDecodeError:
        raise ValueError("not valid UTF-8") from None
    except RecursionError:
        pass
    raise ValueError(f"nested deeper than the limit of {MAX_NESTING} levels")


def leading_object(text: str) -> dict[str, Any]:
    try:
        value = _LENIENT.raw_decode(text.lstrip())[0]
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_text(content: object) -> str:
    """A message's words. Of a list of parts, the images are left out."""
    if isinstance(content, str):
        if not content.startswith(_ENCODED_PARTS):
            return content
        content = parse_json(content.removeprefix(_ENCODED_PARTS))
    if content is None:
        return ""
    if isinstance(content, bytes):
        return content.decode(errors="replace")
    if isinstance(content, list):
        texts = (part.get("text") if isinstance(part, dict) else part for part in content)
        return "\n".join(text for text in texts if isinstance(text, str))
    return json.dumps(content, ensure_ascii=False)


def as_time(value: object) -> float | None:
    """From seconds, milliseconds or ISO 8601. Hermes writes a time with no zone in the local one."""
    if type(value) is float and 0 <= value < _LATEST:
        return value
    if value is None or value == "":
        return None
    try:
        if isinstance(value, str):
            is_number = ":" not in value and value.strip().replace(".", "", 1).isdigit()
            value = float(value) if is_number else datetime.fromisoformat(value.strip()).timestamp()
        if isinstance(value, int | float) and 0 <= value < _LATEST * 1000:
            return float(value) if value < _LATEST else value / 1000
    except (ValueError, OverflowError, OSError):
        pass
    raise ValueError("its time is neither a number of seconds nor an ISO 8601 date")
