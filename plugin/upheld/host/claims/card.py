"""Checking what is left on a Kanban card, and sending a contradicted completion back once."""

import logging
import os
from typing import TYPE_CHECKING, Any

from ...claims.handoff import handed_over
from ...claims.store import first_refusal
from ...hand_offs import FINISHING, HAND_OFFS
from ...storage import StoreError
from ...text import leading_json
from ..hermes import Hermes, worker_task
from ..job import Call, Stop

if TYPE_CHECKING:
    from .session import Session

logger = logging.getLogger(__name__)


def worker_board() -> str:
    return os.environ.get("HERMES_KANBAN_BOARD") or "default"


class Card:
    def __init__(self, hermes: Hermes) -> None:
        self._hermes = hermes
        self._refusals: dict[str, str] = {}
        self._sent_back: tuple[str, tuple[str, dict[str, Any]]] | None = None
        """The flagged summary, and the call that would have left it, until the worker hands the card on."""

    def review(self, call: Call, session: "Session") -> dict[str, str] | None:
        """Returns the arguments to change. A completion that is sent back waits for `refusal`."""
        if not (handed := handed_over(call.tool, call.args)):
            return None
        name, text = handed
        is_summary = call.tool in FINISHING
        if not (flags := session.check(text, "completion" if is_summary else "hand-off")):
            return None
        from ...claims.messages import on_card, sent_back

        flagged = on_card(call.args[name], flags)
        if is_summary and session.mode == "gate" and flags[0].severity == "high" and self._may_refuse(call):
            self._refusals[call.id] = sent_back(flags, call.tool)
            self._sent_back = flagged, (call.tool, {**call.args, name: flagged})
        return {name: flagged}

    def refusal(self, call: Call) -> Stop | None:
        message = self._refusals.pop(call.id, None)
        return Stop(message) if message else None

    def after(self, call: Call, result: object) -> None:
        if self._sent_back and call.tool in HAND_OFFS and _is_own(call) and leading_json(result).get("ok"):
            self._sent_back = None

    def restore(self) -> None:
        """Hermes counts a refused call as a hand-off, so a worker that then stops would strand its card."""
        if not self._sent_back:
            return
        from ...claims.messages import left_open

        (flagged, completion), self._sent_back = self._sent_back, None
        shown = self._hermes.call("kanban_show")
        status = (shown.get("task") or {}).get("status", "running")
        if status in ("blocked", "triage"):
            # A vetoed question was restored first. Whoever answers it should know how the work ended.
            self._hermes.call("kanban_comment", task_id=worker_task(), body=left_open(flagged))
        if status != "running":
            return
        # A second block would go to triage, which `unblock` cannot leave. Both calls check the run's id.
        was_blocked = any(run.get("outcome") == "blocked" for run in shown.get("runs") or ())
        block = {"reason": left_open(flagged), "kind": "needs_input"}
        attempts = [("kanban_block", block), completion]
        if not any(
            self._hermes.call(tool, **args).get("ok") for tool, args in attempts[:: -1 if was_blocked else 1]
        ):
            logger.error("upheld: the card %s was sent back and could not be handed on", worker_task())

    def _may_refuse(self, call: Call) -> bool:
        """Only if the refusal is on disk, so that no later worker can be sent back for the same card."""
        if not _is_own(call):
            return False
        card = f"{worker_board()}-{worker_task()}"
        try:
            return first_refusal(self._hermes.store(), card)
        except StoreError as error:
            logger.warning("upheld: %s", error)
            return False


def _is_own(call: Call) -> bool:
    task = worker_task()
    return task is not None and (call.args.get("task_id") or task) == task
