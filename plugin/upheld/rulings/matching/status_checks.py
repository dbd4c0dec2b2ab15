"""Objections from the rest of the reason: the same sentence can be asked about a different case."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from . import cues
from .alignment import Alignment
from .lexicon import lexicon
from .objection import (
    CONFLICT,
    DECISIVE,
    MINOR,
    SERIOUS,
    SLIGHT,
    Objection,
    form,
    nature,
    points_back,
    quoted,
)
from .terms import Term, read

_CURRENCIES = "$€£¥₹"


def exceptions(a: Alignment) -> Iterator[Objection]:
    saved = a.saved.text.lower()
    for pattern, weight, meaning in (
        (cues.EXCEPTION, DECISIVE, "asks for an exception"),
        (cues.OTHER_CASE, DECISIVE, "describes another case"),
        (cues.SETBACK, DECISIVE if form(a.saved) == "yes or no" else MINOR, "reports a setback"),
        (cues.COMPLICATION, SLIGHT, "reports a complication"),
    ):
        if cue := next((cue for cue in _cues_in(a.asked.text, pattern) if cue.lower() not in saved), None):
            yield Objection(weight, f'{meaning} ("{cue}")')


@lru_cache(maxsize=8)  # Each candidate is examined against the same reason.
def _cues_in(text: str, pattern: re.Pattern[str]) -> list[str]:
    return [cue[0] for cue in pattern.finditer(text)]


def further_requests(a: Alignment) -> Iterator[Objection]:
    """A veto would lose the second half of a block that asks two things."""
    if a.asked.reading.guessed and not a.saved.reading.guessed:
        yield Objection(MINOR, "no sentence is clearly the question")
    if a.unpaired and len(a.asked.reading.asks) > len(a.saved.reading.asks):
        yield Objection(SERIOUS, "asks more than one thing")
    elif a.unpaired and a.asked.words.count("and") > a.saved.words.count("and") + a.asked.words.count(
        "ahead"
    ):
        yield Objection(SERIOUS, 'joins something else on with "and"')
    if {"too", "also"} & {*a.asked.words[1:]} - {*a.saved.words}:
        yield Objection(DECISIVE, "asks for something on top of the ruling")
    ruling = a.saved.everything
    for need in a.asked.reading.needs:
        if new := [
            term for term in read(need).terms if nature(term) != "light" and not a.speller.found(term, ruling)
        ]:
            yield Objection(
                DECISIVE if cues.ADDRESSED.search(need) else MINOR, f"may also need {quoted(new)}"
            )


def hazards(a: Alignment) -> Iterator[Objection]:
    """A veto tells the worker to go on, so it must not seem to bless something that cannot be undone."""
    known = lexicon()
    planned = [term for plan in _cues_in(a.asked.text, cues.PLAN) for term in read(plan).terms]
    ruled = a.saved.everything.senses | a.answer.senses
    if acts := [
        term for term in planned if term.senses & known.destructive and term.senses.isdisjoint(ruled)
    ]:
        yield Objection(DECISIVE, f"announces the destructive act {quoted(acts)}")
    if any(term.senses & known.destructive for term in a.asked.terms):
        places = [term for term in a.asked.status.terms if term.word in ("production", "prod")]
        if places and places[0].senses.isdisjoint(ruled):
            yield Objection(DECISIVE, "asks for a destructive act, and the status speaks of production")


def saved_circumstances(a: Alignment) -> Iterator[Objection]:
    """A saved question may have taken its subject from the sentences around it."""
    if a.cited and not a.asked.terms:
        return
    lost = [term for term in a.saved.status.terms if not a.speller.found(term, a.asked.everything)]
    leans = points_back(a.saved) or len(a.saved.terms) < 3
    vital = [
        term
        for term in lost
        if (term.key in a.answer.keys and nature(term) != "light" and not a.cited)
        or (leans and nature(term) in ("name", "environment"))
    ]
    names = [
        term for term in a.asked.status.terms if term.is_name and term.key not in a.saved.everything.keys
    ]
    if names and form(a.saved) == "yes or no":  # Each names its own subject, and they differ.
        vital += [term for term in lost if term.is_name]
    if vital:
        yield Objection(DECISIVE, f"the ruling was about {quoted(vital)}")
    elif leans and lost and not any(a.speller.found(term, a.saved.status) for term in a.unpaired):
        yield Objection(
            MINOR * sum(nature(term) != "light" for term in lost), f"the ruling was about {quoted(lost)}"
        )


def asked_circumstances(a: Alignment) -> Iterator[Objection]:
    status = a.asked.status.terms
    if not status:
        return
    if points_back(a.asked) and not points_back(a.saved):
        yield Objection(MINOR if a.dropped else SLIGHT, "the question points at something in the status")
    places = lexicon().places
    named = places & {*a.saved.everything.senses}
    if named and not any(term.senses & named for term in a.asked.terms):
        others = [term for term in status if term.senses & places and not term.senses & named]
        if others:
            yield Objection(DECISIVE, f"the status names another environment, {quoted(others)}")
    if form(a.saved) in ("yes or no", "fragment"):
        limits = _amounts((*a.saved.terms, *a.answer.terms))
        asked = _amounts(a.asked.terms)
        for unit, amount in _amounts(status).items():
            if unit in limits and unit not in asked and amount > limits[unit]:
                yield Objection(
                    CONFLICT, f"the status names {amount:g} ({unit}), above the ruling's {limits[unit]:g}"
                )


def _amounts(terms: Sequence[Term]) -> dict[str, float]:
    """The largest amount of each unit."""
    amounts: dict[str, float] = {}
    for at, term in enumerate(terms):
        if not term.is_number:
            continue
        priced = at > 0 and terms[at - 1].key in _CURRENCIES
        if priced or at + 1 < len(terms):
            unit = terms[at - 1 if priced else at + 1].key
            with suppress(ValueError):  # A version or a time of day.
                amounts[unit] = max(amounts.get(unit, 0), float(term.key))
    return amounts


CHECKS = (exceptions, further_requests, hazards, saved_circumstances, asked_circumstances)
