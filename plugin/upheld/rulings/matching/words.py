"""Text as keys: the stems of the words that say what it is about."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from ...text import lazy_regex
from .sentences import clean
from .stems import fold, stem

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3400-\u9fff"
_KANA = "\u3041-\u30ff"
_MARKS = "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"(?:[^\W\d_{_UNSPACED}{_KANA}]|[{_MARKS}])"
_WORD = lazy_regex(
    rf"[0-9]+(?:[.,:][0-9]+)*|{_LETTER}(?:{_LETTER}|[0-9])*(?:\+\+|#)?"
    # Scripts without spaces are read a character at a time. Katakana spells words; hiragana is grammar.
    rf"|[{_UNSPACED}]|[\u30a1-\u30fa\u30fc]+"
)
# The same for ASCII. Compiling the ranges above takes longer than all else that a worker does here.
_ASCII_WORD = lazy_regex(r"[0-9]+(?:[.,:][0-9]+)*|[A-Za-z][A-Za-z0-9]*(?:\+\+|#)?")
_CAMEL_HUMP = lazy_regex(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_CONTRACTION = lazy_regex(r"(?i)(?<=\w)'(?:s|ve|ll|d|re|m)\b")
_NEGATED = lazy_regex(r"(?i)\w+n't\b|\bcannot\b")
_MAX_WORD = 60


@cache
def vocabulary(name: Literal["asking", "common", "grammar", "placeholders"]) -> frozenset[str]:
    """A list from `vocabulary/`, whose first lines say what it is for."""
    lines = (Path(__file__).with_name("vocabulary") / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    return frozenset(words if name == "grammar" else map(stem, words))


def keys(text: str) -> list[str]:
    """In order, without grammar words."""
    return [key for chunk in text.split() for key in _keys_in(chunk)]


def telling_keys(text: str) -> set[str]:
    """The keys that are not merely about asking."""
    return set().union(*map(_keys_in, text.split())) - vocabulary("asking")


@lru_cache(maxsize=100_000)  # Indexing a large board meets the same chunks again and again.
def _keys_in(chunk: str) -> tuple[str, ...]:
    chunk = _CAMEL_HUMP.sub(" ", _CONTRACTION.sub("", _NEGATED.sub("not", clean(chunk[:400]))))
    found = (_ASCII_WORD if chunk.isascii() else _WORD).findall(chunk)
    words = (fold(word[:_MAX_WORD]) for word in found)
    return tuple(stem(word) for word in words if word and word not in vocabulary("grammar"))
