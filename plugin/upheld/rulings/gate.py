"""The decision on one block. It reads no file and no clock, so the harness can replay it as it is."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from .cards import MAX_VETOES
from .citations import split_explanation
from .matching import AskModel, Match, Matcher, Outcome, consult_judge

# Hermes tells workers to start a finished card's block this way; models add Markdown and vary the hyphen.
# A review rule tells a worker to ask for approval in the same way, and no ruling may stand in for that.
_HAND_OFF = re.compile(r"\W{0,8}(?:review|approval)[-_ ‐‑–]?required\b", re.IGNORECASE)

Passage = Literal["exempt", "explained", "capped", "advisory"]


@dataclass(frozen=True)
class Block:
    """A worker's call to `kanban_block`."""

    reason: str
    kind: str | None = None
    has_open_parent: bool = False


@dataclass(frozen=True)
class Decision:
    match: Match
    passage: Passage | None = None
    """Why the block goes through whatever the match says."""

    @property
    def outcome(self) -> Outcome:
        return "suggest" if self.passage and self.match.outcome == "veto" else self.match.outcome

    @property
    def reasons(self) -> tuple[str, ...]:
        return (*self.match.reasons, *(_PASSAGES[self.passage] if self.passage else ()))


_PASSAGES: dict[Passage, tuple[str, ...]] = {
    "exempt": (),
    "explained": ("goes through: the worker explained why the ruling does not apply",),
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
) -> Decision:
    """Veto, suggest or pass. Earlier vetoes count towards the cap only: each question is matched afresh."""
    if why := exemption(block):
        return Decision(Match("pass", reasons=(why,)), "exempt")
    question, explanation = split_explanation(block.reason)
    match = matcher.match(question)
    if explanation and explanation.sufficient and (not match.ruling or match.ruling.id in explanation.ids):
        return Decision(match, "explained")
    passage: Passage | None = "advisory" if advisory else "capped" if earlier_vetoes >= MAX_VETOES else None
    # A model call is only worth its cost where the answer could still be a veto.
    if judge and not passage and not match.ruling:
        judged = consult_judge(judge, question, match, matcher.rulings)
        # Between two different answers to one question the person has to choose, not the judge.
        if not judged.ruling or not matcher.is_contested(judged.ruling):
            match = judged
    if match.ruling and explanation and not passage:
        short = "the explanation is too short, or does not name this ruling"
        match = replace(match, reasons=(*match.reasons, short))
    return Decision(match, passage if match.ruling else None)
