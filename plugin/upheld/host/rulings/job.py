"""Passing hooks to the worker of this process's card. Outside a worker, rulings do nothing."""

import threading
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ...hand_offs import FINISHING, HAND_OFFS
from ..hermes import Hermes, worker_task
from ..job import Call, Finding, Job, Stop, Turn

if TYPE_CHECKING:
    from .worker import Worker


class Rulings(Job):
    def __init__(self, hermes: Hermes) -> None:
        super().__init__(hermes)
        self._workers: dict[str, Worker] = {}
        self._lock = threading.Lock()

    def _worker(self) -> "Worker | None":
        """The state of this process's card. Keyed by card, since its subagents share it."""
        if not (task_id := worker_task()):
            return None
        if task_id not in self._workers:
            from .worker import Worker

            with self._lock:
                self._workers.setdefault(task_id, Worker(self.hermes, task_id))
        return self._workers[task_id]

    def context(self, turn: Turn) -> str | None:
        worker = None if turn.is_subagent else self._worker()
        return worker.prompt(turn.session_id) if worker else None

    def rewrite(self, call: Call) -> Mapping[str, Any] | None:
        """A suggestion changes the block's reason, so a block is decided here."""
        worker = self._worker() if call.tool == "kanban_block" else None
        return worker.review(call.args, call.id, call.session_id) if worker else None

    def stop(self, call: Call) -> Stop | None:
        worker = self._worker() if call.tool in HAND_OFFS else None
        if worker and call.tool in FINISHING:
            refusal = worker.overturn_notice(call.args)
        else:
            refusal = worker.refusal(call.args, call.id) if worker else None
        return Stop(refusal) if refusal else None

    def after(self, call: Call, result: object, *, stopped: bool) -> None:
        if call.tool.startswith("kanban_") and (worker := self._worker()):
            worker.after_board_call(call.tool, call.args, result)

    def notes(self, call: Call, result: object) -> Mapping[str, str] | None:
        worker = self._worker() if call.tool == "kanban_show" else None
        return worker.card_notes(result, call.id) if worker else None

    def after_model(self, request: Any, response: Any, call: Mapping[str, Any]) -> None:
        if call.get("platform") != "subagent" and (worker := self._worker()):
            worker.remind(request, response, call)

    def keep_going(self, session_id: str, reply: str) -> str | None:
        worker = self._worker()
        return worker.reminder_after_edits(session_id) if worker else None

    def end(self, session_id: str, platform: str) -> None:
        if platform != "subagent" and (worker := self._worker()):
            worker.restore()

    def findings(self) -> Iterable[Finding]:
        from .health import findings

        return findings(self.hermes)
