"""The rulings that stood as a board's history went by: those really saved, and those that we suppose."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from upheld.rulings import Matcher, Ruling
from upheld.rulings.drafting import Draft
from upheld.rulings.log import MAX_WORDINGS
from upheld.rulings.matching import restates


@dataclass
class Term:
    """The revisions during which a ruling stood: from `since` to just before `until`."""

    ruling: Ruling
    since: int
    until: int | None = None
    profile: str | None = None


@dataclass
class Terms:
    """Of all a board's books."""

    all: list[Term] = field(default_factory=list)
    revision: int = 0
    """How many times the board's rulings have changed."""


class Book:
    """The rulings that all profiles share or, with a `profile`, those that it keeps to itself."""

    def __init__(self, terms: Terms, given: Sequence[Ruling] = (), profile: str | None = None) -> None:
        self._terms, self._profile = terms, profile
        self._standing = {ruling.id: Term(ruling, 0, None, profile) for ruling in given}
        terms.all += self._standing.values()
        self._matchers: dict[str | None, Matcher] = {}
        self._stored: set[str] = set()
        self._real_ids: dict[str, str] = {}
        """For each id that an answer named, the id of the ruling that now stands in its place."""

    def matcher(self, client: str | None) -> Matcher:
        """A client's own rulings, and general ones on other questions."""
        if client not in self._matchers:
            rulings = [term.ruling for term in self._standing.values()]
            self._matchers[client] = Matcher([each for each in rulings if not each.client])
            for ruling in (each for each in rulings if client and each.client == client):
                self._offer(ruling, client)
        return self._matchers[client]

    def store(self, id: str, ruling: Ruling | None) -> None:
        """Follow the plugin's own log. A ruling that was really saved replaces one that we supposed."""
        self._stored.add(id)
        self._terms.revision += 1
        supposed = [each.id for each in self._twins(ruling) if each.id not in self._stored] if ruling else []
        for old in (each for each in (id, *supposed) if each in self._standing):
            self._end(old)
        if ruling:
            self._begin(ruling)

    def suppose(self, saved: Draft, client: str | None, precedent: str | None) -> None:
        """The answer replaces those to the same question: two that differ would only ever be suggested."""
        twins = self._twins(Ruling("", saved.question, saved.answer, client=client))
        if any(each.id in self._stored for each in twins):
            return
        reused = self._real_ids.get(precedent or "")
        self._terms.revision += 1
        # Ids of our own cannot be confused with a real `P-3` that a worker cites.
        id = precedent if precedent and reused in (None, precedent) else f"H-{self._terms.revision}"
        wordings: list[str] = []
        for old in dict.fromkeys([*(each.id for each in twins), reused]):
            if old and old in self._standing:
                ended = self._end(old)
                wordings += (ended.question, *ended.also)
                self._real_ids[old] = id
        also = [each for each in dict.fromkeys(wordings) if not restates(each, saved.question)]
        self._real_ids[id] = id
        self._begin(Ruling(id, saved.question, saved.answer, also=tuple(also[-MAX_WORDINGS:]), client=client))

    def _twins(self, ruling: Ruling) -> list[Ruling]:
        return [
            each
            for each in self.matcher(ruling.client).twins(ruling.question)
            if each.client == ruling.client
        ]

    def _begin(self, ruling: Ruling) -> None:
        self._standing[ruling.id] = Term(ruling, self._terms.revision, None, self._profile)
        self._terms.all.append(self._standing[ruling.id])
        for client in self._matchers:
            if ruling.client in (None, client):
                self._offer(ruling, client)

    def _offer(self, ruling: Ruling, client: str | None) -> None:
        """Of two rulings on one question, a client's cards see only the client's."""
        matcher = self._matchers[client]
        rivals = (
            [each for each in matcher.twins(ruling.question) if each.client != ruling.client]
            if client
            else []
        )
        if rivals and not ruling.client:
            return
        for rival in rivals:
            matcher.remove(rival.id)
        matcher.add(ruling)

    def _end(self, id: str) -> Ruling:
        term = self._standing.pop(id)
        term.until = self._terms.revision
        if term.ruling.client:  # It may have hidden a general ruling.
            self._matchers.pop(term.ruling.client, None)
        else:
            for matcher in self._matchers.values():
                if term.ruling in matcher.rulings:
                    matcher.remove(id)
        return term.ruling
