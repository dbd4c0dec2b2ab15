"""Text as terms: the words and phrases that say what a question is about."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .lexicon import lexicon
from .stems import fold, stem

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3400-\u9fff"
_KANA = "\u3041-\u30ff"
_MARKS = "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"(?:[^\W\d_{_UNSPACED}{_KANA}]|[{_MARKS}])"
_TOKEN = re.compile(
    r"[0-9]+(?:[.,:][0-9]+)*(?:k\b|(?:st|nd|rd|th)\b)?"
    rf"|{_LETTER}(?:{_LETTER}|[0-9])*(?:\+\+|#)?"
    # Scripts without spaces are read a character at a time; a run of one kana script is a word.
    rf"|[{_UNSPACED}]|[\u3041-\u309f]+|[\u30a1-\u30fa\u30fc]+"
    r"|[$€£¥₹%<>,;:()]"
)
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (
            r"\b(?:can'?t|cannot|won'?t|shan't|(?:do|does|did|is|are|was|should|would|could)nt)\b|n't\b",
            " not",
        ),
        (r"(?<=\w)'(?:s|ve|ll|d|re|m)\b|(?<=\bwhat)s\b", ""),
        (r"\bwho(?:m|se)\b", "who"),
        (r"\bover(?= [$€£]?\d)", "above"),
        (r"\bw/o\b", "without"),
        (r"(?<!\S)[-−](?=\d)", "minus "),
        (r"\bv(?=\d)", "version "),
        (r"-+>|=>|→", " to "),
        (r",? or not\b|\bwhether or not\b|\byes or no\b|\by/n\b", " "),
    )
]
_THOUSANDS = re.compile(r"[,.](?=[0-9]{3}(?![0-9]))")
_SMALL_NUMBERS = (
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: str(value) for value, word in enumerate(_SMALL_NUMBERS.split(), 2)} | {
    word: str(10 * value) for value, word in enumerate(_TENS.split(), 2)
}
_NEGATION = re.compile(
    "no|not|never|without|none|neither|non|pas|sans|jamais|nicht|kein(?:e[mnrs]?)?|ohne|nie|sin|nunca|nao|sem"
    "|senza|niet|geen|zonder|не|нет|без|нельзя|不|没|无|别|[\u3041-\u309f]*(?:ない|なし|ません|ずに)[\u3041-\u309f]*"
)
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_CLAUSE_MARKS = frozenset(",;:()")
# "The US store", "plan A" and "in May" name things, though their words are grammar elsewhere.
_ACRONYMS = ("US", "IT", "AM", "WHO")
_NAMES = ("A", "May", "Go", "R")
_OPENERS = frozenset({*_CLAUSE_MARKS, "and", "or", "to", "by", "until", "also"})
_MAX_PHRASE = 4
_MAX_WORD = 60

# The small words that give the following terms their role.
_ROLES = {
    **dict.fromkeys(("to", "into", "onto", "nach", "vers", "hacia", "naar"), "to"),
    **dict.fromkeys(("from", "von", "vom", "aus", "depuis", "desde", "из"), "from"),
    **{word: word for word in ("with", "for", "by", "on", "in", "at", "of", "over", "than", "as")},
    **dict.fromkeys(("if", "provided"), "if"),
    **dict.fromkeys(("or", "vs", "versus", "oder", "ou", "или"), "or"),
}


class Term(NamedTuple):
    key: str
    """The stem, or a number in plain digits. Negations all have the key `not`."""
    word: str
    """As written, in lower case."""
    senses: frozenset[int] = frozenset()
    """What the lexicon says the word means; inside a known phrase, what the phrase means."""
    phrase: str = ""
    role: str = ""
    """The preposition that governs it."""
    is_name: bool = False

    @property
    def is_number(self) -> bool:
        return self.key[0].isdigit()


class Wording(NamedTuple):
    terms: tuple[Term, ...]
    words: tuple[str, ...]
    """Every word in order, grammar included."""
    is_foreign: bool


def clean(text: str) -> str:
    """One spelling for characters that look alike."""
    if "\x1b" in text:  # Colour codes, pasted along with a tool's output.
        text = re.sub(r"\x1b\[[0-9;]*m", "", text)
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text)
    return re.sub("[\u00ad\u200b-\u200f\u2060\ufeff]", "", text).replace("’", "'").replace("‘", "'")


@lru_cache(maxsize=100_000)
def _word(token: str) -> tuple[str, str]:
    """A token's folded spelling and its key."""
    word = fold(token[:_MAX_WORD])
    if word[:1].isdigit():
        digits = (
            _THOUSANDS.sub("", word) if word[0] != "0" and ("," in word or word.count(".") == 1) else word
        )
        digits = digits.rstrip("stndrh").removesuffix(".00").removesuffix(":00")
        return word, digits[:-1] + "000" if digits.endswith("k") else digits
    if _NEGATION.fullmatch(word):
        return word, "not"
    return word, _NUMBER_WORDS.get(word) or stem(word)


def _tokens(text: str) -> list[str]:
    text = clean(text)
    for pattern, replacement in _CONTRACTIONS:
        text = pattern.sub(replacement, text)
    return _TOKEN.findall(text)


def keys_of(text: str) -> set[str]:
    """The keys of single words only: several times quicker than `read`, for indexing a large board."""
    return set().union(*map(_indexed, text.split()))


@lru_cache(maxsize=100_000)
def _indexed(chunk: str) -> tuple[str, ...]:
    known = lexicon()
    return tuple(
        key
        for word, key in map(_word, _TOKEN.findall(clean(chunk)))
        if key and not (word in known.grammar or word in known.filler or word in _CLAUSE_MARKS)
        if word.isascii() or not _HIRAGANA.fullmatch(word)
    )


@lru_cache(maxsize=256)  # Each sentence is read once to classify it and again to compare it.
def read(text: str) -> Wording:
    tokens = _tokens(text)
    words, keys = zip(*map(_word, tokens), strict=True) if tokens else ((), ())
    known = lexicon()
    english = sum(word in known.grammar for word in words)
    foreign = (
        sum(word in known.foreign_grammar or (not word.isascii() and word.isalpha()) for word in words)
        > english
    )
    grammar = known.foreign_grammar if foreign else known.grammar
    cased = not text.isupper()
    terms: list[Term] = []
    role = ""
    for span in _phrases(words, keys):
        whole = " ".join(keys[span.start : span.stop])
        is_filler = " ".join(words[span.start : span.stop]) in known.filler
        for at in span:
            word, token = words[at], tokens[at]
            capital = cased and at > 0 and token[0].isupper() and tokens[at - 1] not in _CLAUSE_MARKS
            disguised = (cased and token in _ACRONYMS) or (capital and token in _NAMES)
            if not disguised:
                if word in _CLAUSE_MARKS or word in _ROLES:
                    role = _ROLES.get(word, "") if terms or word != "if" else ""  # Not "is it OK if".
                    continue
                if word in ("when", "who", "where") and terms and words[at - 1] not in _OPENERS:
                    word, role = "", "if"  # "Customers who ask" asks nothing; it sets a condition.
                if (
                    is_filler
                    or word in grammar
                    or not word
                    or (_HIRAGANA.fullmatch(word) and keys[at] != "not")
                ):
                    continue
            senses, phrase = known.senses.get(whole, frozenset()), whole if len(span) > 1 else ""
            if word.endswith("ed"):  # "Drafted" and "piloted" are things done, not places.
                senses -= known.places
            terms.append(Term(keys[at], word, senses, phrase, role, disguised or (capital and not foreign)))
    return Wording(tuple(terms), tuple(word for word in words if word not in _CLAUSE_MARKS), foreign)


def _phrases(words: tuple[str, ...], keys: tuple[str, ...]) -> Iterator[range]:
    """Spans that cover the words, each the longest known phrase or else one word."""
    known = lexicon()
    start = 0
    while start < len(keys):
        end = min(start + _MAX_PHRASE, len(keys)) if keys[start] in known.phrase_starts else start + 1
        while end > start + 1:
            if " ".join(keys[start:end]) in known.senses or " ".join(words[start:end]) in known.filler:
                break
            end -= 1
        yield range(start, end)
        start = end
