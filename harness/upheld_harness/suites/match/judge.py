"""The plugin with a judge whose replies were gathered beforehand."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from upheld.rulings import Block, Decision, Matcher, Ruling, decide
from upheld.rulings.matching import AskModel
from upheld.rulings.matching.judge import Messages
from upheld.rulings.settings import Settings

from ...asking.replies import Failure, Prompt, Reply, prompt_id
from ...corpus import Corpus
from .plugin import prediction_of
from .prediction import Call, Predict, Prediction, System

PLUGIN_SECONDS = float(Settings().judge_seconds)

Deciding = Callable[[AskModel], Decision]
"""The plugin's decision on one block, given a judge."""


def judge_prompts(corpora: Iterable[Corpus]) -> dict[str, Prompt]:
    """Every prompt that the plugin would send for these questions, by id."""
    prompts: dict[str, Prompt] = {}
    for corpus in corpora:
        matchers = {board: Matcher(rulings) for board, rulings in corpus.boards.items()}
        for query in corpus.queries:
            prompts |= prompts_of(_deciding(query.text, matchers[query.board]))
    return prompts


def prompts_of(deciding: Deciding) -> dict[str, Prompt]:
    """The one prompt that this decision sends, or none."""
    prompts: dict[str, Prompt] = {}

    def can_use(reply: Reply) -> bool:
        hearing = deciding(lambda _: reply.text).match.hearing
        return bool(hearing and hearing.is_usable)

    def keep(messages: Messages) -> str:
        prompts[prompt_id(messages)] = Prompt(messages, can_use)
        return ""

    deciding(keep)
    return prompts


def _deciding(text: str, matcher: Matcher) -> Deciding:
    return lambda ask: decide(Block(text), matcher, judge=ask)


class Judge:
    """One model's replies. Where it gave none that is usable, the offline outcome stands, as in a worker."""

    def __init__(self, replies: Mapping[str, Reply | Failure], seconds: float = PLUGIN_SECONDS) -> None:
        self._replies, self._seconds = replies, seconds
        self.used: dict[str, Reply] = {}

    def system(self) -> System:
        def load(rulings: Sequence[Ruling]) -> Predict:
            matcher = Matcher(rulings)
            return lambda text: self.hear(_deciding(text, matcher))[1]

        return load

    def hear(self, deciding: Deciding) -> tuple[Decision, Prediction]:
        """The prediction's status is `ok` only if the judge's word counted, or was not needed."""
        asked: list[Reply | Failure] = []

        def ask(messages: Messages) -> str:
            reply = self._replies.get(
                prompt_id(messages), Failure("no reply was given for this exact prompt")
            )
            asked.append(reply)
            if isinstance(reply, Failure):
                raise TimeoutError if reply.timed_out else LookupError
            self.used[reply.id] = reply
            if (reply.seconds or 0) > self._seconds:
                raise TimeoutError
            return reply.text

        decision = deciding(ask)
        prediction, hearing = prediction_of(decision), decision.match.hearing
        if hearing is None:
            return decision, prediction
        reply = asked[0] if asked else None
        costs = (
            (reply.seconds, reply.prompt_tokens, reply.completion_tokens) if isinstance(reply, Reply) else ()
        )
        prediction = replace(prediction, call=Call(hearing.fate, *costs))
        if hearing.is_usable or reply is None:
            return decision, prediction
        failure = (
            reply if isinstance(reply, Failure) else Failure(self._fault(reply, hearing.detail), "unusable")
        )
        return decision, replace(
            prediction, status=failure.status, reason=f"{failure.cause}\n{prediction.reason}"
        )

    def _fault(self, reply: Reply, detail: str) -> str:
        if (reply.seconds or 0) > self._seconds:
            return f"the reply took {reply.seconds:g} s, and the plugin waits {self._seconds:g} s"
        if reply.cut_off:
            return "the reply was cut off at the limit of tokens; raise --max-tokens"
        return detail if reply.text.strip() else "the reply is empty"
