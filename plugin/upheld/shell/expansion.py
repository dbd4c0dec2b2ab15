"""Fill in the parts of a word that need nothing to be run."""

import re
from collections.abc import Mapping

from .model import MAX_PATH

_MAX_ALTERNATIVES = 64
_EXPANDS = re.compile(r"[~$`{]")
_VARIABLE = r"\$(?:(\w+)|\{(\w+)(?::?([-=?])((?:[^{}]|\{\w+\})*+))?\}|\((pwd)\))|`(pwd)`"
_ALTERNATIVES = r"(?<!\$)\{([^{},]*+,[^{}]*+)\}"


def expand(word: str, variables: Mapping[str, str]) -> list[str]:
    """Expand `{a,b}`, a leading `~` (from `HOME`), `$NAME`, `${NAME:-default}` and `$(pwd)` (from `PWD`).

    Globs, unknown variables and other substitutions stay as written, as do braces beyond 64 results
    and words too long to be paths.
    """
    if len(word) > MAX_PATH or not _EXPANDS.search(word):
        return [word]
    return [_with_values(choice, variables) for choice in _alternatives(word)]


def _alternatives(word: str) -> list[str]:
    words = [word]
    while True:
        grown: list[str] = []
        for each in words:
            match = re.search(_ALTERNATIVES, each)
            if match:
                choices = match[1].split(",")
                if len(grown) + len(choices) > _MAX_ALTERNATIVES:
                    return words
                grown += [each[: match.start()] + choice + each[match.end() :] for choice in choices]
            else:
                grown.append(each)
        if len(grown) == len(words):
            return list(dict.fromkeys(words))
        words = grown


def _with_values(word: str, variables: Mapping[str, str]) -> str:
    def value(match: re.Match[str]) -> str:
        bare, braced, operator, default = match.group(1, 2, 3, 4)
        known = variables.get(bare or braced or "PWD")
        if not known and operator in ("-", "="):
            return _with_values(default, variables)
        return match[0] if known is None else known

    if word == "~" or word.startswith("~/"):
        word = "${HOME}" + word[1:] if "HOME" in variables else word
    expanded = re.sub(_VARIABLE, value, word)
    return expanded if len(expanded) <= MAX_PATH else word
