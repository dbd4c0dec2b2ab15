"""How far an answer reaches. Saving asks this of a new answer, and matching of every stored one.

Each test errs towards less reach: the price of that is one more question, and the person is told.
"""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ...masking import mask_secrets
from ...text import lazy_regex
from ..ruling import Ruling
from . import answers
from .answers import any_of
from .options import in_words
from .sentences import asks
from .wording import statements, subject


class Limit(NamedTuple):
    """Why an answer does not simply hold on every card. The offline stage stops nothing with it."""

    why: str
    for_workers: bool = False
    """It is in other cards' prompts."""
    for_judge: bool = False
    """Part of it may hold, which only a reader can tell, so the judge may veto with it."""


CONFIDENTIAL = Limit("it holds a password or a key")
DEFERRAL = Limit("it puts the decision off")
COUNTER_QUESTION = Limit("it asks a question back")
FOR_NOW = Limit("it holds only for now", for_judge=True)
UNCLEAR = Limit("it does not read as an answer to the question", for_judge=True)
NO_OPTION = Limit("it picks an option that the question does not spell out")
NO_SUBJECT = Limit("the question does not say what it is about")
ONE_OFF = Limit("it is about one particular thing", for_judge=True)
ASK_ME = Limit("it says to ask", for_workers=True)
ASK_ME_OTHERWISE = Limit("it says to ask in some cases", for_workers=True, for_judge=True)
ADVICE = Limit("it is advice only", for_workers=True)

STANDING_NOTE = "This is standing: it holds for other cases of the same kind."
"""Added to an answer that the person says is standing, where workers and the judge can read it too."""


_ASKS_LEAVE = any_of(
    r"(?:may|can|could) (?:i|we)|am i (?:allowed|ok|clear)|(?:ok|okay|safe|fine|good|clear|ready) (?:to|if)",
    r"approv\w+|permission|authori[sz]\w+|go[- ]ahead|green light|sign[- ]?off|proceed",
    r"^\W*(?:is (?:that|this) )?(?:ok|okay)",
)
_PROPOSES = any_of(r"(?:should|shall|do) (?:i|we)|(?:want|like) me to|confirm")
# Acts that are done once, to one thing. "Should I sort the rows?" is a design choice, and holds next time.
_ONE_TIME_ACT = any_of(
    r"(?:re-?)?(?:merge|deploy|release|publish|ship|push|commit|send|e-?mail|post|run|apply|start|migrate)",
    r"delete|drop|remove|purge|wipe|truncate|overwrite|archive|reset|revert|roll ?back|cancel|close|revoke",
    r"refund|pay|charge|buy|order|book|renew|sign|transfer|grant|share|submit|continue|it|them",
)
_PARTICULAR = lazy_regex(
    r"(?i)\b(?:the|this|that|these|those|it|its|them|his|her|their|our|my|now|today|tonight|tomorrow)\b"
    r"|\d|`|\w[_/.]\w|\b(?:to|on) (?:prod|main|master)"
)
_SHORT_ANSWER = 8
_MIXED_CHARACTERS = lazy_regex(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)\w+[!#$%&*@^]+\w[\w!#$%&*@^]*")
_GENERAL = any_of(r"(?:for|on|in|to) (?:all|every|any)|always|in general|by default|from now on|in future")


@lru_cache(maxsize=4096)
def limit_of(ruling: Ruling) -> Limit | None:
    """What keeps a stored ruling from stopping a question, if anything."""
    limit = limit_on(ruling.question, ruling.ruling)
    # It was saved on purpose and names its one thing itself, so a word-for-word repeat is about that thing.
    if limit is ONE_OFF and len(statements(ruling.question)) == 1 and subject(ruling.question) == "own":
        limit = None
    if limit is NO_SUBJECT and any(subject(wording) == "own" for wording in ruling.also):
        limit = None
    return ADVICE if ruling.advice_only and (not limit or limit.for_judge) else limit


def limit_on(question: str, answer: str) -> Limit | None:
    """Why `answer` is not a decision that a stranger could apply to the next such question."""
    if holds_secret(question, answer):
        return CONFIDENTIAL
    declared = answer.endswith(STANDING_NOTE)
    answer = answer.removesuffix(STANDING_NOTE).strip()
    if (place := answers.reserving_clause(answer)) is not None:
        return ASK_ME_OTHERWISE if place else ASK_ME
    if answers.asks_back(answer):
        return COUNTER_QUESTION
    if answers.is_deferral(answer):
        return DEFERRAL
    if (spelled := in_words(question, answer)) is None:
        return NO_OPTION
    if declared or answers.is_for_good(answer):
        return None
    if answers.is_for_now(answer):
        return FOR_NOW
    if _is_verdict(question, answer) and _is_about_one_thing(question):
        return ONE_OFF
    if subject(question) == "elsewhere":
        return NO_SUBJECT
    return UNCLEAR if spelled == answer and answers.is_beside_the_point(question, answer) else None


@lru_cache(maxsize=4096)
def spelled_out(ruling: Ruling) -> Ruling:
    """The ruling as others should read it: "B" as the option's words, and no key in its question."""
    answer = in_words(ruling.question, ruling.ruling) or ruling.ruling
    if holds_secret(ruling.question, answer):
        answer = mask_secrets(answer, answering=ruling.question)
    return replace(ruling, question=mask_secrets(ruling.question), ruling=answer)


def holds_secret(question: str, answer: str) -> bool:
    if len(answer.split()) <= _SHORT_ANSWER:
        # A bare password has no label, so only its question or its shape gives it away.
        masked = mask_secrets(answer, answering=" ".join(asks(question)))
        return masked != answer or any(map(_MIXED_CHARACTERS.fullmatch, answer.split()))
    masked = mask_secrets(answer)
    # `flag_key = 6` has a label too, but no secret is as short as the mask that replaces it.
    return len(masked) < len(answer) or (masked != answer and len(answer.split()) <= 3 * _SHORT_ANSWER)


def _is_verdict(question: str, answer: str) -> bool:
    """A yes or a bare no. "Drop the table." is a yes to "May I drop the table?"."""
    verb = "".join(answer.lower().split()[:1]).strip(",.!")
    echoes = _ONE_TIME_ACT.fullmatch(verb) and verb in " ".join(asks(question)).lower()
    return bool(answers.is_yes(answer) or answers.is_bare_no(answer) or echoes)


def _is_about_one_thing(question: str) -> bool:
    """Whether it asks leave to do something once, to a thing that it or its status singles out."""
    for sentence in asks(question):
        leave = _ASKS_LEAVE.search(sentence)
        opening = leave or _PROPOSES.search(sentence)
        # "Merge PR 41?" and "Take it off?" leave out the "Should I".
        is_terse = not opening and (_ONE_TIME_ACT.match(sentence) or re.match(r"\w+ (?:it|them)\b", sentence))
        if _GENERAL.search(sentence) or not (
            leave or is_terse or (opening and _ONE_TIME_ACT.search(sentence))
        ):
            continue
        # With no object of its own, as in "OK to merge?", it is about what the status names.
        act = sentence[opening.end() :] if opening else sentence
        if _PARTICULAR.search(act) or subject(sentence) != "own" or re.search(r"\d|`|\w_\w", question):
            return True
    return False
