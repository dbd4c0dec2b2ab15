"""The decision on one block. It reads no file and no clock, so the harness can replay it as it is."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from .cards import MAX_VETOES
from .citations import Explanation, cited_ids, split_explanation
from .matching import AskModel, Match, Matcher, Outcome, consult_judge
from .matching.wording import subject
from .ruling import Ruling

# Hermes tells workers to start a finished card's block this way; models add Markdown and vary the hyphen.
# A review rule tells a worker to ask for approval in the same way, and no ruling may stand in for that.
_HAND_OFF = re.compile(r"\W{0,8}(?:review|approval)[-_ ‐‑–]?required\b", re.IGNORECASE)

Passage = Literal["exempt", "explained", "looked", "answered", "capped", "advisory"]


@dataclass(frozen=True)
class Block:
    """A worker's call to `kanban_block`."""

    reason: str
    kind: str | None = None
    has_open_parent: bool = False


@dataclass(frozen=True)
class CardHistory:
    """What has already happened on the card that blocks."""

    just_sent_back: bool = False
    stopped_under: frozenset[str] = frozenset()
    """The rulings that have vetoed it or sent it back."""
    outranked: frozenset[str] = frozenset()
    """The rulings on questions to which the card has an answer of its own."""


@dataclass(frozen=True)
class Decision:
    match: Match
    passage: Passage | None = None
    """Why the block goes through whatever the match says."""

    @property
    def outcome(self) -> Outcome:
        return "suggest" if self.passage and self.match.outcome == "veto" else self.match.outcome

    @property
    def sent_back(self) -> bool:
        return self.match.sent_back and not self.passage

    @property
    def stopped_by(self) -> Ruling | None:
        """The ruling that vetoes the block or sends it back."""
        return None if self.passage else self.match.stopped_by

    @property
    def reasons(self) -> tuple[str, ...]:
        return (*self.match.reasons, *(_PASSAGES[self.passage] if self.passage else ()))


_PASSAGES: dict[Passage, tuple[str, ...]] = {
    "exempt": (),
    "explained": ("goes through: the worker explained why the ruling does not apply",),
    "looked": ("goes through: the worker has been shown the ruling, and still asks",),
    "answered": ("goes through: the card has its own answer, which outranks the ruling",),
    "capped": (f"goes through: the card has had its {MAX_VETOES} vetoes",),
    "advisory": ("goes through: the veto is advisory",),
}


def exemption(block: Block) -> str | None:
    """Why this block is not a question, if it is not."""
    if _HAND_OFF.match(block.reason.lstrip()):
        return "a review hand-off is never vetoed"
    if block.kind == "dependency":
        return "the card is waiting for a parent" if block.has_open_parent else None
    if block.kind not in (None, "needs_input"):
        return f"a block of kind {block.kind} is never vetoed"
    return None


def decide(
    block: Block,
    matcher: Matcher,
    *,
    earlier_vetoes: int = 0,
    advisory: bool = False,
    judge: AskModel | None = None,
    card: CardHistory | None = None,
) -> Decision:
    """Veto, suggest or pass. `earlier_vetoes`, which includes blocks sent back, counts towards the cap."""
    if why := exemption(block):
        return Decision(Match("pass", reasons=(why,)), "exempt")
    card = card or CardHistory()
    question, explanation = split_explanation(block.reason)
    match = matcher.match(question)
    if card.just_sent_back:
        return Decision(match, "looked")
    if explanation and explanation.sufficient and (not match.ruling or match.ruling.id in explanation.ids):
        return Decision(match, "explained")
    if earlier_vetoes >= MAX_VETOES and not advisory:
        return Decision(match, "capped" if match.stopped_by else None)
    if judge and _needs_judge(question, match):
        match = _judged(judge, question, match, matcher)
    return _with_passage(match, card, explanation, advisory)


def _needs_judge(question: str, match: Match) -> bool:
    """Not for a saved question to the letter, nor for a reason whose meaning only its card holds."""
    if ruling := match.ruling:
        return all(question.split() != saved.split() for saved in (ruling.question, *ruling.also))
    return subject(question) != "elsewhere" or bool(cited_ids(question))


def _judged(judge: AskModel, question: str, match: Match, matcher: Matcher) -> Match:
    judged = consult_judge(judge, question, match, matcher.rulings)
    if judged.ruling and (obstacle := matcher.obstacle(question, judged.ruling, judged=True)):
        why = f"{judged.ruling.id} may not veto: {obstacle}"
        return replace(judged, outcome="suggest", reasons=(*judged.reasons, why), confidence=0.0)
    return judged


def _with_passage(
    match: Match, card: CardHistory, explanation: Explanation | None, advisory: bool
) -> Decision:
    if not (ruling := match.stopped_by):
        return Decision(match)
    if ruling.id in card.outranked:
        return Decision(match, "answered")
    if match.sent_back and ruling.id in card.stopped_under:
        return Decision(match, "looked")
    if advisory:
        return Decision(match, "advisory")
    if explanation:
        short = "the explanation is too short, or does not name this ruling"
        match = replace(match, reasons=(*match.reasons, short))
    return Decision(match)
