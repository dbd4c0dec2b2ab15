"""Who decides each block of a replay: the plugin, the plugin with a judge, or the user's own matcher."""

from collections.abc import Callable, Mapping
from functools import partial

from upheld.rulings import Decision, Matcher
from upheld.rulings.matching import AskModel, Candidate, Match
from upheld.rulings.matching.judge import cases_in

from ...asking import Failure, Prompt, Reply
from ..functions import Function
from ..match.custom import custom_system
from ..match.judge import Judge, prompts_of
from ..match.prediction import Prediction
from ..match.run import predict_safely

Deciding = Callable[[Matcher, AskModel | None], Decision]
"""The plugin's `decide` on one block, with all but the matcher and the judge given."""


class Offline:
    name = "offline"

    def decide(self, deciding: Deciding, matcher: Matcher) -> tuple[Decision, Prediction | None]:
        """The prediction, if any, has the row's status and the judge's call."""
        return deciding(matcher, None), None


class Judged(Offline):
    name = "judge"

    def __init__(self, model: str | None, replies: Mapping[str, Reply | Failure], seconds: float) -> None:
        self.model, self.seconds, self.judge = model, seconds, Judge(replies, seconds)
        self._replies = replies
        self.unanswered: dict[str, Prompt] = {}
        """The prompts that a replay has needed, and had no reply to."""

    def decide(self, deciding: Deciding, matcher: Matcher) -> tuple[Decision, Prediction | None]:
        decision, prediction = self.judge.hear(partial(deciding, matcher))
        if prediction.status == "error":
            for id, prompt in prompts_of(partial(deciding, matcher)).items():
                if id not in self._replies:
                    self.unanswered[id] = _kept(prompt, deciding, matcher)
        return decision, prediction


def _kept(prompt: Prompt, deciding: Deciding, matcher: Matcher) -> Prompt:
    """The matcher will have changed by the time a reply is tried, so the prompt's rulings are kept."""
    shown = {ruling.id for case in cases_in(prompt.messages) for ruling in case.rulings}
    rulings = [ruling for ruling in matcher.rulings if ruling.id in shown]

    def can_use(reply: Reply) -> bool:
        hearing = deciding(Matcher(rulings), lambda _: reply.text).match.hearing
        return bool(hearing and hearing.is_usable)

    return Prompt(prompt.messages, can_use)


class Own(Offline):
    """The user's function stands in for the matcher. The cap, explanations and settings still apply."""

    def __init__(self, name: str, function: Function) -> None:
        self.name, self._system = name, custom_system(function)

    def decide(self, deciding: Deciding, matcher: Matcher) -> tuple[Decision, Prediction | None]:
        rulings = {ruling.id: ruling for ruling in matcher.rulings}
        predictions = []

        def match(reason: str) -> Match:
            predictions.append(found := predict_safely(self._system(list(rulings.values())), reason))
            candidates = tuple(Candidate(rulings[id], 1.0) for id in found.candidates)
            reasons = (found.reason.encode(errors="replace").decode(),) if found.reason else ()
            outcome = found.outcome if candidates else "pass"
            return Match(outcome, candidates, reasons, found.confidence or 0.0, sent_back=found.sent_back)

        if not rulings:
            return deciding(matcher, None), None
        return deciding(_StandIn(match), None), predictions[0] if predictions else None


class _StandIn(Matcher):
    def __init__(self, match: Callable[[str], Match]) -> None:
        super().__init__([])
        self._own = match

    def match(self, reason: str) -> Match:
        return self._own(reason)
