"""Our own two systems. Both are the plugin's `decide`, with and without a judge."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from upheld.rulings import Block, Decision, Matcher, Ruling, decide
from upheld.rulings.matching.judge import Messages

from ...corpus import Corpus
from .prediction import Predict, Prediction, System
from .replies import Failure, Reply, prompt_id


def _prediction(decision: Decision) -> Prediction:
    match = decision.match
    ids = [candidate.ruling.id for candidate in match.candidates]
    confidence = 1.0 if match.stage == "judge" else round(match.confidence, 3)
    return Prediction(decision.outcome, ids, "\n".join(decision.reasons), confidence)


def offline(rulings: Sequence[Ruling]) -> Predict:
    matcher = Matcher(rulings)
    return lambda text: _prediction(decide(Block(text), matcher))


def judge_prompts(corpora: Iterable[Corpus]) -> dict[str, Messages]:
    """Every prompt that the plugin would send for these questions, by id."""
    prompts: dict[str, Messages] = {}

    def keep(messages: Messages) -> str:
        prompts[prompt_id(messages)] = messages
        return ""

    for corpus in corpora:
        matchers = {board: Matcher(rulings) for board, rulings in corpus.boards.items()}
        for query in corpus.queries:
            decide(Block(query.text), matchers[query.board], judge=keep)
    return prompts


def judge(replies: Mapping[str, Reply | Failure], on_use: Callable[[Reply], None]) -> System:
    """Without a reply the offline outcome stands, as in a worker; the row's status says so."""

    def load(rulings: Sequence[Ruling]) -> Predict:
        matcher = Matcher(rulings)

        def predict(text: str) -> Prediction:
            failures = []

            def ask(messages: Messages) -> str:
                reply = replies.get(prompt_id(messages), Failure("no reply was given for this exact prompt"))
                if isinstance(reply, Failure):
                    failures.append(reply)
                    raise LookupError
                on_use(reply)
                return reply.text

            prediction = _prediction(decide(Block(text), matcher, judge=ask))
            if not failures:
                return prediction
            return replace(
                prediction, status=failures[0].status, reason=f"{failures[0].cause}\n{prediction.reason}"
            )

        return predict

    return load
