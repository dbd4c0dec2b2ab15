"""The events that every reader yields: a `Session`, then what happened in it, then the next `Session`.

`at` is in seconds since 1970, or None where the source has no time. `row` is a database's message id or a
file's line.
"""

from typing import Any, NamedTuple

from .values import leading_object


class Session(NamedTuple):
    id: str
    """Hermes's id, or `file:line` for a layout that has none."""
    source: str
    parent_id: str | None = None
    is_subagent: bool = False
    card: str | None = None
    """The Kanban card that this session was started to work on."""
    cwd: str | None = None
    exact_times: bool = True
    """False where all events carry the one time at which the session was saved."""


class UserMessage(NamedTuple):
    at: float | None
    row: int
    text: str
    from_person: bool
    """False for what Hermes or a parent agent says in the user's place."""
    reports_work: bool = False
    """It tells of work that the transcript does not hold, such as a subagent's."""


class AssistantMessage(NamedTuple):
    at: float | None
    row: int
    text: str
    final: bool
    """It ends the turn, rather than introducing tool calls."""


class ToolCall(NamedTuple):
    at: float | None
    row: int
    call_id: str
    tool: str
    args: dict[str, Any]


class ToolResult(NamedTuple):
    at: float | None
    row: int
    call_id: str
    tool: str
    text: str

    def fields(self) -> dict[str, Any]:
        """The JSON object that the text starts with, or an empty one. Hermes may append hints to it."""
        return leading_object(self.text)


class Skipped(NamedTuple):
    """A sound row that is not part of the conversation: undone, a copy, or of a kind that we do not know."""

    why: str


class Damage(NamedTuple):
    """Something that could not be read. It never quotes the source, so it is safe to show."""

    source: str
    place: str
    """Such as `line 7`; empty for the whole file."""
    cause: str

    def __str__(self) -> str:
        return ": ".join(filter(None, self))


Turn = UserMessage | AssistantMessage | ToolCall | ToolResult
Event = Session | Turn | Skipped | Damage
