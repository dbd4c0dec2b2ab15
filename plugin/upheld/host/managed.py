"""Noticing the end of a managed worker's run.

Hermes 0.23 runs a card in an interpreter that never fires `on_session_finalize`. It has `on_session_end`,
but that fires after every turn, and may be missed after a provider's error. So a run is over when a turn
ends that no other will follow, or else when the interpreter exits.
"""

import atexit
import os
from collections.abc import Callable

from .hermes import is_managed_worker


class ManagedRun:
    def __init__(self, end: Callable[[str, str], None]) -> None:
        self._end = end
        self._session: tuple[str, str] | None = None
        """The id and the platform of the worker's own session, while its run is open."""

    def turn_began(self, session_id: str, platform: str) -> None:
        if is_managed_worker(platform):
            if self._session is None:
                atexit.register(self.finish)
            self._session = session_id, platform

    def turn_ended(self, platform: str, *, failed: bool, interrupted: bool) -> None:
        if not is_managed_worker(platform):
            return
        if interrupted:  # A person is taking the card back, and a block would make that fail.
            self.forget()
        elif not failed and not os.environ.get("HERMES_KANBAN_GOAL_MODE"):  # Either may get another turn.
            self.finish()

    def finish(self) -> None:
        if session := self._session:
            self.forget()
            self._end(*session)

    def forget(self) -> None:
        self._session = None
        atexit.unregister(self.finish)
