"""Finding records by what people call them. Only an exact match ever picks a record; the rest is offered."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache, partial
from typing import NamedTuple

from ..text import one_line
from .catalog import Catalog
from .errors import NotebookError
from .names import typos
from .record import Entry, Name

MAX_QUERY = 200
_NAMED = 10


class Quality(IntEnum):
    """Best first."""

    ID = 0
    """The id, letter for letter. It wins, so that every record can be named."""
    EXACT = 1
    """The same but for letter case and spacing."""
    SPELLING = 2
    """The same but for accents and punctuation."""
    CORE = 3
    """The same but for word order, "the" or a legal form."""
    WORDS = 4
    """Each word asked for is in the name."""
    PREFIX = 5
    """Each word asked for starts a word of the name."""
    WITH_CLIENT = 6
    """The words are shared out between a project's name and its client's."""
    TYPO = 7
    WITHIN = 8
    """What was asked for is somewhere inside the name."""
    LONGER = 9
    """What was asked for holds the whole name, and more."""


class Match(NamedTuple):
    quality: Quality
    distance: int
    """Orders matches of one quality: the slips of a typo, or the words that were left out."""
    entry: Entry
    name: Name


class _Query:
    def __init__(self, text: str) -> None:
        self.text = text.strip()
        self.name = Name.of("query", self.text[:MAX_QUERY])
        self._core = sorted(self.name.core)
        # Libraries repeat their names and words, so each is compared once.
        self._compared: dict[tuple[str, ...], tuple[Quality, int] | None] = {}
        self._word_typos = [cache(partial(_word_slips, word)) for word in self.name.core]

    def exactly(self, name: Name) -> Quality | None:
        if name.field == "id" and name.value == self.text:
            return Quality.ID
        if name.folded == self.name.folded:
            return Quality.EXACT
        return Quality.SPELLING if name.letters and name.letters == self.name.letters else None

    def compare(self, name: Name) -> tuple[Quality, int] | None:
        if (exact := self.exactly(name)) is not None:
            return exact, 0
        if name.words not in self._compared:
            self._compared[name.words] = self._loosely(name)
        return self._compared[name.words]

    def _loosely(self, name: Name) -> tuple[Quality, int] | None:
        asked = self.name
        if not asked.words or not name.words:
            return None
        if name.core_letters == asked.core_letters:
            return Quality.CORE, 0
        if asked.core[0] in name.letters:
            if sorted(name.core) == self._core:
                return Quality.CORE, 0
            if all(word in name.words for word in asked.core):
                return Quality.WORDS, 0
            if all(any(own.startswith(word) for own in name.words) for word in asked.core):
                return Quality.PREFIX, 0
        if (slips := typos(asked.core_letters, name.core_letters) or self._slips_by_word(name)) is not None:
            return Quality.TYPO, slips
        # Scripts without spaces have no word starts, and say in two characters what takes us four.
        if len(asked.letters) >= (4 if asked.letters.isascii() else 2) and asked.letters in name.letters:
            return Quality.WITHIN, 0
        if len(name.core_letters) > 2 and name.core[0] in asked.words and set(name.core) <= set(asked.words):
            return Quality.LONGER, -len(name.core)
        return None

    def besides(self, client: Entry) -> set[str]:
        """The words that are left once the client's are taken out. None are, if it is not mentioned."""
        asked = set(self.name.core)
        rest = asked.difference(*(name.words for name in client.names))
        return rest if rest != asked else set()

    def _slips_by_word(self, name: Name) -> int | None:
        total = 0
        for against in self._word_typos:
            if not (counts := [count for count in map(against, name.words) if count is not None]):
                return None
            total += min(counts)
        return total


def _word_slips(typed: str, own: str) -> int | None:
    """A word that is cut short or drawn out, as in Transportation for Transport, counts as one slip."""
    if typed[0] == own[0] and typed != own:
        cut_short, drawn_out = own.startswith(typed), typed.startswith(own)
        if (cut_short and len(typed) > 2) or (drawn_out and len(own) > 4):
            return 1
    return typos(typed, own)


def find(entries: Sequence[Entry], text: str) -> list[Match]:
    """Each record that `text` could mean, the best first."""
    query, matches = _Query(text), []
    leftovers = {entry.id: query.besides(entry) for entry in entries if entry.kind == "client"}
    for entry in entries:
        found = [Match(*how, entry, name) for name in entry.names if (how := query.compare(name))]
        if rest := leftovers.get(entry.client):
            covering = (name for name in entry.names if rest <= set(name.words))
            found += [
                Match(Quality.WITH_CLIENT, len(name.core) - len(rest), entry, name) for name in covering
            ]
        if found:
            matches.append(min(found, key=lambda match: match[:2]))
    return sorted(matches, key=lambda match: (*match[:2], match.entry.kind, match.name.folded))


def best(matches: Sequence[Match]) -> list[Entry]:
    """The records that tie for first place. A client stands for those of its own projects that do."""
    tied = [match.entry for match in matches if match[:2] == matches[0][:2]]
    clients = {entry.id for entry in tied if entry.kind == "client"}
    return [entry for entry in tied if entry.client not in clients]


def named(entries: Iterable[Entry], text: str) -> list[Entry]:
    """The records whose id, name or alias is `text`."""
    query = _Query(text)
    found = [
        (quality, entry)
        for entry in entries
        for name in entry.names
        if (quality := query.exactly(name)) is not None
    ]
    closest = min((quality for quality, _ in found), default=None)
    return list(dict.fromkeys(entry for quality, entry in found if quality == closest))


def of_kind(catalog: Catalog, kind: str) -> list[Entry]:
    """With the records whose kind is unreadable: one of those may be the one that is meant."""
    other = "project" if kind == "client" else "client"
    return [entry for entry in catalog.entries if entry.kind != other]


def resolve(catalog: Catalog, text: str, kind: str | None = None, *, client: str | None = None) -> Entry:
    """The one sound record that `text` names. Ids are tried first, then clients, then projects."""
    pools = [of_kind(catalog, each) for each in ([kind] if kind else ["client", "project"])]
    everything = list(dict.fromkeys(entry for pool in pools for entry in pool))
    own = [entry for entry in everything if entry.client == client]
    same_id = [entry for entry in everything if entry.id and entry.id == text.strip()]
    found = same_id or next(filter(None, (named(pool, text) for pool in (own, *pools))), [])
    asked = repr(one_line(text, 80))
    if len(found) > 1:
        shared = len({entry.id for entry in found}) == 1
        listed = "; ".join(entry.path if shared else _called(entry) for entry in found[:_NAMED])
        advice = "Give each file an id of its own" if shared else "Use an id"
        raise NotebookError(
            "ambiguous", f"{asked} names {len(found)} records: {listed}. {advice}.", candidates=_briefs(found)
        )
    if not found:
        near = [match.entry for match in find(everything, text)[:5]]
        hint = f" Did you mean {' or '.join(map(_called, near))}?" if near else ""
        message = f"No {kind or 'client or project'} is called {asked}.{hint}"
        raise NotebookError("not_found", message, candidates=_briefs(near))
    if found[0].problems:
        raise found[0].error()
    return found[0]


def look_alikes(entries: Sequence[Entry], names: Iterable[str]) -> list[Entry]:
    """The records that a new one with these names may duplicate."""
    return list(
        dict.fromkeys(
            match.entry
            for text in names
            for match in find(entries, text)
            if match.quality not in (Quality.PREFIX, Quality.WITHIN) and not _another_number(text, match)
        )
    )


def _another_number(text: str, match: Match) -> bool:
    """Website 2027 is not a misspelling of Website 2026."""
    asked = Name.of("query", text).letters
    numbers = ["".join(filter(str.isdigit, letters)) for letters in (asked, match.name.letters)]
    return match.quality == Quality.TYPO and all(numbers) and numbers[0] != numbers[1]


def _called(entry: Entry) -> str:
    return one_line(f"{one_line(entry.name, 80)} ({entry.id or entry.path})")


def _briefs(entries: Sequence[Entry]) -> list[dict[str, str | None]]:
    return [entry.brief() for entry in entries[:_NAMED]]
