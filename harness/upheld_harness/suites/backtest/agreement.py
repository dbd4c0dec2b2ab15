"""Does the person's later answer say what the ruling says? Anything short of plain is `unclear`."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from upheld.rulings.matching.asks import readings
from upheld.rulings.matching.lexicon import lexicon
from upheld.rulings.matching.terms import Term, clean, read

Agreement = Literal["agrees", "differs", "unclear"]

_MAX_TEXT = 2000
_MAX_NAME_TERMS = 4


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_YES = _pattern(
    r"\W*(?:no (?:problem|objections?)|yes|yep|yeah|ok(?:ay)?|sure|approved|confirmed|agreed|lgtm|fine"
    r"|go ahead|go for it|do it|please do|proceed)\b(?! (?:with|to) )"
)
_NO = _pattern(
    r"\W*(?:(?:no|nope|denied|rejected|absolutely not)(?=\s*(?:[.,;:!–—-]|$))"
    r"|(?=(?:do not|don't|never)\b))"
)
_AS_BEFORE = _pattern(
    r"\b(?:(?:the )?same(?: answer)? )?(?:as|like) "
    r"(?:before|usual|always|agreed|discussed|last time|I said)\b"
    r"|\bagain\b|\balways\b|\bplease\b|\bthanks?(?: you)?\b"
)
_HEDGE = _pattern(
    r"\?|\b(?:but|unless|except|only|if|when|once|until|after|before|first|then|this time|actually"
    r"|however|maybe|perhaps|probably|either|or|both|depends|too|wrong|bad|broken|avoid"
    r"|at (?:least|most)|more|less)\b"
)
_NO_ANSWER = _pattern(
    r"\W*(?:see|same|ask|whatever|whichever|any|later|retry|done|fixed|sorted|wait|answered|unblock)"
)
_CLAUSE = _pattern(r"[,;:!](?:\s|$)|\.(?:\s|$)|\s[-–—]\s|[()\n]|\b(?:because|since)\b")
_REFUSAL = _pattern(r"\b(?:instead of|rather than|not|never|no|without|don't)\b")
# A region, a version, an address or a path is one value, though the matcher reads it as several words.
_IDENTIFIER = re.compile(r"(?<![\w./@-])(?=[\w./-]{0,80}[\d/@_])[A-Za-z/][\w]*(?:[-./@_]+\w+)+")
_OPEN_QUESTION = _pattern(r"\b(?:which|what|who|whom|where|how|or)\b")


class _Answer(NamedTuple):
    stance: bool | None
    chosen: list[Term]
    refused: list[Term]
    opening: list[Term]
    """What its first clause chooses. Later clauses mostly give reasons."""
    identifiers: frozenset[str]
    hedges: frozenset[str]
    text: str


def compare_answers(question: str, ruling: str, answer: str) -> Agreement:
    if _plain(ruling) == _plain(answer):
        return "agrees"
    if max(len(ruling), len(answer)) > _MAX_TEXT:
        return "unclear"
    asked = " ".join(readings(question[-_MAX_TEXT:])[-1].asks)
    is_open = bool(_OPEN_QUESTION.search(asked.replace(" or not", "")))
    old, new = _read(ruling), _read(answer)
    if {old.stance, new.stance} == {True, False} and not (is_open and old.chosen + new.chosen):
        return "unclear" if old.hedges or new.hedges else "differs"
    if old.hedges != new.hedges:
        return "unclear"
    terms = read(asked).terms
    if not old.hedges and _conflict(old, new, terms, is_open):
        return "differs"
    return "agrees" if _same(old, new, terms, is_open) else "unclear"


def _plain(text: str) -> str:
    return " ".join(clean(text).casefold().split()).rstrip(".! ")


def _read(text: str) -> _Answer:
    text = _AS_BEFORE.sub(" ", clean(text))
    stance = None
    if no := _NO.match(text):
        stance, text = False, text[no.end() :]
    while stance is not False and (yes := _YES.match(text)):
        stance, text = True, text[yes.end() :]
    identifiers = frozenset(found.casefold() for found in _IDENTIFIER.findall(text))
    clauses: list[list[Term]] = []
    refused: list[Term] = []
    for clause in _CLAUSE.split(text):
        wanted, *unwanted = _REFUSAL.split(clause, maxsplit=1)
        clauses += filter(None, [list(read(wanted).terms)])
        refused += [term for part in unwanted for term in read(part).terms]
    hedges = frozenset(found.casefold() for found in _HEDGE.findall(text))
    chosen = [term for clause in clauses for term in clause]
    opening = clauses[0] if clauses and stance is None else []
    return _Answer(stance, chosen, refused, opening, identifiers, hedges, text)


def _among(term: Term, others: Iterable[Term]) -> bool:
    return any(term.key == other.key or term.senses & other.senses for other in others)


def _beyond(terms: Iterable[Term], others: Sequence[Term]) -> list[Term]:
    return [term for term in terms if not _among(term, others)]


def _options(asked: Sequence[Term]) -> list[Term]:
    """The words on either side of each "or"."""
    starts = [at for at, term in enumerate(asked) if at and term.role == "or" and asked[at - 1].role != "or"]
    return [term for at in starts for term in asked[at - 1 : at + 1]]


def _is_place(term: Term) -> bool:
    return bool(term.senses & lexicon().places)


def _conflict(old: _Answer, new: _Answer, asked: Sequence[Term], is_open: bool) -> bool:
    for one, other in ((old, new), (new, old)):
        taken_back = _beyond(one.refused, [*one.chosen, *other.refused])
        if taken_back and not _beyond(taken_back, other.opening or other.chosen):
            return True
    if old.refused != new.refused and not (old.opening and new.opening):
        return False
    if old.identifiers and new.identifiers:
        return not old.identifiers & new.identifiers and not _beyond(
            (term for term in old.chosen + new.chosen if not _in_identifier(term, old, new)), asked
        )
    first, second = old.opening or old.chosen, new.opening or new.chosen
    only_old, only_new = _beyond(first, new.chosen), _beyond(second, old.chosen)
    if not only_old or not only_new:
        return False
    options = _options(asked)
    for is_choice in (_is_place, lambda term: _among(term, options)):
        if any(map(is_choice, only_old)) and any(map(is_choice, only_new)):
            return True
    if any(other.key in lexicon().opposites.get(term.key, ()) for term in only_old for other in only_new):
        return len(only_old) == len(only_new) == 1
    if any(term.is_number for term in only_old) and any(term.is_number for term in only_new):
        # "90 days" and "3 months" may be the same amount.
        units = [_units(answer.chosen) for answer in (old, new)]
        return not all(units) or units[0] == units[1]
    return is_open and _other_names(old, new, _beyond(only_old, asked), _beyond(only_new, asked))


def _in_identifier(term: Term, *answers: _Answer) -> bool:
    return any(term.word in each for answer in answers for each in answer.identifiers)


def _units(terms: Sequence[Term]) -> set[str]:
    return {
        unit.key
        for number, unit in pairwise(terms)
        if number.is_number and not unit.is_number and unit.role == number.role
    }


def _other_names(old: _Answer, new: _Answer, only_old: list[Term], only_new: list[Term]) -> bool:
    """Each answer is little but a name, and the names are not two spellings of one."""
    for answer, own in ((old, only_old), (new, only_new)):
        is_alone = len(answer.text.split()) == 1
        if not 0 < len(own) <= _MAX_NAME_TERMS or _NO_ANSWER.match(answer.text):
            return False
        if not any(term.is_name or (is_alone and answer.text.strip()[0].isupper()) for term in own):
            return False
    initials = ["".join(term.word[0] for term in own) for own in (only_old, only_new)]
    return not any(
        one.word[:3] == other.word[:3] or one.word == initials[1] or other.word == initials[0]
        for one in only_old
        for other in only_new
    )


def _same(old: _Answer, new: _Answer, asked: Sequence[Term], is_open: bool) -> bool:
    if old.identifiers != new.identifiers or (old.stance != new.stance and not is_open):
        return False
    if not (old.stance is not None and not is_open) and not (old.chosen and new.chosen):
        return bool(old.refused) and [term.key for term in old.refused] == [term.key for term in new.refused]
    options = _options(asked)
    # Words of the question add nothing, unless they are what it offers to choose from.
    echoes = [term for term in asked if not _among(term, options)]
    for one, other in ((old, new), (new, old)):
        unshared = _beyond(one.refused, other.refused)
        # "Parquet, not CSV" and "No, do not delete it" refuse only what the other answer leaves out.
        spare = options if one.stance is not False else asked
        if _beyond(unshared, spare) or any(_among(term, other.chosen) for term in unshared):
            return False
    extra = [_beyond(one.chosen, [*other.chosen, *echoes]) for one, other in ((old, new), (new, old))]
    extra = [[term for term in terms if term.key not in lexicon().light] for terms in extra]
    if all(extra) or (old.hedges and any(extra)):
        return False
    if any(
        term.is_number
        or term.is_name
        or _is_place(term)
        or _among(term, [*options, *old.opening, *new.opening])
        for terms in extra
        for term in terms
    ):
        return False
    if old.stance is None and not any(_among(term, new.chosen) for term in old.chosen):
        return False
    # "From staging to prod" is not "from prod to staging".
    shared = [
        [term.key for term in one.chosen if term.key in {each.key for each in other.chosen}]
        for one, other in ((old, new), (new, old))
    ]
    return list(dict.fromkeys(shared[0])) == list(dict.fromkeys(shared[1]))
