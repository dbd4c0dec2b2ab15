"""Objections from the asking sentences: is this the saved question, in other words at most?"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from .alignment import Alignment, Bag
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
from .stems import stem
from .terms import Term

_NEVER_ADDED = ("amount", "negation", "environment", "destructive act", "question word")
_WIDENING = frozenset(
    map(
        stem,
        (
            "all",
            "each",
            "every",
            "entire",
            "whole",
            "always",
            "permanently",
            "other",
            "instead",
            "more",
            "again",
            "only",
            "different",
        ),
    )
)
_LIMITING = ("before", "after", "only", "first", "single", "minus")
_LITERAL = re.compile(
    r"""(?<![^\s`'"(])(?:--?[A-Za-z]|[+:][A-Za-z]|~?/[\w*]|\.\.?/|\*\.)[^\s`'")?,]*(?<![.:])"""
)
_IDENTIFIER = re.compile(r"[^\W_]+(?:[._][^\W_]+)+")
_OPPOSITES = (
    ("up", "down"),
    ("on", "off"),
    ("in", "out"),
    ("into", "out"),
    ("out", "back"),
    ("up", "off"),
    ("for", "against"),
)


def added_terms(a: Alignment) -> Iterator[Objection]:
    """A worker with another question nearly always needs a word that the ruling does not have."""
    replaced = [term for term in a.unasked if nature(term) != "light"]
    is_choice = _same_options(a)
    # "Yes, they hold no customer data" must not excuse asking about the customer tables instead.
    may_quote_answer = not replaced or a.cited or form(a.saved) != "yes or no"
    saved = Bag(a.saved.terms)
    for term in _once_per_phrase(a.unpaired):
        kind = nature(term)
        if a.speller.found(term, saved):
            if replaced and not is_choice:
                yield Objection(SERIOUS, f"repeats {quoted([term])} and leaves out {quoted(replaced)}")
        elif a.speller.found(term, a.saved.status) or (may_quote_answer and a.speller.found(term, a.answer)):
            if kind in _NEVER_ADDED and any(nature(other) == kind for other in replaced):
                yield Objection(CONFLICT, f"another {kind}: {quoted([term])} in place of {quoted(replaced)}")
        elif kind in _NEVER_ADDED and not (is_choice and kind == "question word"):
            yield Objection(CONFLICT, f"adds the {kind} {quoted([term])}")
        elif term.key in _WIDENING:
            yield Objection(CONFLICT, f"changes the reach with {quoted([term])}")
        elif kind == "light":
            yield Objection(MINOR if a.dropped and not is_choice else SLIGHT, f"adds {quoted([term])}")
        elif is_choice and kind != "name" and not _changes_subject(a, term):
            yield Objection(SLIGHT if _is_verb(term) else MINOR, f"adds {quoted([term])} to the same choice")
        elif replaced:
            yield Objection(
                DECISIVE + MINOR, f"says {quoted([term])} where the ruling says {quoted(replaced)}"
            )
        elif form(a.saved) != "yes or no" and _is_verb(term):
            yield Objection(SERIOUS, f"adds the verb {quoted([term])}")
        else:
            yield Objection(DECISIVE, f"adds {quoted([term])}")


def _is_verb(term: Term) -> bool:
    return nature(term) == "act" or term.word.endswith(("ing", "ed"))


def _same_options(a: Alignment) -> bool:
    """Whether both are a choice, and each option of the saved one is offered again."""
    if not form(a.asked) == form(a.saved) == "choice":
        return False
    paired = {j for _, j in a.pairs}
    return all(paired.intersection(option) for option in _options(a.saved.terms))


def _options(terms: Sequence[Term]) -> list[range]:
    """Roughly, the terms on each side of "or"."""
    at = next((at for at, term in enumerate(terms) if term.role == "or"), 0)
    end = at + 1 + (at + 1 < len(terms) and terms[at + 1].role == "or")
    return [range(max(at - 2, 0), at), range(at, end)] if at else []


def _changes_subject(a: Alignment, added: Term) -> bool:
    """Whether `added` takes the place of a word that said what the choice is about."""
    in_options = {at for option in _options(a.saved.terms) for at in option}
    subject = [
        (j, term) for j, term in enumerate(a.saved.terms) if j not in in_options and nature(term) != "light"
    ]
    lost = {j for j, term in subject if term in a.unasked}
    if not lost:
        return False
    if 2 * len(lost) > len(subject):
        return True
    i, pairs = a.asked.terms.index(added), set(a.pairs)
    return any((i + step, j + step) in pairs for j in lost for step in (-1, 1))


def other_act_or_place(a: Alignment) -> Iterator[Objection]:
    """These hold whatever else the ruling or the status happens to mention."""
    known = lexicon()
    ruled = a.saved.everything.senses
    acts = [
        term for term in a.asked.terms if term.senses & known.destructive and term.senses.isdisjoint(ruled)
    ]
    if acts and (form(a.saved) == "yes or no" or not all(term.key in a.answer.keys for term in acts)):
        yield Objection(CONFLICT, f"adds the destructive act {quoted(acts)}")
    places = [[term for term in terms if nature(term) == "environment"] for terms in (a.unpaired, a.unasked)]
    if all(places):
        yield Objection(CONFLICT, f"another environment: {quoted(places[0])} in place of {quoted(places[1])}")
    if (
        form(a.saved) == "yes or no"
        and {*a.saved.words[1:2]} & {"i", "we", "to", "it"}
        and a.asked.terms
        and a.saved.terms
    ):
        act = a.saved.terms[0]  # What follows "May I" is the act, whether or not the lexicon knows the verb.
        if act in a.unasked and a.unpaired and nature(act) != "light":
            yield Objection(CONFLICT, f"another act: {quoted(a.unpaired)} in place of {quoted([act])}")
        elif act in a.unasked and form(a.asked) == "yes or no" and nature(act) != "light":
            yield Objection(DECISIVE, f"does not ask to {quoted([act])}")


def literals(a: Alignment) -> Iterator[Objection]:
    """In a path, a flag or a refspec, punctuation and case are the meaning."""
    saved = set(_LITERAL.findall(a.saved.text))
    if new := [each for ask in a.asked.reading.asks for each in _LITERAL.findall(ask) if each not in saved]:
        yield Objection(DECISIVE, f"adds `{new[0]}`")


def spelling(a: Alignment) -> Iterator[Objection]:
    """Typos come in company. In a tidy sentence, "plant" for "plan" is another word."""
    slips = [
        (a.asked.terms[i], a.saved.terms[j])
        for i, j in a.pairs
        if a.speller.is_misspelling(a.asked.terms[i], a.saved.terms[j])
    ]
    if len(slips) == 1 and a.asked.text[:1].isupper():
        term, other = slips[0]
        if sorted(term.word) != sorted(other.word) and set(term.word) != set(other.word):
            yield Objection(DECISIVE, f"{quoted([term])} may not be a misspelling of {quoted([other])}")


def dropped_terms(a: Alignment) -> Iterator[Objection]:
    """A shorter question is the same one only if what it leaves out cannot have been the point."""
    only_quotes = all(term.key in a.answer.keys for term in a.asked.terms)
    if a.cited and (only_quotes or (not a.unpaired and (len(a.pairs) > 1 or not a.dropped))):
        return
    for term in _once_per_phrase(a.dropped):
        if (kind := nature(term)) in ("environment", "amount"):
            yield Objection(DECISIVE, f"does not name the ruling's {kind} {quoted([term])}")
    if form(a.saved) == "yes or no" and (limits := _lost_limits(a)):
        yield Objection(DECISIVE, f"the permission was limited by {quoted(limits)}")
    size = sum(_size(a, term) for term in a.saved.terms) or 1
    dropped = sum(_size(a, term) for term in a.dropped) / size
    elsewhere = sum(_size(a, term) for term in a.unasked) / size - dropped
    # With no status around it, a clipped question has nothing else that it could mean.
    alone = not a.asked.status.terms
    if dropped:
        yield Objection(
            dropped * (1.8 if alone or a.cited or _same_options(a) else 4), f"leaves out {quoted(a.dropped)}"
        )
    if elsewhere > 0:
        in_status = [term for term in a.unasked if term not in a.dropped]
        yield Objection(elsewhere * 0.6, f"has {quoted(in_status)} only outside the asking sentence")
    if len(a.pairs) < 2 and (a.unasked or a.unpaired or not a.pairs):
        yield Objection(
            (SERIOUS if a.dropped or a.unpaired else SLIGHT) if a.pairs else CONFLICT,
            "shares too few words with the saved question",
        )


def _size(a: Alignment, term: Term) -> float:
    """How much of the saved question `term` is."""
    options = [a.saved.terms[at] for option in _options(a.saved.terms) for at in option]
    if term in options and form(a.asked) in ("open", "fragment"):
        return 0.2  # "Which format?" is "CSV or Parquet?".
    return 0.3 if nature(term) in ("light", "question word") else 1.0


def _lost_limits(a: Alignment) -> list[Term]:
    """Dropped terms that narrowed a permission: a condition, a qualifier, or the end of a file's name."""
    saved, paired = a.saved.terms, {j for _, j in a.pairs}
    in_names = {part for name in _IDENTIFIER.findall(a.saved.text.lower()) for part in re.split("[._]", name)}
    clipped = form(a.asked) == "fragment"

    def is_limit(at: int, term: Term) -> bool:
        if term not in a.dropped:  # The status may name a destination only to say that it is done with.
            return term.is_name and term.role == "to" and not points_back(a.asked)
        if term.word in _LIMITING or (term.word in in_names and at - 1 in paired):
            return True
        return not clipped and (term.role == "if" or term.is_name or (term.word.endswith("ed") and at > 0))

    return [term for at, term in enumerate(saved) if term in a.unasked and is_limit(at, term)]


def question_form(a: Alignment) -> Iterator[Objection]:
    """ "How much is the fee?" is not "Can I waive the fee?"."""
    asked, saved = form(a.asked), form(a.saved)
    if asked == saved or "fragment" in (asked, saved):
        return
    names_answer = any(a.speller.found(term, a.answer) for term in a.unpaired)
    if asked == "choice" or (asked == "open" and saved == "choice") or (saved == "open" and names_answer):
        yield Objection(
            SLIGHT, f"is {_article(asked)} question, and the saved one {_article(saved)} question"
        )
    elif not (a.cited and asked == "yes or no"):
        yield Objection(
            DECISIVE, f"is {_article(asked)} question, and the saved one {_article(saved)} question"
        )


def _article(name: str) -> str:
    return f"an {name}" if name == "open" else f"a {name.replace(' ', '-')}"


def direction(a: Alignment) -> Iterator[Objection]:
    """The same words can ask for the reverse."""
    asked, saved = set(a.asked.words), set(a.saved.words)
    for pair in _OPPOSITES:
        for one, other in (pair, pair[::-1]):
            if one in asked - saved and other in saved - asked and _follows_same_word(a, one, other):
                yield Objection(CONFLICT, f'says "{one}" where the ruling says "{other}"')
    if "off" in asked - saved and any(term.key in ("keep", "leav", "tak") for term in a.unpaired):
        yield Objection(DECISIVE, 'turns the question round with "off"')
    for term in a.unpaired:
        if opposed := [other for other in a.unasked if other.key in lexicon().opposites.get(term.key, ())]:
            yield Objection(CONFLICT, f"{quoted([term])} is the opposite of the ruling's {quoted(opposed)}")
    pairs = [(a.asked.terms[i], a.saved.terms[j]) for i, j in a.pairs]
    if stepped := [one for one, other in pairs if one.is_number and {one.role, other.role} == {"to", "by"}]:
        yield Objection(CONFLICT, f'swaps "to" and "by" for {quoted(stepped)}')
    kept = {one.role for one, other in pairs if one.role == other.role}
    turned = [one for one, other in pairs if {one.role, other.role} == {"to", "from"}]
    if turned and not {"to", "from"} <= kept:
        yield Objection(CONFLICT, f'swaps "to" and "from" for {quoted(turned)}')
    elif form(a.saved) != "choice" and (swapped := _swapped(a)):
        yield Objection(CONFLICT, f"{quoted(swapped)} have changed places")


def _follows_same_word(a: Alignment, one: str, other: str) -> bool:
    """ "On" and "in" are mostly prepositions. They turn a verb only close behind it."""
    if not {one, other} & {"on", "in", "into", "for"}:
        return True
    words = [
        question.words[: question.words.index(small)][-4:]
        for question, small in ((a.asked, one), (a.saved, other))
    ]
    return not set(words[0]).isdisjoint(set(words[1]) - lexicon().grammar)


def _swapped(a: Alignment) -> list[Term]:
    """Two terms that have each taken the other's place, either by preposition or around a verb."""
    pairs = [(a.asked.terms[i], a.saved.terms[j]) for i, j in a.pairs]
    for (one, was_one), (other, was_other) in combinations(pairs, 2):
        if one.role != other.role and one.role == was_other.role and other.role == was_one.role:
            return [one, other]
    if form(a.asked) == form(a.saved) != "fragment" and "and" not in a.saved.words:
        for (i, j), (_, middle), (k, last) in combinations(a.pairs[:20], 3):
            if j > middle > last and a.asked.words[:1] == a.saved.words[:1]:
                return [a.asked.terms[i], a.asked.terms[k]]
    return []


def _once_per_phrase(terms: list[Term]) -> list[Term]:
    return list({term.phrase or term.key: term for term in reversed(terms)}.values())[::-1]


CHECKS = (added_terms, other_act_or_place, literals, spelling, dropped_terms, question_form, direction)
