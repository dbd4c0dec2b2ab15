"""What rules would have caught in a session, had they been taught before it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from upheld.corrections.learning import from_sentence
from upheld.corrections.matching import Action, Place, RuleSet
from upheld.corrections.rule import Rule, RuleError

from ...errors import InputError
from ...history.events import Session, ToolCall, Turn
from .session_case import SessionCase


class Taught(NamedTuple):
    rules: tuple[Rule, ...]


def read_rules(sentences: Sequence[str]) -> Taught:
    rules: list[Rule] = []
    for sentence in sentences:
        try:
            own = from_sentence(sentence).rules
        except RuleError as error:
            raise InputError(f"{sentence[:80]!r} is refused: {error}") from None
        if own[0].rung == "reminder":
            raise InputError(
                f"{sentence!r} would only be a reminder, which catches nothing. Name a command or a file,"
                ' as in "never run `git reset --hard`"'
            )
        rules += own
    return Taught(tuple(dict.fromkeys(rules)))


@lru_cache(maxsize=4)
def _indexed(taught: Taught) -> RuleSet:
    return RuleSet(taught.rules)


def replay_guards(taught: Taught, session: Session, turns: Sequence[Turn]) -> Iterator[SessionCase]:
    """One case for each rule that catches a call.

    A call that cannot be judged, such as a bare `git push`, is yielded as `allow` with the reason.
    """
    if not taught.rules:
        return
    rules, place = _indexed(taught), Place(session.cwd)
    for call in turns:
        if not isinstance(call, ToolCall):
            continue
        action = Action(call.tool, call.args, place)
        verdict = rules.judge(action)
        # One sentence may have become several rules, and is credited once.
        for rule, evidence in {hit.rule.text: hit for hit in verdict.hits or verdict.undecided[:1]}.values():
            reason = f"{rule.rung if verdict.hits else 'not judged'}: {evidence}"
            text = action.script or str(action.args.get("path") or evidence)
            yield SessionCase(call.at, call.row, verdict.outcome, rule.text, reason, text)
