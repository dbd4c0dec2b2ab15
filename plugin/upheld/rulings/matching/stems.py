"""Reducing a word to a form that its inflections share."""

import re
import unicodedata
from functools import lru_cache

# Accents of Latin, Greek and Cyrillic letters. The marks of other scripts are letters in their own right.
_ACCENT = re.compile("[\u0300-\u036f]")
_DOUBLED = re.compile(r"([b-df-hj-np-rtv-z])\1$")
_VOWEL = re.compile("[aeiouy]")
_BRITISH = re.compile(r"(?<=\w{3})is(?=(?:e|es|ed|er|ing|ations?)$)")
_DERIVATION = re.compile(
    r"(?<=\w{4})(?:ization|ation|ition|ment|ion|anc|enc|abl|iti|ing|al|er|or|li|at|ur|iv|ag)$"
)
_NOT_INFLECTED = frozenset({"news", "series", "always", "staging", "canvas", "alias", "https", "windows"})


def fold(word: str) -> str:
    """Lower case, without accents."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold())))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """`deploys`, `deployed` and `deployment` give one stem. It need not be a word."""
    if len(word) <= 3 or not word.isalpha() or word in _NOT_INFLECTED:
        return word
    word = _BRITISH.sub("iz", word)
    if word.endswith("s") and not word.endswith(("ss", "us", "sis")):
        word = word[:-1]
    for ending in ("ing", "ed"):
        base = word.removesuffix(ending)
        if base != word and len(base) >= 2 and _VOWEL.search(base) and not word.endswith("eed"):
            word = base if len(base) > 2 else base + "e"
            break
    if len(word) > 3:
        word = word.removesuffix("e")
    if word.endswith("y") and len(word) > 3:
        word = word[:-1] + "i"
    return _DOUBLED.sub(r"\1", _DERIVATION.sub("", word)) if len(word) > 3 else word
