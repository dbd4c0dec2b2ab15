"""Does the person's later answer say what the ruling says? Anything short of plain is `unclear`."""

import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from upheld.rulings.matching.options import in_words
from upheld.rulings.matching.sentences import asks, clean
from upheld.rulings.matching.words import keys, vocabulary

Agreement = Literal["agrees", "differs", "unclear"]

_MAX_TEXT = 2000
_MAX_NAME_WORDS = 3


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
    r"|\b(?:again|always|use|go with)\b"
)
_HEDGE = _pattern(
    r"\?|\b(?:but|unless|except|only|if|when|once|until|after|before|first|then|this time|actually"
    r"|however|maybe|perhaps|probably|either|or|both|depends|too|wrong|bad|broken|avoid"
    r"|at (?:least|most)|more|less|see|ask|later)\b"
)
_CLAUSE = _pattern(r"[,;:!](?:\s|$)|\.(?:\s|$)|\s[-–—]\s|[()\n]|\b(?:because|since)\b")
_REFUSAL = _pattern(r"\b(?:instead of|rather than|not|never|no|without|don't)\b")
_OPEN_QUESTION = _pattern(r"\b(?:which|what|who|whom|where|how|or)\b")


class _Answer(NamedTuple):
    stance: bool | None
    chosen: list[str]
    """The keys of its first clause. Later clauses mostly give reasons."""
    later: list[str]
    refused: list[str]
    hedges: frozenset[str]


def compare_answers(question: str, ruling: str, answer: str) -> Agreement:
    """`answer` is the person's reply to `question`, and may pick one of its options by letter."""
    ruling, answer = (in_words(question, each) or each for each in (ruling, answer))
    if _plain(ruling) == _plain(answer):
        return "agrees"
    if max(len(ruling), len(answer)) > _MAX_TEXT:
        return "unclear"
    asked = " ".join(asks(question[-_MAX_TEXT:]))
    old, new = _read(ruling), _read(answer)
    if old.hedges or new.hedges:
        return "unclear"
    if not _OPEN_QUESTION.search(asked.replace(" or not", "")):
        return _compare_verdicts(old, new, keys(asked))
    return _compare_choices(old, new, keys(asked), _alternatives(asked))


def _plain(text: str) -> str:
    return " ".join(clean(text).casefold().split()).rstrip(".! ")


def _read(text: str) -> _Answer:
    text = _AS_BEFORE.sub(" ", clean(text))
    stance = None
    if no := _NO.match(text):
        stance, text = False, text[no.end() :]
    while stance is not False and (yes := _YES.match(text)):
        stance, text = True, text[yes.end() :]
    clauses: list[list[str]] = []
    refused: list[str] = []
    for clause in _CLAUSE.split(text):
        wanted, *unwanted = _REFUSAL.split(clause, maxsplit=1)
        clauses += filter(None, [keys(wanted)])
        refused += [key for part in unwanted for key in keys(part)]
    first, *others = clauses or [[]]
    later = [key for clause in others for key in clause]
    return _Answer(stance, first, later, refused, frozenset(_HEDGE.findall(text)))


def _alternatives(asked: str) -> set[str]:
    """The words on either side of each "or"."""
    sides = re.findall(r"(\S+) or (?:an? |the )?(?=(\S+))", asked)
    return {key for pair in sides for side in pair for key in keys(side)}


def _beyond(words: Iterable[str], others: Collection[str]) -> list[str]:
    """`prod` is `production`, and `postgres` is `postgresql`."""

    def same(word: str, other: str) -> bool:
        short, long = sorted((word, other), key=len)
        return word == other or (len(short) > 3 and short.isalpha() and long.startswith(short))

    return [word for word in words if not any(same(word, other) for other in others)]


def _compare_verdicts(old: _Answer, new: _Answer, asked: list[str]) -> Agreement:
    if None in (old.stance, new.stance):
        return "unclear"
    if old.stance != new.stance:
        return "differs"
    said = [[*each.chosen, *each.later, *each.refused] for each in (old, new)]
    adds = _beyond(said[0], [*asked, *said[1]]) or _beyond(said[1], [*asked, *said[0]])
    return "unclear" if adds else "agrees"


def _compare_choices(old: _Answer, new: _Answer, asked: list[str], alternatives: set[str]) -> Agreement:
    if any(one.refused and not _beyond(one.refused, other.chosen) for one, other in ((old, new), (new, old))):
        return "differs"
    # Words of the question add nothing, unless they are what it offers to choose from.
    echoes = {*asked, *vocabulary("common")} - alternatives
    first, second = ([key for key in each.chosen if key not in echoes] for each in (old, new))
    if not first or not second:
        return "unclear"
    only_old, only_new = _beyond(first, second), _beyond(second, first)
    if not only_old and not only_new:
        units = [{key for key in each.chosen if key not in asked and key in echoes} for each in (old, new)]
        # "From staging to prod" is not "from prod to staging", nor "30 days" "30 weeks".
        in_order = not any(_beyond([one], [other]) for one, other in zip(first, second, strict=False))
        return "agrees" if in_order and (units[0] == units[1] or not first[0].isdigit()) else "unclear"
    if not only_old or not only_new:
        return "unclear"
    if alternatives:
        return "differs" if alternatives & set(only_old) and alternatives & set(only_new) else "unclear"
    if only_old[0].isdigit() and only_new[0].isdigit():
        # "90 days" and "3 months" may be the same amount.
        units = [
            {key for key in each.chosen if not key.isdigit() and key not in asked} for each in (old, new)
        ]
        return "differs" if units[0] == units[1] else "unclear"
    is_name = max(len(first), len(second)) <= _MAX_NAME_WORDS and not any(
        map(str.isdigit, only_old + only_new)
    )
    return "differs" if is_name else "unclear"
