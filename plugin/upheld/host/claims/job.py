"""Passing hooks to the session that they are about."""

import logging
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from ...hand_offs import FINISHING, HAND_OFFS
from ..hermes import Hermes, worker_task
from ..job import Call, Finding, Job, Stop, Turn

if TYPE_CHECKING:
    from .card import Card
    from .session import Session

logger = logging.getLogger(__name__)

MAX_SESSIONS = 64
"""Held in memory. A gateway serves any number, and an idle one is read from its file again."""

_Answer = TypeVar("_Answer")


class Claims(Job):
    def __init__(self, hermes: Hermes) -> None:
        super().__init__(hermes)
        self._sessions: dict[tuple[object, str], Session | None] = {}
        """By the profile's folder and the session's id. None for a subagent, and while the job is off."""
        self._lock = threading.Lock()
        self._card: Card | None = None
        """The process's, not a session's: compaction may change the session's id after a refusal."""

    def _ask(
        self, session_id: str, question: "Callable[[Session], _Answer]", turn: Turn | None = None
    ) -> _Answer | None:
        """Fails open. An error's message may quote a reply or a command, so only its type is logged."""
        try:
            # A nested call has no session, and must not be credited to another one.
            session = self._session(session_id, turn) if session_id else None
            if session is None:
                return None
            with session.lock:
                return question(session)
        except Exception as error:
            logger.warning("upheld: claims were not checked (%s)", type(error).__name__)
            return None

    def _session(self, session_id: str, turn: Turn | None) -> "Session | None":
        """The settings and the profile are looked up when a turn starts: each costs more than a call may."""
        held = self.hermes.home(), session_id
        with self._lock:
            if turn is None and held in self._sessions:
                return self._sessions[held]
            from ...claims.settings import Settings

            settings = Settings.parse(self.hermes.settings("claims"))
            key = f"{self.hermes.profile()}/{session_id}"
            session = self._sessions.pop(held, None)
            if not settings.enabled or (turn and turn.is_subagent):
                session = None
            elif session is None or session.key != key:
                from .session import Session

                # Compaction can give a session a new id in the middle of a turn.
                continues = turn is None and any(each and each.in_turn for each in self._sessions.values())
                session = Session(self.hermes, key, continues=continues)
            if session:
                session.mode = settings.mode
            self._sessions[held] = session
            idle = (
                self._sessions.pop(next(iter(self._sessions))) if len(self._sessions) > MAX_SESSIONS else None
            )
        if idle:
            with idle.lock:
                idle.save()
        return session

    def context(self, turn: Turn) -> str | None:
        return self._ask(turn.session_id, lambda session: session.begin(turn), turn)

    def rewrite(self, call: Call) -> Mapping[str, Any] | None:
        if call.tool not in HAND_OFFS:
            return None
        from .card import Card

        with self._lock:
            card = self._card = self._card or Card(self.hermes)
        return self._ask(call.session_id, lambda session: card.review(call, session))

    def stop(self, call: Call) -> Stop | None:
        return self._card.refusal(call) if self._card and call.tool in FINISHING else None

    def after(self, call: Call, result: object, *, stopped: bool) -> None:
        self._ask(call.session_id, lambda session: session.after(call, result))
        if self._card:
            self._card.after(call, result)

    def footer(self, session_id: str, platform: str, reply: str) -> Iterable[str] | None:
        if platform == "subagent" or worker_task():  # No person reads these replies.
            return None
        return self._ask(session_id, lambda session: session.finish(reply))

    def end(self, session_id: str, platform: str) -> None:
        if self._card and platform != "subagent":
            self._card.restore()
        held = self.hermes.home(), session_id
        if self._sessions.get(held):
            self._ask(session_id, lambda session: session.close())
        with self._lock:
            self._sessions.pop(held, None)

    def findings(self) -> Iterable[Finding]:
        from .health import findings

        return findings(self.hermes)
