"""JSON Lines: one object on each line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from .decoding import decode, read_bytes

MAX_NESTING = 32

Fields = dict[str, Any]

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_BRACKET = re.compile(r"[\[\]{}]")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, Fields]]:
    """Each object with its line number. Blank lines are skipped."""
    return json_lines(decode(read_bytes(path), path, encoding), path)


def json_lines(text: str, path: Path) -> Iterator[tuple[int, Fields]]:
    # Not splitlines(): it also splits at characters that JSON allows inside a string.
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, _parse(line.strip())
            except json.JSONDecodeError as error:
                raise InputError(json_fault(error), path, number) from None
            except ValueError as error:
                raise InputError(str(error), path, number) from None


def json_fault(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments; take this one out"
    if (before.endswith(",") and after.startswith(("]", "}"))) or after == ",":
        return "not valid JSON: a comma follows the last item"
    return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"


def _parse(line: str) -> Fields:
    if line == "[" or re.match(r"\[\s*\{", line):
        raise ValueError("this is a JSON array; write one object on each line, with no brackets or commas")
    if line.count("[") + line.count("{") > MAX_NESTING:
        _check_nesting(line)
    fields = json.loads(line, object_pairs_hook=_without_repeats, strict=False)
    if not isinstance(fields, dict):
        raise ValueError("expected one JSON object on each line")
    if _SURROGATE.search(line):
        try:
            json.dumps(fields, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise ValueError("holds half of a surrogate pair, which is not a character") from None
    return fields


def _check_nesting(line: str) -> None:
    depth = 0
    for bracket in _BRACKET.finditer(_STRING.sub("", line)):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_NESTING:
            raise ValueError(f"nested deeper than the limit of {MAX_NESTING} levels")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Fields:
    fields: Fields = {}
    for name, value in pairs:
        if fields.setdefault(name, value) != value:
            raise ValueError(f"`{name}` is given twice with different values")
    return fields
