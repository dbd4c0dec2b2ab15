"""The offline stage. Words find the ruling, but they veto only a reason that repeats it word for word."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from ...masking import mask_secrets
from ..citations import RULING_ID, cited_ids, named_ids, quotes
from ..ruling import Ruling
from .index import Index
from .match import CLOSE_SIMILARITY, MAX_RELATED, Candidate, Match
from .reach import CONFIDENTIAL, limit_of, spelled_out
from .wording import difference, restates, statements, subject, wording
from .words import keys

MAX_REASON = 20_000
"""Of a longer reason only the two ends are read, and it is never stopped."""
MAX_CANDIDATES = 12
# Similarity times familiarity. About one question in ten from another project reaches it by chance.
_RELATED = 0.022
_LEAST_RELATED = 0.04


class Matcher:
    """A board's active rulings, oldest first. Building one costs nothing until it is first used."""

    def __init__(self, rulings: Sequence[Ruling]) -> None:
        self._by_id = {ruling.id: ruling for ruling in rulings}

    @property
    def rulings(self) -> Collection[Ruling]:
        return self._by_id.values()

    def add(self, ruling: Ruling) -> None:
        """For replaying a history, where rebuilding after every answer would take quadratic time."""
        self._index.add(ruling)
        self._by_id[ruling.id] = ruling

    def remove(self, id: str) -> None:
        self._index.remove(id)
        del self._by_id[id]

    def match(self, reason: str) -> Match:
        if not self.rulings:
            return Match("pass", reasons=("the board has no active ruling",))
        if too_long := len(reason) > MAX_REASON:
            reason = f"{reason[: MAX_REASON // 2]}\n{reason[-MAX_REASON // 2 :]}"
        related = self._related_similarity(reason)
        similarity, cited = self._similarities(reason, related)
        best_first = sorted(similarity, key=lambda ruling: (-similarity[ruling], ruling not in cited))
        candidates = [
            Candidate(
                ruling, similarity[ruling], self._objections(reason, ruling) if place < MAX_RELATED else ()
            )
            for place, ruling in enumerate(best_first[:MAX_CANDIDATES])
        ]
        if not candidates or candidates[0].similarity < related:
            confidence = candidates[0].similarity if candidates else 0.0
            match = Match("pass", tuple(candidates), ("no ruling is close to the question",), confidence)
        elif too_long:
            match = _suggestion(candidates, f"the reason is longer than {MAX_REASON:,} characters")
        else:
            match = self._stop(reason, candidates, cited) or _suggestion(
                candidates, candidates[0].objections[0]
            )
        return replace(match, related_similarity=related)

    def twins(self, question: str) -> list[Ruling]:
        """The rulings that have this very question among their wordings."""
        return [
            ruling
            for ruling in self._index.holding(" ".join(statements(question)))
            if any(restates(question, each) for each in (ruling.question, *ruling.also))
        ]

    def is_contested(self, ruling: Ruling) -> bool:
        """Whether another ruling gives a different answer to this one's question."""
        answer = wording(spelled_out(ruling).ruling)
        return any(
            wording(spelled_out(twin).ruling) != answer
            for question in (ruling.question, *ruling.also)
            for twin in self.twins(question)
        )

    def obstacle(self, reason: str, ruling: Ruling, *, judged: bool = False) -> str | None:
        """Why this ruling may not stop this reason, however well it fits."""
        if (limit := limit_of(ruling)) and not (judged and limit.for_judge):
            return limit.why
        # An overturned wording is stored with its secrets masked.
        if any(restates(asked, never) for never in ruling.never for asked in (reason, mask_secrets(reason))):
            return "a person overturned its veto of this wording"
        if self.is_contested(ruling):
            return "another ruling answers the same question differently"
        return None

    def by_relevance(self, text: str, limit: int = 60) -> list[Ruling]:
        """All rulings: up to `limit` that resemble `text`, best first, and then the rest, newest first."""
        text = text[:MAX_REASON]
        named = [self._by_id[id] for id in named_ids(text) if id in self._by_id]
        ranked = (ruling for ruling, _ in self._index.rank(text, limit))
        return list(dict.fromkeys([*named, *ranked, *reversed(self._by_id.values())]))

    @cached_property
    def _index(self) -> Index:
        index = Index()
        for ruling in self.rulings:
            index.add(ruling)
        return index

    def _related_similarity(self, reason: str) -> float:
        """A paraphrase may share one word with its ruling. Among foreign words, one is only chance."""
        familiarity = self._index.familiarity(reason)
        return (
            min(max(_RELATED / familiarity, _LEAST_RELATED), CLOSE_SIMILARITY)
            if familiarity
            else CLOSE_SIMILARITY
        )

    def _similarities(self, reason: str, related: float) -> tuple[dict[Ruling, float], list[Ruling]]:
        """How much each of the best rulings resembles the reason, and which of them it cites or quotes."""
        similarity = dict(self._index.rank(RULING_ID.sub(" ", reason), MAX_CANDIDATES))
        named = [self._by_id[id] for id in cited_ids(reason) if id in self._by_id][:MAX_CANDIDATES]
        # Every board has a P-1, and a worker may have read of another board's.
        says_more = bool(named) and subject(RULING_ID.sub(" ", reason)) == "own"
        cited = [each for each in named if not says_more or similarity.get(each, 0.0) >= related]
        cited += quotes(reason, list(similarity))
        said = set(keys(reason))
        for ruling in similarity:
            if ruling.keys and said.issuperset(keys(" ".join(ruling.keys))):
                similarity[ruling] = max(similarity[ruling], related)
        for ruling in cited:
            similarity[ruling] = max(similarity.get(ruling, 0.0), CLOSE_SIMILARITY)
        # Only a twin scores 1, so that it comes first.
        similarity = {ruling: _below_one(score) for ruling, score in similarity.items()}
        similarity |= dict.fromkeys(reversed(self.twins(reason)), 1.0)
        # A related ruling is copied onto the card, where its next worker would read it.
        return {
            each: score for each, score in similarity.items() if limit_of(each) is not CONFIDENTIAL
        }, cited

    def _objections(self, reason: str, ruling: Ruling) -> tuple[str, ...]:
        found = [self.obstacle(reason, ruling)]
        if not any(restates(reason, each) for each in (ruling.question, *ruling.also)):
            found.append(
                f"the reason is not its question word for word: {difference(reason, ruling.question)}"
            )
        elif subject(reason) != "own":
            found.append("the question says too little to show that it is about the same thing")
        return tuple(filter(None, found))

    def _stop(self, reason: str, candidates: list[Candidate], cited: Sequence[Ruling]) -> Match | None:
        best = candidates[0]
        close = [each for each in candidates if each.similarity >= CLOSE_SIMILARITY]
        # A client's own ruling outranks a general one, in whatever words it was asked.
        outranking = [each for each in close if each.ruling.client and not best.ruling.client]
        if not best.objections and not outranking:
            return Match("veto", tuple(candidates), (f"restates {best.ruling.id} word for word",), 1.0)
        if not close or (not cited and subject(reason) == "elsewhere"):
            return None
        chosen = next(iter([*outranking, *(each for each in close if each.ruling in cited), best]))
        if self.obstacle(reason, chosen.ruling):
            return None if best.objections else _suggestion(candidates, "a client's ruling may outrank it")
        how = "cites or quotes" if chosen.ruling in cited else "is very close to"
        reasons = (f"sent back once: the reason {how} {chosen.ruling.id}", *chosen.objections)
        ordered = (chosen, *(each for each in candidates if each is not chosen))
        return Match("suggest", ordered, reasons, chosen.similarity, sent_back=True)


def _below_one(score: float) -> float:
    """Keeps the order of high scores."""
    return score if score <= 0.9 else 1 - 0.09 / score


def _suggestion(candidates: Sequence[Candidate], objection: str) -> Match:
    best = candidates[0]
    why = f"{best.ruling.id} is related, but {objection}"
    return Match("suggest", tuple(candidates), (why,), best.similarity)
