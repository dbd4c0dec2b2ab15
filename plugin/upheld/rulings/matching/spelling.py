"""Typos and abbreviations: slips that people make, rather than any edit at all."""

from functools import lru_cache

_CONFUSED = ("aeiouy", "csz", "ck")


@lru_cache(maxsize=50_000)
def is_typo(word: str, other: str) -> bool:
    """One slip apart, or two in a long word. Most changed letters make another word, so few count."""
    if (
        word == other
        or abs(len(word) - len(other)) > 2
        or word[0] != other[0]
        or not (word + other).isalpha()
    ):
        return False
    size = max(len(word), len(other))
    return _within(word, other, 2 if size >= 8 else 1, size)


def _within(word: str, other: str, slips: int, size: int) -> bool:
    if word == other:
        return True
    if not slips:
        return False
    at = next(
        (i for i, (a, b) in enumerate(zip(word, other, strict=False)) if a != b), min(len(word), len(other))
    )
    word, other = word[at:], other[at:]
    rests = []
    if size >= 3 and len(word) > 1 and word[:2] == other[1::-1]:
        rests.append((word[2:], other[2:]))
    if size >= 4:
        rests += [(word[1:], other), (word, other[1:])]
    if size >= 6 and word and other and any(word[0] in group and other[0] in group for group in _CONFUSED):
        rests.append((word[1:], other[1:]))
    return any(_within(a, b, slips - 1, size) for a, b in rests)


def is_abbreviation(short: str, long: str) -> bool:
    """`equip` for `equipment`, or `pkg` for `package`."""
    if len(short) < 3 or len(long) < len(short) + 2 or short[0] != long[0] or not (short + long).isalpha():
        return False
    if long.startswith(short):
        return len(long) >= len(short) + 3
    letters = iter(long)
    return (
        not set(short[1:]) & set("aeiou") and short.isascii() and all(letter in letters for letter in short)
    )
