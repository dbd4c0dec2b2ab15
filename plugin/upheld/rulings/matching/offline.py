"""The offline stage: rank the rulings, and veto only a restatement that nothing speaks against."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from ...text import one_line
from ..citations import RULING_ID, cited_ids, named_ids, quotes
from ..ruling import Ruling
from . import ask_checks, cues, status_checks
from .alignment import Alignment, Bag, Question, Speller, questions
from .index import Index
from .lexicon import translated_keys
from .match import RELATED_SIMILARITY, Candidate, Match
from .objection import CONFLICT, DECISIVE, SLIGHT, Objection, points_back
from .terms import Term, keys_of, read

MAX_REASON = 20_000
"""Of a longer reason only the two ends are read, and it is never vetoed."""
MAX_CANDIDATES = 12
_EXAMINED = 3
_MAX_ASK_TERMS = 80
_MAX_SEARCH_KEYS = 150
_STATUS_WEIGHT = 0.55
_CITED_SIMILARITY = 0.4

# As an aside only: in "delete the LOG-01 volume", the same shape is the object.
_TICKET = re.compile(
    r"(?:\(|\b(?:for|in|per) )(?:(?!PROD|DEV|QA)[A-Z]{2,10}-\d{2,}|#\d{2,}|t_[0-9a-f]{6,})\b\)?"
)


class _Examined(NamedTuple):
    candidate: Candidate
    doubt: float


class Matcher:
    """A board's active rulings, oldest first. Building one costs nothing until it is first used."""

    def __init__(self, rulings: Sequence[Ruling]) -> None:
        self._added = list(rulings)
        self._by_id = {ruling.id: ruling for ruling in rulings}
        self._by_wording = {
            _words(text): ruling for ruling in rulings for text in (ruling.question, *ruling.also)
        }
        self._saved: dict[str, list[Question]] = {}

    @property
    def rulings(self) -> Collection[Ruling]:
        return self._by_id.values()

    def add(self, ruling: Ruling) -> None:
        """For replaying a history, where rebuilding after every answer would take quadratic time."""
        self._index.add(ruling)
        self._added.append(ruling)
        self._by_id[ruling.id] = ruling
        self._by_wording |= {_words(text): ruling for text in (ruling.question, *ruling.also)}

    def remove(self, id: str) -> None:
        ruling = self._by_id.pop(id)
        self._index.remove(next(at for at in reversed(range(len(self._added))) if self._added[at] is ruling))

    def match(self, reason: str) -> Match:
        if not self.rulings:
            return Match("pass", reasons=("the board has no active ruling",))
        cut = len(reason) > MAX_REASON
        if cut:
            reason = f"{reason[: MAX_REASON // 2]}\n{reason[-MAX_REASON // 2 :]}"
        asked = questions(_without_ids(reason))
        candidates, cited = self._candidates(reason, asked[-1])
        if not candidates:
            return Match("pass", reasons=("no ruling shares a word with the question",))
        examined = []
        close = [each for each in candidates[:_EXAMINED] if each.similarity >= candidates[0].similarity / 2]
        for candidate in close:
            found = self._objections(reason, asked, candidate.ruling, candidate.ruling.id in cited)
            if cut:
                found.append(Objection(CONFLICT, f"the reason is longer than {MAX_REASON:,} characters"))
            texts = tuple(dict.fromkeys(objection.text for objection in sorted(found, reverse=True)))
            examined.append(
                _Examined(Candidate(candidate.ruling, candidate.similarity, texts), _doubt(found))
            )
        return _conclude(examined, candidates[len(close) :], asked[-1])

    def is_contested(self, ruling: Ruling) -> bool:
        """Whether another ruling gives a different answer to this one's question."""
        return any(
            _words(each.ruling.ruling) != _words(ruling.ruling)
            for each in self.match(ruling.question).candidates[:2]
            if Matcher([each.ruling]).match(ruling.question).ruling
        )

    def by_relevance(self, text: str, limit: int = 60) -> list[Ruling]:
        """All rulings: up to `limit` that resemble `text`, best first, and then the rest, newest first."""
        text = text[:MAX_REASON]
        named = [self._by_id[id] for id in named_ids(text) if id in self._by_id]
        ranked = self._index.rank(self._search_keys(read(text).terms, ()), limit)
        return list(
            dict.fromkeys([*named, *(self._added[at] for at, _ in ranked), *reversed(self._by_id.values())])
        )

    @cached_property
    def _index(self) -> Index:
        index = Index()
        for ruling in self._added:
            index.add(ruling)
        return index

    @staticmethod
    def _search_keys(asked: Sequence[Term], status: Sequence[Term]) -> dict[str, float]:
        weights: dict[str, float] = {}
        for terms, weight in ((asked, 1.0), (status, _STATUS_WEIGHT)):
            for key in (key for term in terms for key in (term.key, term.phrase) if key):
                if len(weights) < _MAX_SEARCH_KEYS:
                    weights.setdefault(key, weight)
        return weights

    def _candidates(self, reason: str, asked: Question) -> tuple[list[Candidate], set[str]]:
        """Rulings that resemble the reason, those that it cites or quotes first; and the ids of those."""
        terms = asked.everything.terms if asked.reading.guessed else asked.terms
        keys = self._search_keys(terms, asked.status.terms)
        if asked.is_foreign:
            keys = dict.fromkeys(translated_keys(" ".join(asked.reading.asks)), 1.0) | keys
        ranked = self._index.rank(keys, MAX_CANDIDATES)
        similarity = {self._added[at]: score for at, score in ranked}
        cited = [self._by_id[id] for id in cited_ids(reason) if id in self._by_id][:MAX_CANDIDATES]
        cited += quotes(reason, list(similarity))
        for ruling in similarity:
            if ruling.keys and keys_of(" ".join(ruling.keys)) <= asked.everything.keys:
                similarity[ruling] = max(similarity[ruling], RELATED_SIMILARITY)
        for ruling in cited:
            similarity[ruling] = max(similarity.get(ruling, 0.0), _CITED_SIMILARITY)
        # A ruling with many wordings resembles each of them only in part.
        if (exact := self._by_wording.get(_words(reason))) and self._by_id.get(exact.id) is exact:
            similarity[exact] = 1.0
        best_first = sorted(similarity, key=lambda ruling: -similarity[ruling])[:MAX_CANDIDATES]
        return [Candidate(ruling, similarity[ruling]) for ruling in best_first], {
            ruling.id for ruling in cited
        }

    def _objections(self, reason: str, asked: list[Question], ruling: Ruling, cited: bool) -> list[Objection]:
        """The objections to whichever wording of the ruling fits best."""
        wordings = (ruling.question, *ruling.also)
        if not (wordings := tuple(wording for wording in wordings if self._stands_alone(wording))):
            return [Objection(CONFLICT, "the saved question does not say what it was about")]
        if any(
            _words(wording) == _words(reason) for wording in wordings if abs(len(wording) - len(reason)) < 40
        ):
            return []
        # The card's own ticket number says nothing, unless the ruling was about a ticket.
        if _TICKET.search(reason) and not _TICKET.search(ruling.question):
            asked = questions(_without_ids(_TICKET.sub(" ", reason)))
        granted = read(cues.RESERVATION.split(ruling.ruling, maxsplit=1)[0]).terms
        answer = Bag(term for term in granted if term.key != "not")
        speller = Speller(self._index)
        alignments = [
            Alignment(question, saved, answer, speller, cited)
            for wording in wordings
            for saved in self._readings(wording)
            for question in asked
            if max(len(question.terms), len(saved.terms)) <= _MAX_ASK_TERMS
        ]
        checks = (*ask_checks.CHECKS, *status_checks.CHECKS)
        found = ([objection for check in checks for objection in check(each)] for each in alignments)
        return min(found, key=_doubt, default=[Objection(CONFLICT, "the question is too long to compare")])

    def _stands_alone(self, wording: str) -> bool:
        """ "Should I proceed?" and "Can I delete it?" are asked about all sorts of things."""
        [saved] = self._readings(wording)
        return len(saved.everything.terms) > points_back(saved)

    def _readings(self, wording: str) -> list[Question]:
        if wording not in self._saved:
            # Of a saved question made of plain statements, the last is the likeliest ask.
            self._saved[wording] = questions(_without_ids(wording))[-1:]
        return self._saved[wording]


def _without_ids(text: str) -> str:
    return RULING_ID.sub("ruling", text)


def _words(text: str) -> str:
    """Only the first letter's case is ignored: `-d` and `-D` are different requests."""
    line = " ".join(text.split()).rstrip("?.! ")
    return line[:1].lower() + line[1:]


def _doubt(objections: Sequence[Objection]) -> float:
    return sum(objection.weight for objection in objections)


def _conclude(examined: list[_Examined], others: list[Candidate], asked: Question) -> Match:
    best = min(examined, key=lambda each: each.doubt)
    if best.doubt >= DECISIVE:
        best = examined[0]
    ruling = best.candidate.ruling
    ordered = (best.candidate, *(each.candidate for each in examined if each is not best), *others)
    confidence = DECISIVE / (DECISIVE + best.doubt)
    reasons = tuple(f"asks: {one_line(ask, 200)}" for ask in asked.reading.asks[:3])
    rivals = [
        each.candidate.ruling.id
        for each in examined
        if each.doubt < min(best.doubt + SLIGHT, DECISIVE)
        and _words(each.candidate.ruling.ruling) != _words(ruling.ruling)
    ]
    if rivals:
        why = f"{ruling.id} and {rivals[0]} fit equally well and give different answers"
        return Match("suggest", ordered, (*reasons, why), min(confidence, 0.5))
    if best.doubt < DECISIVE:
        why = f"restates {ruling.id}, with no conflict of object, environment, amount, action or exception"
        return Match("veto", ordered, (*reasons, why), confidence)
    if best.candidate.similarity < RELATED_SIMILARITY:
        return Match("pass", ordered, (*reasons, "no ruling is close to the question"), confidence)
    why = f"{ruling.id} is related but may not settle it: {'; '.join(best.candidate.objections[:3])}"
    return Match("suggest", ordered, (*reasons, why), confidence)
