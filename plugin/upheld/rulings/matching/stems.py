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
_IRREGULAR = {
    "given": "give",
    "gave": "give",
    "taken": "take",
    "took": "take",
    "made": "make",
    "sent": "send",
    "kept": "keep",
    "paid": "pay",
    "sold": "sell",
    "bought": "buy",
    "built": "build",
    "held": "hold",
    "shown": "show",
    "hidden": "hide",
    "written": "write",
    "wrote": "write",
    "ran": "run",
    "hung": "hang",
    "spent": "spend",
    "lent": "lend",
    "told": "tell",
    "taught": "teach",
    "children": "child",
}
_NOT_INFLECTED = frozenset({"news", "series", "always", "staging", "canvas", "alias", "https", "windows"})


def fold(word: str) -> str:
    """Lower case, without accents."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold())))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """`deploys`, `deployed` and `deploying` give one stem. It need not be a word."""
    word = _IRREGULAR.get(word, word)
    if len(word) <= 3 or not word.isalpha() or word in _NOT_INFLECTED:
        return word
    if "is" in word:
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
    if len(word) > 3 and word[-1] == word[-2]:
        word = _DOUBLED.sub(r"\1", word)
    return word[:-1] + "i" if len(word) > 2 and word.endswith("y") else word


@lru_cache(maxsize=100_000)
def root(stemmed: str) -> str:
    """What `approver`, `approval` and `approve` have in common."""
    return _DOUBLED.sub(r"\1", _DERIVATION.sub("", stemmed))
