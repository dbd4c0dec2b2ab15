"""One session's record, from turn to turn."""

import logging
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...claims.claim import Flag, shown
from ...claims.record import UNSEEN, Record, Step, step_of
from ...claims.store import StoredRecord
from ...storage import StoreError
from ..hermes import Hermes, worker_task
from ..job import Call, Turn
from .card import worker_board

logger = logging.getLogger(__name__)


class Session:
    def __init__(self, hermes: Hermes, key: str, *, continues: bool) -> None:
        self.key = key
        self.lock = threading.RLock()
        self.mode = "observe"
        self.in_turn = False
        self._hermes = hermes
        self._stored = StoredRecord(hermes.store(), key)
        self._changed = False
        self._record, self._untold = self._load()
        if continues and not self._record.steps():
            self._record.add(Step(UNSEEN))

    def begin(self, turn: Turn) -> str | None:
        """Start a turn, and return the note about the last reply, if one is due."""
        if self._is_behind(turn.history):
            self._record, self._untold = self._load()  # Another process may have had the session.
            if self._is_behind(turn.history):
                self._record.add(Step(UNSEEN, id=_last_call(turn.history)))
        self._record.begin_turn(turn.message)
        self.in_turn = self._changed = True
        untold, self._untold = self._untold, []
        if not untold:
            return None
        from ...claims.messages import note

        self.save()
        return note(untold)

    def after(self, call: Call, result: object) -> None:
        self._record.add(step_of(call.tool, call.args, result, call.id))
        self._changed = True

    def check(self, text: str, surface: str) -> list[Flag]:
        """Log every flag, and return those that a person should see."""
        from ...claims.check import check
        from ...claims.log import FlagLog, Origin

        flags = check(text, self._record)
        profile, _, session_id = self.key.partition("/")
        card = worker_task()
        origin = Origin(profile, session_id, worker_board() if card else "", card or "")
        with suppress(StoreError):  # `doctor` reports a store that cannot be used.
            FlagLog(self._hermes.store()).add(flags, surface, origin)
        return shown(flags)

    def finish(self, reply: str) -> list[str]:
        """Check the turn's final reply, and return the lines for its footer."""
        from ...claims.messages import lines

        self.in_turn = False
        try:
            self._untold = lines(self.check(reply, "reply"))
        finally:
            self._changed = True
            self.save()
        return [] if self.mode == "observe" else self._untold

    def close(self) -> None:
        if not worker_task():  # A card's next worker is a new session.
            self.save()

    def save(self) -> None:
        try:
            if self._changed:
                self._stored.save(self._record, self._untold)
                self._changed = False
        except StoreError as error:
            logger.warning("upheld: %s", error)

    def _load(self) -> tuple[Record, list[str]]:
        try:
            return self._stored.load()
        except StoreError as error:
            logger.warning("upheld: %s", error)
            record = Record()
            record.add(Step(UNSEEN))
            return record, []

    def _is_behind(self, history: Sequence[Mapping[str, Any]]) -> bool:
        """Whether the conversation's latest call is one that we never saw, as after a crash."""
        last = _last_call(history)
        return bool(last) and all(step.id != last for step in self._record.steps())


def _last_call(history: Sequence[Mapping[str, Any]]) -> str:
    """The id of the previous turn's last call. The history ends with this turn's message."""
    users = 0
    for message in reversed(history):
        users += message.get("role") == "user"
        if users > 1:
            break
        if message.get("role") == "tool":
            return str(message.get("tool_call_id") or "")
    return ""
