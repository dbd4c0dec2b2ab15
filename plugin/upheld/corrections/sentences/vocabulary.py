"""The word lists in `words/`, and verbs in their plain form."""

import re
from functools import cache
from pathlib import Path


@cache
def _lines(name: str) -> list[str]:
    text = (Path(__file__).parent / "words" / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(word for line in _lines(name) for word in line.split())


@cache
def table(name: str) -> list[tuple[re.Pattern[str], list[str]]]:
    """Lines of the form `regex => value ; value`."""
    rows = (line.split(" => ") for line in _lines(name))
    return [(pattern(phrase), values.split(" ; ")) for phrase, values in rows]


def look_up(name: str, phrase: str) -> list[str]:
    return next((values for each, values in table(name) if each.fullmatch(phrase)), [])


@cache
def _plain_forms() -> dict[str, str]:
    forms = {
        "ran": "run",
        "written": "write",
        "overwritten": "overwrite",
        "rewritten": "rewrite",
        "left": "leave",
    }
    for verb in sorted(words("verbs")):
        stems = (verb, verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i")
        forms |= {stem + ending: verb for stem in stems for ending in ("ing", "ed", "es")} | {
            f"{verb}s": verb
        }
    return forms | {verb: verb for verb in words("verbs")}


def verb(word: str) -> str | None:
    """`Editing` is `edit`. None for a word that is no known verb."""
    return _plain_forms().get(word.lower())


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A regex that ignores case, with each `<NAME>` filled in from `parts.txt`."""
    for line in reversed(_lines("parts")):
        name, _, part = line.partition(" = ")
        source = source.replace(f"<{name}>", part)
    return re.compile(source, re.IGNORECASE)
