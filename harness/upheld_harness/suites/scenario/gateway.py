"""A real `hermes gateway` with no messaging platform: its dispatcher, and its decomposer of triaged cards.

It would start a worker the moment a card is ready, before that worker's script is. So between steps the
harness holds the lock that each of the dispatcher's ticks takes, and the ticks pass.
"""

import fcntl
import json
from collections.abc import Callable
from pathlib import Path

import psutil

from .processes import Processes, StepError, is_alive
from .wire import Body

# As Hermes's defaults are, but for a tick each second in place of each minute.
SETTINGS = {"dispatch_interval_seconds": 1}

DECOMPOSED = json.dumps({"fanout": False, "body": "Rewritten by the decomposer."})
"""What the scripted model makes of a triaged card: the same card, released."""


def is_decomposer(request: Body) -> bool:
    return "You are the Kanban decomposer" in str(request["messages"][0].get("content"))[:200]


class Gateway:
    def __init__(self, hermes: Path, root: Path, processes: Processes) -> None:
        self._processes = processes
        self._log = root / "gateway-output.log"
        self._lock = (root / "kanban.db.dispatch.lock").open("ab")
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        self._process: psutil.Process = processes.start(hermes, ["gateway", "run"], self._log)

    def tick_until(self, happened: Callable[[], bool], what: str) -> None:
        """Let the dispatcher work."""
        fcntl.flock(self._lock, fcntl.LOCK_UN)
        try:
            self.wait_until(happened, what)
        finally:
            self._processes.wait_until(self._take_lock, "the gateway's tick did not end")

    def wait_until(self, happened: Callable[[], bool], what: str) -> None:
        def happened_in_time() -> bool:
            if not is_alive(self._process):
                raise StepError(f"the gateway ended: {self._log.read_text(errors='replace')[-500:]}")
            return happened()

        self._processes.wait_until(happened_in_time, f"the gateway did not {what}")

    def _take_lock(self) -> bool:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def close(self) -> None:
        self._processes.end_all(services_too=True)
        self._lock.close()
