"""Passing hooks to the rules and tasks. Until something has been taught, a tool call costs one `stat`."""

import re
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ...hand_offs import FINISHING
from ..hermes import Hermes, is_unattended
from ..job import Call, Finding, Job, Stop, Turn
from .place import Homes

if TYPE_CHECKING:
    from ...corrections.store import Store
    from .session import Session

_MAX_SESSIONS = 500
_NOT_A_PERSON = ("subagent", "cron", "webhook", "api_server", "email")


class Corrections(Job):
    def __init__(self, hermes: Hermes, post_message: Callable[[str], object] | None) -> None:
        super().__init__(hermes)
        self._post_message = post_message
        self._homes = Homes(hermes)
        self._stores: dict[tuple[object, str], Store] = {}
        self._sessions: dict[tuple[object, str, str], Session] = {}
        self._refused_cards: set[str] = set()
        self._lock = threading.Lock()
        self._latest: tuple[str, str, Session | None] = ("", "", None)
        """The last call's session. Asking Hermes for its home again would take longer than the decision."""

    def session(self, session_id: str, *, even_if_empty: bool = False) -> "Session | None":
        home = self._homes.of(session_id, even_if_empty=True) if self._sessions else None
        if home and (session := self._sessions.get((*home, session_id))):
            return session
        if not (home := self._homes.of(session_id, even_if_empty=even_if_empty)):
            return None
        root, profile = home
        from .session import Session
        from .team import store_of

        with self._lock:
            if len(self._sessions) >= _MAX_SESSIONS:  # A gateway does not always say that a session is over.
                del self._sessions[next(iter(self._sessions))]
            store = self._stores.setdefault((root, profile), store_of(self.hermes, profile))
            session = Session(self.hermes, store, session_id, self._post_message, self._refused_cards)
            return self._sessions.setdefault((root, profile, session_id), session)

    def context(self, turn: Turn) -> str | None:
        self._homes.forget()
        from_person = not is_unattended() and turn.platform not in _NOT_A_PERSON
        session = self.session(turn.session_id, even_if_empty=from_person and _may_correct(turn.message))
        return session.context(turn, from_person=from_person) if session else None

    def rewrite(self, call: Call) -> Mapping[str, Any] | None:
        session = self.session(call.session_id) if call.tool in ("kanban_block", *FINISHING) else None
        return session.for_board(call) if session else None

    def stop(self, call: Call) -> Stop | None:
        session = self.session(call.session_id)
        if session and call.id and call.session_id:
            self._latest = (call.session_id, call.id, session)
        return session.stop(call) if session else None

    def after(self, call: Call, result: object, *, stopped: bool) -> None:
        if not stopped and (session := self._known(call)):
            session.after(call, result)

    def notes(self, call: Call, result: object) -> Mapping[str, str] | None:
        session = self._known(call)
        return session.notes(call, result) if session else None

    def keep_going(self, session_id: str, reply: str) -> str | None:
        session = self.session(session_id)
        return session.keep_going() if session else None

    def footer(self, session_id: str, platform: str, reply: str) -> Iterable[str] | None:
        session = self.session(session_id) if platform != "subagent" else None
        return session.footer(reply) if session else None

    def end(self, session_id: str, platform: str) -> None:
        with self._lock:
            self._sessions = {key: each for key, each in self._sessions.items() if key[2] != session_id}

    def findings(self) -> Iterable[Finding]:
        from .health import findings

        return findings(self.hermes)

    def _known(self, call: Call) -> "Session | None":
        """After a call, `stop` has already made a session if there is anything to apply."""
        session_id, call_id, session = self._latest
        if session and (session_id, call_id) == (call.session_id, call.id):
            return session
        return self.session(call.session_id) if self._sessions else None


def _may_correct(message: str) -> bool:
    """Most messages hold none of these words, and then nothing is imported."""
    cues = "never|always|don|not|stop|no[ ,.!]|ask|instead|rather|now on|forward|limits|check with|told"
    if not re.search(cues, message[:4000].lower()):
        return False
    from ...corrections.noticing import own_words

    return bool(own_words(message))
