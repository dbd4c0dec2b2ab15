"""What a system is to the harness. Labels never reach it: it gets rulings, and then texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from upheld.rulings import Ruling
from upheld.rulings.matching import Outcome

TOP = 3


class Call(NamedTuple):
    """What became of one call to a judge. The names are columns of the run."""

    fate: str
    judge_seconds: float | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


@dataclass(frozen=True)
class Prediction:
    outcome: Outcome
    candidates: Sequence[str] = ()
    """Ruling ids, best first. On a veto the first is the vetoing ruling."""
    reason: str = ""
    confidence: float | None = None
    """Higher means surer that the first candidate settles it. The precision-recall curve sweeps this."""
    status: str = "ok"
    sent_back: bool = False
    """The worker is asked to look at the first candidate, once. The outcome is `suggest`."""
    shown: Sequence[str] | None = None
    """The rulings that a person is shown. By default the best candidates, unless the question passes."""
    call: Call | None = None

    @property
    def shown_ids(self) -> list[str]:
        if self.shown is not None:
            return list(self.shown)
        return [] if self.outcome == "pass" else list(self.candidates[:TOP])


Predict = Callable[[str], Prediction]
System = Callable[[Sequence[Ruling]], Predict]


def by_threshold(rulings: Sequence[Ruling], scores: Sequence[float], threshold: float) -> Prediction:
    """The prediction of a system that has only a similarity: veto when the best is high enough."""
    ranked = sorted(((round(score, 3), at) for at, score in enumerate(scores) if score > 0), reverse=True)[
        :TOP
    ]
    if not ranked:
        return Prediction("pass", reason="no ruling is similar", confidence=0.0)
    best = ranked[0][0]
    reason = f"similarity {best:.3f}; the threshold is {threshold}"
    return Prediction(
        "veto" if best >= threshold else "suggest", [rulings[at].id for _, at in ranked], reason, best
    )
