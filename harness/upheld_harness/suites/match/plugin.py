"""The plugin as a system: its own `decide`, without a judge."""

from collections.abc import Sequence

from upheld.rulings import Block, Decision, Matcher, Ruling, decide

from .prediction import Predict, Prediction


def prediction_of(decision: Decision) -> Prediction:
    match = decision.match
    return Prediction(
        decision.outcome,
        [candidate.ruling.id for candidate in match.candidates],
        "\n".join(decision.reasons),
        round(match.confidence, 3),
        sent_back=decision.sent_back,
        shown=[ruling.id for ruling in match.related],
    )


def offline(rulings: Sequence[Ruling]) -> Predict:
    matcher = Matcher(rulings)
    return lambda text: prediction_of(decide(Block(text), matcher))
