"""Reading what Hermes left on disk, without changing a byte.

`find_sources` says what the given paths hold. `read_events` turns any source of sessions into one stream of
typed events, and `scan` runs a function over each session of that stream on several cores.
"""

from .discovery import Found, find_sources, home_holding
from .events import AssistantMessage, Damage, Event, Session, Skipped, ToolCall, ToolResult, Turn, UserMessage
from .scanning import Tally, read_events, scan
from .source import Source

__all__ = [
    "AssistantMessage",
    "Damage",
    "Event",
    "Found",
    "Session",
    "Skipped",
    "Source",
    "Tally",
    "ToolCall",
    "ToolResult",
    "Turn",
    "UserMessage",
    "find_sources",
    "home_holding",
    "read_events",
    "scan",
]
