"""One pass over each session for all jobs: its blocks, its claims and, if rules are given, its calls."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...history import Session, ToolCall, Turn
from ...history.board_calls import Seen, board_calls
from .claims import replay_claims
from .guards import Taught, replay_guards
from .session_case import SessionCase

_MAX_ALLOWED, _MAX_ARGS = 20_000, 400
"""The allowed calls that a process remembers, and the characters in the arguments of each."""


class Examined(NamedTuple):
    session: Session
    seen: Seen | None
    calls: int
    cases: dict[str, list[SessionCase]]
    """By suite."""


def examine(
    covered: Collection[str], taught: Taught | None, session: Session, stream: Iterator[Turn]
) -> Examined:
    turns = list(stream)
    cases = {"claims": list(replay_claims(session, turns))}
    if taught:
        cases["guards"] = _caught(taught, session, turns)
    calls = sum(isinstance(turn, ToolCall) for turn in turns)
    return Examined(session, board_calls(covered, session, iter(turns)), calls, cases)


@lru_cache(maxsize=4)
def _allowed(taught: Taught) -> set[tuple[str | None, str, str]]:
    return set()


def _caught(taught: Taught, session: Session, turns: list[Turn]) -> list[SessionCase]:
    """Agents repeat their commands, and judging one costs far more than reading it.

    In a replay, a verdict depends only on the rules, the folder and the call.
    """
    allowed = _allowed(taught)
    keyed = ((turn, (session.cwd, turn.tool, repr(turn.args))) for turn in turns if type(turn) is ToolCall)
    fresh = [(call, key) for call, key in keyed if key not in allowed]
    cases = list(replay_guards(taught, session, [call for call, _ in fresh]))
    if len(allowed) > _MAX_ALLOWED:
        allowed.clear()
    rows = {case.row for case in cases}
    allowed.update(key for call, key in fresh if call.row not in rows and len(key[2]) <= _MAX_ARGS)
    return cases
