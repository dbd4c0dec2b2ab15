"""Pairing the terms of a question with those of a saved one."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from .asks import Reading, readings
from .lexicon import lexicon
from .spelling import is_abbreviation, is_typo
from .stems import root
from .terms import Term, read

# Spelling is compared term by term, so a long text is searched for exact words and synonyms only.
_MAX_SPELL_CHECKED = 120

_OFTEN_MISSPELT = (
    *(
        "the",
        "and",
        "for",
        "with",
        "from",
        "that",
        "this",
        "should",
        "would",
        "could",
        "which",
        "what",
        "can",
    ),
    *(
        "please",
        "thanks",
        "thank",
        "you",
        "our",
        "their",
        "use",
        "okay",
        "does",
        "are",
        "have",
        "into",
        "about",
    ),
    *("allowed", "over", "need", "there", "these", "confirm"),
)


class Bag:
    """Terms, in a form that is quick to search."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = tuple(terms)
        self.keys = {term.key for term in self.terms}
        self.senses = {sense for term in self.terms for sense in term.senses}


class Question:
    """One reading of a block reason or of a saved question."""

    def __init__(self, text: str, reading: Reading) -> None:
        self.text = text
        self.reading = reading
        asks = [read(ask) for ask in reading.asks]
        self.terms = tuple(term for ask in asks for term in ask.terms)
        self.words = tuple(word for ask in asks for word in ask.words)
        self.is_foreign = any(ask.is_foreign for ask in asks)
        self.status = Bag(term for part in (*reading.status, *reading.needs) for term in read(part).terms)
        self.everything = Bag((*self.terms, *self.status.terms))


def questions(text: str) -> list[Question]:
    return [Question(text, reading) for reading in readings(text)]


class Speller:
    """Says whether two terms mean the same. `board` holds the keys that the board's rulings use."""

    def __init__(self, board: Container[str]) -> None:
        self._board = board
        self._known = lexicon()

    def same(self, term: Term, other: Term) -> bool:
        if term.key == other.key:  # "Roll out" is not "roll back", nor "how" "how many".
            phrased = (term.phrase and other.phrase) or term.key == "how"
            return not phrased or not term.senses.isdisjoint(other.senses)
        if not term.senses.isdisjoint(other.senses):
            return True
        if term.word[0] != other.word[0] or term.is_number or other.is_number:
            return False
        # "Production" is not "product".
        if self._known.places.isdisjoint(term.senses | other.senses) and root(term.key) == root(other.key):
            return True
        return self._misspells(term, other) or self._misspells(other, term)

    def is_misspelling(self, term: Term, other: Term) -> bool:
        """Whether only their spelling makes the two the same."""
        if root(term.key) == root(other.key) or not term.senses.isdisjoint(other.senses):
            return False
        return self._misspells(term, other) or self._misspells(other, term)

    def found(self, term: Term, bag: Bag) -> bool:
        if term.key in bag.keys or not term.senses.isdisjoint(bag.senses):
            return True
        return len(bag.terms) <= _MAX_SPELL_CHECKED and any(self.same(term, other) for other in bag.terms)

    def is_misspelt_grammar(self, term: Term) -> bool:
        if term.is_name or self._known.knows(term.key) or term.key in self._board:
            return False
        return any(is_typo(term.word, word) for word in _OFTEN_MISSPELT)

    def _misspells(self, term: Term, other: Term) -> bool:
        if (self._known.knows(term.key) and term.word != other.word[:-1]) or (
            term.key in self._board and other.key in self._board
        ):
            return False
        if term.is_name and other.is_name and min(len(term.word), len(other.word)) < 6:
            return False  # Short names that look alike are usually two people or two products.
        return (
            is_typo(term.word, other.word)
            or is_typo(term.word.removesuffix("s") or "s", other.word.removesuffix("s") or "s")
            or (len(term.key) > 4 and is_typo(term.key, other.key))
            or is_abbreviation(term.key, other.word)
        )


@dataclass
class Alignment:
    asked: Question
    saved: Question
    answer: Bag
    """The ruling's answer, up to its first reservation."""
    speller: Speller
    cited: bool
    """The worker names or quotes this ruling."""

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """Positions of an asked and a saved term that mean the same. A saved term answers for one only."""
        asked, saved = self.asked.terms, self.saved.terms
        pairs = [*_joined(asked, saved), *((i, j) for j, i in _joined(saved, asked))]
        left = [i for i in range(len(asked)) if all(i != paired for paired, _ in pairs)]
        free = [j for j in range(len(saved)) if all(j != paired for _, paired in pairs)]
        for exactly in (True, False):
            for i in list(left):
                for j in free:
                    if (not exactly or asked[i].key == saved[j].key) and self.speller.same(
                        asked[i], saved[j]
                    ):
                        pairs.append((i, j))
                        left.remove(i)
                        free.remove(j)
                        break
        return sorted(pairs)

    @cached_property
    def unpaired(self) -> list[Term]:
        """Asked terms that the saved question lacks."""
        rest = _unpaired(self.asked.terms, {i for i, _ in self.pairs})
        return [term for term in rest if not self.speller.is_misspelt_grammar(term)]

    @cached_property
    def unasked(self) -> list[Term]:
        """Saved terms that the asking sentences lack."""
        rest = _unpaired(self.saved.terms, {j for _, j in self.pairs})
        asked = {term.key for term in self.asked.terms}
        return [term for term in rest if term.key not in asked or term.phrase]

    @cached_property
    def dropped(self) -> list[Term]:
        """Saved terms that are nowhere in the reason."""
        return [term for term in self.unasked if not self.speller.found(term, self.asked.status)]


def _unpaired(terms: Sequence[Term], paired: set[int]) -> list[Term]:
    # "How long" is paired whole once either word is paired with "duration".
    phrases = {terms[at].phrase for at in paired} - {""}
    return [term for at, term in enumerate(terms) if at not in paired and term.phrase not in phrases]


def _joined(terms: Sequence[Term], others: Sequence[Term]) -> list[tuple[int, int]]:
    """Pairs where one term stands for a run of `others`, as a compound or as its initials."""
    keys = {other.key for other in others}
    loose = [(i, term) for i, term in enumerate(terms) if term.key not in keys and not term.is_number]
    pairs = []
    for size in (2, 3) if loose else ():
        for start in range(len(others) - size + 1):
            words = [other.word for other in others[start : start + size]]
            compound, initials = "".join(words).removesuffix("s"), "".join(word[0] for word in words)
            for i, term in loose:
                if term.word.removesuffix("s") == compound or (term.is_name and term.word == initials):
                    pairs += [(i, j) for j in range(start, start + size)]
    return pairs
