"""What rules would have caught in a session, had they been taught before it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from upheld.corrections.learning import from_sentence
from upheld.corrections.matching import Action, Place, RuleSet
from upheld.corrections.rule import Rule, RuleError

from ...errors import InputError
from ...history.events import Session, ToolCall, Turn
from .session_case import SessionCase

_HERMES_NAMES = {"Bash": "terminal", "Edit": "patch", "Write": "write_file", "Read": "read_file"}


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
    """One case for each call that a rule catches.

    A call that cannot be judged, such as a bare `git push`, is yielded as `allow` with the reason.
    """
    if not taught.rules:
        return
    rules, place = _indexed(taught), Place(session.cwd)
    for call in turns:
        if not isinstance(call, ToolCall):
            continue
        action = Action(_HERMES_NAMES.get(call.tool, call.tool), call.args, place)
        verdict = rules.judge(action)
        if found := sorted(verdict.hits, key=lambda hit: hit.rule.rung == "review") or verdict.undecided:
            rule, evidence = found[0]
            reason = f"{rule.rung if verdict.hits else 'not judged'}: {evidence}"
            yield SessionCase(
                call.at,
                call.row,
                verdict.outcome,
                rule.text,
                reason,
                action.script or _path(call.args) or evidence,
            )


def _path(args: Mapping[str, Any]) -> str:
    return str(args.get("path") or args.get("file_path") or "")
