"""Comparing names as people type them."""

import re
import unicodedata

ID = re.compile(r"[a-z0-9][a-z0-9-]{1,62}")
ID_RULE = "2 to 63 lowercase letters, digits and hyphens, not starting with a hyphen"

_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_ASCII_WORD = re.compile("[a-z0-9]+")
_DROPPED = str.maketrans("", "", "'’ʼ.\u00ad\u200b\u200c\u200d\ufeff")
# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_LEGAL_WORDS = (
    "ab ag as bv co company corp corporation gmbh inc incorporated kg limited llc llp ltd nv oy plc pty"
    " sa sarl sas sl spa srl"
)
_LEGAL_FORMS = frozenset(_LEGAL_WORDS.split())


def folded(text: str) -> str:
    """Without differences of letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def words(text: str) -> tuple[str, ...]:
    """Also without accents and punctuation."""
    text = folded(text).translate(_DROPPED).replace("&", " and ")
    if text.isascii():
        return tuple(_ASCII_WORD.findall(text))
    text = unicodedata.normalize("NFD", text).translate(_ACCENTS).translate(_PLAIN_LETTERS)
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in text)
    return tuple(unicodedata.normalize("NFC", "".join(kept)).split())


def core(name: tuple[str, ...]) -> tuple[str, ...]:
    """The words that tell a business from others: no "the", "and" or closing "Ltd"."""
    kept = [word for word in name if word not in ("the", "and")]
    while len(kept) > 1 and kept[-1] in _LEGAL_FORMS:
        kept.pop()
    return tuple(kept) or name


def slug(name: str) -> str:
    """An id made from `name`. It may be too short to be one."""
    return "-".join(_ASCII_WORD.findall(" ".join(words(name))))[:56].strip("-")


def typos(typed: str, meant: str) -> int | None:
    """How many slips turn one into the other, or None if they are too far apart to be the same name."""
    gap = len(typed) - len(meant)
    if not -2 <= gap <= 2:
        return None
    length = len(typed if gap > 0 else meant)
    allowed = 0 if length < 4 else 1 if length < 9 else 2
    # A slip takes at most one letter out of use and brings one in, which rules out most names cheaply.
    if len(set(typed).symmetric_difference(meant)) > 2 * allowed or not _within(typed, meant, allowed):
        return None
    return next(count for count in range(allowed + 1) if _within(typed, meant, count))


def _within(one: str, other: str, slips: int) -> bool:
    """A slip is a letter added, dropped, changed, or swapped with its neighbour."""
    if not slips or abs(len(one) - len(other)) > slips:
        return one == other
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    slips -= 1
    return (
        not (one and other)
        or _within(one[1:], other[1:], slips)
        or _within(one[1:], other, slips)
        or _within(one, other[1:], slips)
        or (one[:2] == other[1::-1] and _within(one[2:], other[2:], slips))
    )
