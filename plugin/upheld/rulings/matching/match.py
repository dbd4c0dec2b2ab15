"""The matcher's answer, with its reasons."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..ruling import Ruling

Outcome = Literal["veto", "suggest", "pass"]

Fate = Literal[
    "settled", "open", "timeout", "error", "malformed", "failed-control", "unknown-ruling", "too-long"
]
"""What became of a call to the judge. After any but the first two, the offline stage decides."""
USABLE_FATES = ("settled", "open")

MAX_RELATED = 3
CLOSE_SIMILARITY = 0.5
"""Under one in ten of a project's own unsettled questions reaches this."""


class Hearing(NamedTuple):
    fate: Fate
    detail: str
    """The same, as a clause for a person to read."""

    @property
    def is_usable(self) -> bool:
        return self.fate in USABLE_FATES


@dataclass(frozen=True)
class Candidate:
    ruling: Ruling
    similarity: float
    """From 0 to 1. It ranks candidates and never vetoes."""
    objections: tuple[str, ...] = ()
    """Why the offline stage would not veto with this ruling."""


@dataclass(frozen=True)
class Match:
    outcome: Outcome
    candidates: tuple[Candidate, ...] = ()
    """Best first. The first is the ruling that vetoes, or under which the block is sent back."""
    reasons: tuple[str, ...] = ()
    confidence: float = 0.0
    """From 0 to 1: the first candidate's similarity, or 1 for a veto."""
    stage: Literal["offline", "judge"] = "offline"
    sent_back: bool = False
    """The first candidate may answer the question, so the worker looks once. The outcome is `suggest`."""
    hearing: Hearing | None = None
    """What became of the call to the judge, if one was due."""
    related_similarity: float = 0.15
    """The similarity from which a candidate counts as related to this question."""

    @property
    def ruling(self) -> Ruling | None:
        """The ruling that settles the question."""
        return self.candidates[0].ruling if self.outcome == "veto" else None

    @property
    def stopped_by(self) -> Ruling | None:
        """The ruling that vetoes the block or sends it back."""
        return self.candidates[0].ruling if self.outcome == "veto" or self.sent_back else None

    @property
    def related(self) -> list[Ruling]:
        """The rulings worth a person's glance."""
        if self.outcome == "pass":
            return []
        first, *others = self.candidates[:MAX_RELATED]
        return [first.ruling, *(each.ruling for each in others if each.similarity >= self.related_similarity)]
