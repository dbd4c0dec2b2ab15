"""Having Hermes start one card's worker, by `hermes kanban dispatch` or by a gateway's tick."""

from collections.abc import Callable
from dataclasses import dataclass

import psutil

from .board import Board
from .gateway import Gateway
from .processes import Processes
from .transcript import Command


@dataclass(frozen=True)
class Dispatcher:
    board: Board
    processes: Processes
    gateway: Gateway | None
    hermes: Callable[..., Command]
    """Runs a Hermes command, and records it with the step."""

    def single_out(self, card_id: str, assignee: str) -> None:
        """Hermes takes any assigned card, and the script is for this one alone."""
        for other in self.board.dispatchable():
            if other != card_id:
                self.hermes("kanban", "reassign", other, "none", "--reclaim")
        if self.board.assignee(card_id) is None:
            self.hermes("kanban", "assign", card_id, assignee)

    def run_worker(self, card_id: str) -> bool:
        """False if none was started. Waits for the process, which goes on after its card is handed on."""
        before = len(self.board.spawned())
        try:
            self._tick(card_id, before)
        finally:
            started = self._adopt(before)
        if card_id not in started:
            return False
        self.processes.wait(started[card_id], "the worker")
        # On Hermes 0.23 that process only submitted the card, and the board names a second.
        self.processes.wait(self._adopt(before)[card_id], "the worker")
        return True

    def _tick(self, card_id: str, before: int) -> None:
        def has_started() -> bool:
            return len(self.board.spawned()) > before

        def is_waiting() -> bool:
            return self.board.status(card_id) in ("ready", "running")

        if self.gateway:
            self.gateway.tick_until(lambda: has_started() or not is_waiting(), "start a worker")
            return
        command = self.hermes("kanban", "dispatch", "--json")
        if has_started():
            command.stdout = ""  # It is only of use in explaining why nothing started.

    def _adopt(self, since: int) -> dict[str, psutil.Process | None]:
        """Each card's latest process."""
        return {card: self.processes.adopt(pid) for card, pid in self.board.spawned()[since:]}
