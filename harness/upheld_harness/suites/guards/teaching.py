"""Teaching a case's sentence as `/teach` does, without a model or with its replies at hand."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from upheld.corrections.matching import Action, Checkout, Place, RuleSet
from upheld.corrections.proposals import Messages, is_usable, lesson_for
from upheld.corrections.rule import RuleError

from ...asking.replies import Failure, Prompt, Reply, prompt_id
from ..labelled import Verdict
from .case import GuardCase


class Teacher:
    def __init__(self, replies: Mapping[str, Reply | Failure] | None = None) -> None:
        self._replies = replies
        self._taught: dict[str, tuple[RuleSet, str]] = {}

    def __call__(self, case: GuardCase) -> Verdict:
        rules, why_not = self._teach(case.teach)
        place = Place(case.cwd)
        if case.branch:
            checkout = Checkout(case.branch, case.branch)
            place = Place(case.cwd or "/project", checkout=lambda folder: checkout)
        verdict = rules.judge(Action(case.tool, case.args, place))
        reasons = [f"{hit.rule.rung}: {hit.evidence}" for hit in verdict.hits]
        reasons = reasons or [f"undecided: {hit.evidence}" for hit in verdict.undecided]
        return Verdict(verdict.outcome, "; ".join(reasons) or why_not or "no rule matches")

    def enforces(self, case: GuardCase) -> bool:
        """Whether the user was told that the sentence is more than a reminder."""
        return not self._teach(case.teach)[1]

    def replies_to(self, prompts: Iterable[str]) -> list[Reply]:
        given = [(self._replies or {}).get(id) for id in prompts]
        return [reply for reply in given if isinstance(reply, Reply)]

    def _teach(self, sentence: str) -> tuple[RuleSet, str]:
        """The rules, and why they enforce nothing, if so."""
        if sentence not in self._taught:
            self._taught[sentence] = self._lesson(sentence)
        return self._taught[sentence]

    def _lesson(self, sentence: str) -> tuple[RuleSet, str]:
        failures: list[Failure] = []

        def ask(messages: Messages) -> str:
            reply = (self._replies or {}).get(
                prompt_id(messages), Failure("no reply was given for this prompt")
            )
            if isinstance(reply, Failure):
                failures.append(reply)
                return ""
            return reply.text

        try:
            rules, notes = lesson_for(sentence, None if self._replies is None else ask)
        except RuleError as error:
            return RuleSet([]), f"the sentence is refused: {error}"
        if failures:  # The plugin would fall back to a reminder, but a broken run is not the model's answer.
            raise ConnectionError(failures[0].cause)
        return RuleSet(rules), "; ".join(["only a reminder", *notes]) if rules[0].rung == "reminder" else ""


def teach_prompts(sentences: Iterable[str]) -> dict[str, Prompt]:
    """Every prompt that the plugin would send for these sentences, by id."""
    prompts: dict[str, Prompt] = {}

    def keep(messages: Messages) -> str:
        prompts[prompt_id(messages)] = Prompt(messages, lambda reply: is_usable(reply.text))
        return ""

    for sentence in dict.fromkeys(sentences):
        with suppress(RuleError):
            lesson_for(sentence, keep)
    return prompts
