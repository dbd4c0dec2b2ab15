"""Telling what a block asks from the status text around it."""

import re
from typing import NamedTuple

from .terms import clean, read

_SENTENCE_END = re.compile(
    r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bSt\.)(?<!\bNo\.(?= \d))(?<!\bapprox\.)"
    r"(?:(?<=[.!?؟।])|(?<=[.!?][\"”')*`]))\s+|(?<=。)|(?<=[?!])(?=[^\x00-\x7f])(?![”»])|\s\|\s"
)
_BULLET = re.compile(r"^\s*(?:[-*•>#]+|\(?\d{1,2}[.)]|\(?[a-c]\)|\[[ xX]\])\s+")
_WRAPPED = re.compile(r"(?<=[^\n]{55}[a-z,]) ?\n(?=[a-z]+ )")
_LABEL = re.compile(
    r"^\W*(?:(?:one|quick|open|my|the|remaining|last|final|only|a) )*"
    r"(?:(?P<asks>questions?|q|asks?|request|needs?|needed|needs[ _]input|waiting (?:on|for)"
    r"|(?:decision|input|approval|confirmation)(?: needed| required)?)"
    r"|blocker|blocked(?: on| by)?|blocking(?: question| issue)?|open(?: point| item)?|unclear|status|next|pending)"
    r"(?: for you| from you| here)?\W{0,3}[:—–]\W*",
    re.IGNORECASE,
)

_AUXILIARY = r"(?:can|could|may|might|must|shall|should|will|would|do|does|did|is|are|am|was|were|has|have)"
_QUESTION_WORD = r"(?:what|which|who|whom|whose|when|where|why|how)"
_SUBJECT = r"(?:i|we|you|it|they|the|this|that|these|those|our|there|an?|someone)"
_OPENING = rf"(?:{_AUXILIARY} {_SUBJECT}\b|{_QUESTION_WORD}\b|(?:ok|okay|fine|alright) (?:to|if)\b)"
# Without a question mark, only word order shows a question: "what is ...", but not "what I did ...".
_UNMARKED_QUESTION = re.compile(
    rf"\W*(?:(?:so|also|and|but|now),? )?(?:(?:can|could|may|shall|should|would|is|are|am|do|does) {_SUBJECT}\b"
    rf"|(?:who|which|how (?:long|many|much|often))\b|{_QUESTION_WORD}(?: \w+){{0,2}} (?:should|do|does|can)\b"
    r"|(?:ok|okay) to\b)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(rf"(?:[,;:—–]| -+| so| but)\W+(?:(?:so|but) )?(?={_OPENING})", re.IGNORECASE)
_HAS_OWN_CLAUSE = re.compile(
    r"\b(?:i|we|is|are|was|were|has|have|had|says?|said|sorry|thanks?|just|hi|hello|done|ready|pass\w*)\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    rf"\W*(?:if|when|once|for|in|on|with|as|given|assuming|{_AUXILIARY}|{_QUESTION_WORD})\b", re.I
)

_LEAVE = (
    r"(?:decision|approval|confirmation|sign[- ]?off|go[- ]ahead|green light|ok|okay|permission|answer|input|guidance"
    r"|ruling|call|word|steer|direction|clarification|clarity|authori[sz]ation|yes(?: or no|/no)?|say-so|view|verdict"
    r"|blessing|consent|instructions?|advice|choice|preference|nod|clearance)"
)
_DECIDE = r"(?:confirm|advise|approve|decide|choose|pick(?![- ]?up)|clarify|specify|authori[sz]e|tell (?:me|us)|say|know|sign off on)"
_REQUEST = re.compile(
    rf"(?:\b(?:please|pls|kindly)|^\W*|\b(?:need\w*|like|want|wait\w* for)(?: \w+){{0,2}} to|\b(?:can|could) you)"
    rf"\s*(?:also |just |please )*\b{_DECIDE}\b"
    rf"|\blet (?:me|us) know\b|\bgive (?:me|us) (?:the|an?|your) {_LEAVE}|\buntil \w+ confirms?\b"
    rf"|\b(?:need(?:s|ed|ing)?|requires?|await\w*|wait\w* (?:for|on)|request\w*|seeking|asking for|looking for|pending"
    rf"|blocked (?:on|pending|until)|holding for|(?:would|'d)(?: \w+)? (?:like|appreciate|welcome|love|be grateful for))"
    rf"(?: \w+'?s?){{0,3}}? {_LEAVE}\b(?: from (?:you|\w+ \w+(?= on| to)))?"
    rf"|\b{_LEAVE} (?:is )?(?:needed|required|requested|wanted|please)\b"
    rf"|\b(?:not sure|unsure|unclear|uncertain|wondering|do(?:n'?t| not) know|question is)(?= (?:\w+ )?(?:if|whether|{_QUESTION_WORD})\b)"
    r"|\b(?:bitte (?:um \w+|bestätigen)|merci de (?:me )?(?:confirmer|valider|dire)|veuillez \w+|confirm[ae]n?,? por favor"
    r"|por favor,? \w+|necesito (?:saber|que|\w+ción)|besoin d[e'] ?\w+|(?:ich )?br(?:au|äu)ch\w+|benötige\w*|подтвердите)|请确认|ください",
    re.IGNORECASE,
)
# A wish or a need that is not worded as a request. Next to a question, it may be a second one.
_NEED = re.compile(
    r"\b(?:(?:i|we)(?:'ll|'d| will| would)?(?: \w+)? (?:need|require)|^\W*(?:also |still )?need(?:ed)?"
    r"|(?:someone|somebody|you)(?:'ll)?(?: \w+){0,3} (?:needs? to|ha(?:s|ve) to|must|should|have to)"
    r"|(?:please|kindly) (?!note|see)(?=\w)|your call|up to you|to be (?:decided|confirmed)|tbd|undecided|still open"
    r"|(?:also|too|separately)\b.{0,60}\b(?:needs?|needed|want|like to|unclear|missing|waiting|blocked|decid\w+|open)"
    r"|(?:i|we)(?:'ll| will|'m going to| am going to| plan to| intend to|'d like to) (?:also\b|.{0,120}\b(?:too|as well)\b)"
    r"|(?:i|we) also (?:plan|intend)|unless (?:you|i hear)|while i(?:'m| am) (?:at it|(?:in )?there)"
    r"|needs? (?:deciding|approving|settling)|(?:nobody|no one) has (?:said|decided|told))",
    re.IGNORECASE,
)
_AS_WELL = re.compile(r"\b(?:also|too|as well|separately|additionally|which needs)\b", re.IGNORECASE)
_INTENT = re.compile(
    r"^\W*(?:next,? |now )?(?:i|we)(?:'d| would|'m| am) (?:now )?(?:like|about|ready) to\b", re.I
)
_MAX_GUESSES = 6
# What the worker will do with the answer is no part of the question.
_PURPOSE = re.compile(
    r",? (?:so(?: that)? (?:i|we)\b|(?:and|then) (?:then )?(?:i|we)(?:'ll| will| can)\b|before i can\b)",
    re.IGNORECASE,
)
_PURPOSE_OF_REQUEST = re.compile(
    rf"{_PURPOSE.pattern}|,? (?:before|once|until|as|since|because|when(?:ever)?) (?:i|we|you)\b|;",
    re.IGNORECASE,
)


class Reading(NamedTuple):
    asks: tuple[str, ...]
    """The parts that ask something, without "please confirm" and the like."""
    needs: tuple[str, ...]
    """Statements that may be further requests."""
    status: tuple[str, ...]
    guessed: bool = False
    """Nothing marks the ask as one: it is one of several plain statements."""


def sentences(text: str) -> list[str]:
    lines = (
        _BULLET.sub("", line) for line in _WRAPPED.sub(" ", clean(text).replace("\r\n", "\n")).splitlines()
    )
    return [part.strip() for line in lines for part in _SENTENCE_END.split(line) if part.strip()]


def readings(text: str) -> list[Reading]:
    """The one way to read `text`, or one for each statement if nothing says which of them is the ask."""
    asks: list[str] = []
    needs: list[str] = []
    status: list[str] = []
    bare_ask = None  # Where "Is that OK?" stands among the statements.
    for sentence in sentences(text):
        before, ask, after = _split(sentence)
        if ask and read(ask).terms:
            asks.append(ask)
        elif (not ask and _NEED.search(sentence)) or (
            ask and _AS_WELL.search(sentence) and read(before).terms
        ):
            needs.append(sentence)
            continue
        status += filter(None, [before])
        if ask and not asks and bare_ask is None:
            bare_ask = len(status)
        status += filter(None, [after])
    if asks:
        return [Reading(tuple(asks), tuple(needs), tuple(status))]

    def asking(part: str, *, guessed: bool) -> Reading:
        other_needs = tuple(need for need in needs if need is not part)
        other_status = tuple(each for each in status if each is not part)
        return Reading((_INTENT.sub("", part),), other_needs, other_status, guessed)

    if bare_ask is not None and status:
        return [asking(status[max(bare_ask - 1, 0)], guessed=False)]
    statements = [part for part in (*status, *needs) if read(part).terms][-_MAX_GUESSES:]
    return [asking(part, guessed=len(statements) > 1) for part in statements] or [Reading((), (), ())]


def _split(sentence: str) -> tuple[str, str, str]:
    """A sentence as the status before its ask, the ask, and the status after it."""
    labelled = _LABEL.match(sentence)
    if labelled:
        sentence = sentence[labelled.end() :]
    marked = any(mark in sentence[-4:] for mark in "?؟") or "¿" in sentence or sentence.endswith("か。")
    if marked or _UNMARKED_QUESTION.match(sentence):
        before, ask = _without_lead_in(sentence)
        return before, *_cut(ask, _PURPOSE)
    if request := _REQUEST.search(sentence):
        before, rest = sentence[: request.start()], sentence[request.end() :]
        ask, after = _cut(rest, _PURPOSE_OF_REQUEST)
        if not read(ask).terms and before and not _HAS_OWN_CLAUSE.search(before):
            return "", before, after  # "The export format needs your decision."
        return before, ask or " ", after
    return ("", sentence, "") if labelled and labelled["asks"] else (sentence, "", "")


def _without_lead_in(question: str) -> tuple[str, str]:
    """ "The tests pass, so may I merge?" has status in front. "In production, may I merge?" has not."""
    lead_in = _LEAD_IN.search(question)
    if lead_in:
        before = question[: lead_in.start()]
        if _HAS_OWN_CLAUSE.search(before) and not _CONDITION.match(before) and not _REQUEST.search(before):
            return before, question[lead_in.end() :]
    return "", question


def _cut(text: str, boundary: re.Pattern[str]) -> tuple[str, str]:
    found = boundary.search(text)
    return (text[: found.start()], text[found.start() :]) if found else (text, "")
