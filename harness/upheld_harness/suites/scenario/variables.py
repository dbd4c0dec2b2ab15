"""Filling in `{{name}}`."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from pydantic import JsonValue

from .format import VARIABLE, Part

P = TypeVar("P", bound=Part)


def fill(text: str, variables: Mapping[str, str], quote: Callable[[str], str] = str) -> str:
    return VARIABLE.sub(lambda found: quote(variables.get(found[1], found[0])), text)


def fill_data(value: JsonValue, variables: Mapping[str, str]) -> JsonValue:
    if isinstance(value, str):
        return fill(value, variables)
    if isinstance(value, list):
        return [fill_data(item, variables) for item in value]
    if isinstance(value, dict):
        return {fill(key, variables): fill_data(item, variables) for key, item in value.items()}
    return value


def fill_part(part: P, variables: Mapping[str, str]) -> P:
    """Validated again, because a variable could turn a path into one that leaves its folder."""
    return part.model_validate(fill_data(part.model_dump(mode="json", exclude_defaults=True), variables))


def groups_in(pattern: str) -> set[str]:
    return set(re.compile(VARIABLE.sub("x", pattern)).groupindex)
