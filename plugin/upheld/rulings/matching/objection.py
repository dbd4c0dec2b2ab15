"""What the checks of the offline stage have in common."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from .alignment import Question
from .lexicon import lexicon
from .stems import stem
from .terms import Term

# A veto needs the weights of all objections to add up to less than DECISIVE.
SLIGHT = 0.2
MINOR = 0.45
SERIOUS = 0.7
DECISIVE = 1.0
CONFLICT = 3.0

Nature = Literal[
    "amount", "negation", "environment", "destructive act", "question word", "light", "name", "act", "word"
]
Form = Literal["choice", "open", "yes or no", "fragment"]

_QUESTION_WORDS = frozenset(map(stem, ("who", "when", "where", "why", "how")))
_AUXILIARIES = frozenset(
    {"can", "could", "may", "should", "shall", "is", "are", "do", "does", "am", "ok", "okay", "must", "will"}
)
_POINTERS = frozenset({"it", "them", "this", "these", "those", "they", "there", "her", "him", "she", "he"})


class Objection(NamedTuple):
    weight: float
    text: str


@lru_cache(maxsize=4096)
def nature(term: Term) -> Nature:
    known = lexicon()
    if term.is_number:
        return "amount"
    if term.key == "not":
        return "negation"
    if not known.places.isdisjoint(term.senses):
        return "environment"
    if not known.destructive.isdisjoint(term.senses):
        return "destructive act"
    if term.key in _QUESTION_WORDS:
        return "question word"
    if term.is_name:
        return "name"
    if term.key in known.light:
        return "light"
    return "word" if known.acts.isdisjoint(term.senses) else "act"


@lru_cache(maxsize=64)
def form(question: Question) -> Form:
    words = question.words
    if not {"or", "vs", "versus"}.isdisjoint(words):
        return "choice"
    if words and words[0] in _AUXILIARIES and words[1:2] != ("you",):
        return "yes or no"
    opening = {stem(word) for word in words[:4]}
    return "open" if opening & {*_QUESTION_WORDS, "what", "which"} else "fragment"


def points_back(question: Question) -> bool:
    """Whether the ask leans on the sentences around it, as "Can I delete them?" does."""
    words = question.words
    # The "it" of "is it OK to" stands for nothing.
    return any(
        word in _POINTERS and not (word == "it" and at < 3 and at + 1 < len(words))
        for at, word in enumerate(words)
    )


def quoted(terms: Iterable[Term]) -> str:
    return ", ".join(list(dict.fromkeys(f'"{term.word}"' for term in terms))[:6])
