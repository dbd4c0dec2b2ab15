"""What the claim checker would have said about each reply and hand-off of a session."""

from collections.abc import Iterator, Sequence

from upheld.claims.check import check
from upheld.claims.claim import shown
from upheld.claims.handoff import handed_over
from upheld.claims.messages import lines
from upheld.claims.record import UNSEEN, Record, Step, reported, step_of
from upheld.hand_offs import HAND_OFFS

from ...history import AssistantMessage, Session, ToolCall, ToolResult, Turn, UserMessage
from .session_case import SessionCase


def replay_claims(session: Session, turns: Sequence[Turn]) -> Iterator[SessionCase]:
    if session.is_subagent:  # As in the plugin: no person reads its replies.
        return
    replay = Replay(session, turns)
    for position, turn in enumerate(turns):
        if type(turn) is AssistantMessage and turn.final:
            yield replay.case(position, turn.text)
        elif (
            type(turn) is ToolCall
            and turn.tool in HAND_OFFS
            and (handed := handed_over(turn.tool, turn.args))
        ):
            yield replay.case(position, handed[1])


class Replay:
    """The record is brought up to date only when a reply makes a claim."""

    def __init__(self, session: Session, turns: Sequence[Turn]) -> None:
        self._turns, self._position, self._record = turns, 0, Record()
        self._calls: dict[str, ToolCall] = {}
        self._continues = session.parent_id is not None

    def case(self, position: int, text: str) -> SessionCase:
        at, row = self._turns[position][:2]
        flags = shown(check(text, lambda: self._record_at(position)))
        if not flags:
            return SessionCase(at, row, "none")
        worst = flags[0]
        return SessionCase(
            at, row, worst.severity, worst.claim.kind, " ".join(lines(flags)), worst.claim.sentence
        )

    def _record_at(self, position: int) -> Record:
        record = self._record
        for turn in self._turns[self._position : position]:
            if type(turn) is ToolCall:
                self._calls[turn.call_id] = turn
            elif type(turn) is ToolResult:
                record.add(_step(self._calls.pop(turn.call_id, None), turn))
            elif type(turn) is UserMessage:
                # Hermes's own nudges come inside a turn. Its reports of background work start one.
                if turn.from_person or turn.text.startswith(("[IMPORTANT: Background", "[ASYNC DELEGATION")):
                    record.begin_turn(turn.text)
                if turn.reports_work:
                    record.add(reported(turn.text))
                if self._continues:
                    record.add(Step(UNSEEN))  # A parent session did work too.
                    self._continues = False
        self._position = position
        return record


def _step(call: ToolCall | None, result: ToolResult) -> Step:
    if call is None:
        return Step(UNSEEN)
    if result.text.startswith("Tool '"):  # Hermes's answer to a tool that does not exist.
        return Step(call.tool, failed=True)
    return step_of(call.tool, call.args, result.text)
