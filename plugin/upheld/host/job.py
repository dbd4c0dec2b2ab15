"""What a job can do in Hermes's hooks. `hooks.py` calls every job and merges what they return."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .hermes import Hermes


class Turn(NamedTuple):
    session_id: str
    platform: str
    message: str
    """The user's message, which in a worker or a subagent no person wrote."""
    history: Sequence[Mapping[str, Any]]

    @property
    def is_subagent(self) -> bool:
        return self.platform == "subagent"


class Call(NamedTuple):
    session_id: str
    id: str
    tool: str
    args: dict[str, Any]


class Stop(NamedTuple):
    message: str
    approval_key: str | None = None
    """If set, a person may approve the call, and an "always" is remembered under this key."""


class Finding(NamedTuple):
    """One line of `hermes upheld doctor`."""

    check: str
    message: str
    fix: str
    is_problem: bool = True


class Job:
    """Each method does nothing until a job overrides it. One that raises is logged and skipped."""

    def __init__(self, hermes: Hermes) -> None:
        self.hermes = hermes

    def context(self, turn: Turn) -> str | None:
        """Text to add to the message that starts a turn."""

    def rewrite(self, call: Call) -> Mapping[str, Any] | None:
        """The arguments to change."""

    def stop(self, call: Call) -> Stop | None:
        """Why the call must not run as it is."""

    def after(self, call: Call, result: object, *, stopped: bool) -> None:
        """The call ended, or a plugin `stopped` it."""

    def notes(self, call: Call, result: object) -> Mapping[str, str] | None:
        """Fields to add to the call's result."""

    def after_model(self, request: Any, response: Any, call: Mapping[str, Any]) -> None:
        """The provider answered. `response` may be changed in place."""

    def keep_going(self, session_id: str, reply: str) -> str | None:
        """Why a turn that edited files should not end yet. Asked once a turn."""

    def footer(self, session_id: str, platform: str, reply: str) -> Iterable[str] | None:
        """Lines for the one footer under the turn's final reply."""

    def end(self, session_id: str, platform: str) -> None:
        """The session is over."""

    def findings(self) -> Iterable[Finding]:
        """What `doctor` should say about this job's stores."""
        return ()
