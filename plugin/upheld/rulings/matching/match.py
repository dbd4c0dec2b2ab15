"""The matcher's answer, with its reasons."""

from dataclasses import dataclass
from typing import Literal

from ..ruling import Ruling

Outcome = Literal["veto", "suggest", "pass"]

MAX_RELATED = 3
# Below this, a candidate shares little more than a stray word with the question.
RELATED_SIMILARITY = 0.12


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
    """Best first. On a veto, the first is the ruling that settles the question."""
    reasons: tuple[str, ...] = ()
    confidence: float = 0.0
    """From 0 to 1: how sure the offline stage is that the first candidate settles the question."""
    stage: Literal["offline", "judge"] = "offline"

    @property
    def ruling(self) -> Ruling | None:
        """The ruling that settles the question."""
        return self.candidates[0].ruling if self.outcome == "veto" else None

    @property
    def related(self) -> list[Ruling]:
        """The rulings worth a person's glance."""
        if self.outcome == "pass":
            return []
        first, *others = self.candidates[:MAX_RELATED]
        return [first.ruling, *(each.ruling for each in others if each.similarity >= RELATED_SIMILARITY)]
