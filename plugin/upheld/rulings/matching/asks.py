"""Telling what a block asks from the status text around it."""

import re
from typing import NamedTuple

from . import cues
from .terms import clean, read

_ABBREVIATIONS = (r"e\.g", r"i\.e", "vs", "[DM]r", "Ms", "St", "approx")
_SENTENCE_END = re.compile(
    "".join(rf"(?<!\b{abbreviation}\.)" for abbreviation in _ABBREVIATIONS)
    + r"""(?:(?<=[.!?؟।])|(?<=[.!?]["”')*`]))\s+"""
    # Chinese and Japanese put no space after a sentence.
    + r"|(?<=。)|(?<=[?!])(?=[^\x00-\x7f”»])|\s\|\s"
)
_BULLET = re.compile(r"^\s*(?:[-*•>#]+|\(?\d{1,2}[.)]|\(?[a-c]\)|\[[ xX]\])\s+")
# A long line that goes on in lower case was wrapped, not ended.
_WRAPPED = re.compile(r"\n(?<=[^\n]{55}[a-z,]\n)(?=[a-z]+ )")
# Chinese and Japanese can ask with a particle alone, and Greek asks with a semicolon.
_QUESTION_MARK = re.compile(r"[?؟].{0,3}$|¿|[か吗嗎呢]。?$|[\u0370-\u03ff];$")
_MAX_GUESSES = 6
_MAX_SAVED = 1200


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
        elif (not ask and cues.NEED.search(sentence)) or (
            ask and cues.AS_WELL.search(sentence) and read(before).terms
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
        return Reading((cues.INTENT.sub("", part),), other_needs, other_status, guessed)

    if bare_ask is not None and status:
        return [asking(status[max(bare_ask - 1, 0)], guessed=False)]
    statements = [part for part in (*status, *needs) if read(part).terms][-_MAX_GUESSES:]
    return [asking(part, guessed=len(statements) > 1) for part in statements] or [Reading((), (), ())]


def condensed(reason: str) -> str:
    """A reason short enough to save as a ruling's question: its asks, and the last of its status."""
    if len(reason) <= _MAX_SAVED:
        return reason
    parts = sentences(reason[-20 * _MAX_SAVED :])
    kept, room = set(), _MAX_SAVED
    for at in sorted(range(len(parts)), key=lambda at: (not _split(parts[at])[1], -at)):
        if len(parts[at]) < room:
            kept.add(at)
            room -= len(parts[at]) + 1
    return " ".join(parts[at] for at in sorted(kept)) or reason[-_MAX_SAVED:]


def _split(sentence: str) -> tuple[str, str, str]:
    """A sentence as the status before its ask, the ask, and the status after it."""
    labelled = cues.LABEL.match(sentence)
    if labelled:
        sentence = sentence[labelled.end() :]
    if _QUESTION_MARK.search(sentence) or cues.UNMARKED_QUESTION.match(sentence):
        before, ask = _without_lead_in(sentence)
        return before, *_cut(ask, cues.PURPOSE)
    if request := cues.REQUEST.search(sentence):
        before, rest = sentence[: request.start()], sentence[request.end() :]
        ask, after = _cut(rest, cues.PURPOSE_OF_REQUEST)
        if not read(ask).terms and before and not cues.OWN_CLAUSE.search(before):
            return "", before, after  # "The export format needs your decision."
        return before, ask or " ", after
    return ("", sentence, "") if labelled and labelled["asks"] else (sentence, "", "")


def _without_lead_in(question: str) -> tuple[str, str]:
    """ "The tests pass, so may I merge?" has status in front. "In production, may I merge?" has not."""
    lead_in = cues.LEAD_IN.search(question)
    if lead_in:
        before = question[: lead_in.start()]
        if (
            cues.OWN_CLAUSE.search(before)
            and not cues.CONDITION.match(before)
            and not cues.REQUEST.search(before)
        ):
            return before, question[lead_in.end() :]
    return "", question


def _cut(text: str, boundary: re.Pattern[str]) -> tuple[str, str]:
    found = boundary.search(text)
    return (text[: found.start()], text[found.start() :]) if found else (text, "")
