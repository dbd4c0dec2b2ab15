"""The word lists in `vocabulary/`, loaded on first use."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from .stems import fold, stem

_FOLDER = Path(__file__).with_name("vocabulary")
_SEPARATOR = re.compile(r"[\s.-]+")
_DESTRUCTIVE = "! "


def _lines(name: str) -> Iterator[str]:
    lines = (_FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return (line for line in lines if line and not line.startswith("#"))


def _keys(line: str) -> tuple[str, ...]:
    entries = line.removeprefix(_DESTRUCTIVE).split(",")
    return tuple(" ".join(map(stem, _SEPARATOR.split(entry.strip()))) for entry in entries)


class Lexicon:
    """A key is a stem, or stems joined by spaces. A sense numbers a line of interchangeable keys."""

    def __init__(self) -> None:
        places, acts = list(_lines("places")), list(_lines("acts"))
        self.groups = [_keys(line) for line in (*places, *acts, *_lines("synonyms"))]
        self.places = frozenset(range(len(places)))
        self.acts = frozenset(range(len(places), len(places) + len(acts)))
        self.destructive = frozenset(
            sense for sense, line in enumerate(acts, len(places)) if line.startswith(_DESTRUCTIVE)
        )
        senses: dict[str, set[int]] = defaultdict(set)
        for sense, group in enumerate(self.groups):
            for key in group:
                senses[key].add(sense)
        self.senses = {key: frozenset(found) for key, found in senses.items()}
        self.grammar = frozenset(word for line in _lines("grammar") for word in line.split())
        self.foreign_grammar = frozenset(word for line in _lines("foreign") for word in line.split())
        self.filler = frozenset(entry.strip() for line in _lines("filler") for entry in line.split(","))
        self.light = frozenset(key for line in _lines("light") for key in _keys(line))
        self.phrase_starts = frozenset(
            stem(entry.partition(" ")[0]) for entry in self.filler if " " in entry
        ) | frozenset(key.partition(" ")[0] for key in self.senses if " " in key)

        self.opposites = {
            key: frozenset(keys) - {key} for keys in map(_keys, _lines("opposites")) for key in keys
        }
        self.related: dict[str, set[str]] = defaultdict(set)
        for topic in map(_keys, _lines("related")):
            for key in topic:
                self.related[key].update(topic)

    def knows(self, key: str) -> bool:
        return key in self.senses or key in self.light or key in self.opposites


@cache
def _glossary() -> list[tuple[str, str]]:
    entries = []
    for line in _lines("glossary"):
        english, _, translations = line.partition(":")
        for start in map(fold, map(str.strip, translations.split(","))):
            # A long beginning may also sit inside a compound, and some scripts mark no word's start.
            anywhere = len(start) >= 6 or start[0] >= "\u3000"
            entries.append((start if anywhere else f" {start}", _keys(english)[0]))
    return entries


def translated_keys(text: str) -> list[str]:
    """English keys for the words of a text in another language."""
    words = " " + re.sub(r"\W+", " ", fold(text))
    return list(dict.fromkeys(key for start, key in _glossary() if start in words))


@cache
def lexicon() -> Lexicon:
    return Lexicon()
