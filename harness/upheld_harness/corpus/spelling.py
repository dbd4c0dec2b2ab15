"""Misspelt names in a case. Unnoticed, they would be scored as the system's mistake."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from upheld.calls import TOOLS

# A corpus's own column may well be called `board_owner` or `ticket_id`.
_COMMON_WORDS = ("id", "kind", "type", "board", "name", "text", "question", "ruling", "keys")


def check_fields(given: Iterable[str], known: Collection[str]) -> None:
    """Other fields are the corpus's own, unless one looks like a known field that is missing."""
    if cause := _misspelling(tuple(given), tuple(known)):
        raise ValueError(cause)


@lru_cache(maxsize=1000)
def _misspelling(given: tuple[str, ...], known: tuple[str, ...]) -> str | None:
    absent = [name for name in known if name not in given]
    for name in (name for name in given if name not in known):
        within = [each for each in absent if each in name.lower() and each not in _COMMON_WORDS]
        if meant := within or get_close_matches(name.strip().lower(), absent, cutoff=0.8):
            return f"no field is named `{name}`; did you mean `{meant[0]}`? If it is your own, rename it"
    return None


def check_calls(fields: Mapping[str, Any]) -> None:
    """The tool call that a case is, and those that it lists."""
    listed = fields["calls"] if isinstance(fields.get("calls"), list) else []
    for call in (each for each in (fields, *listed) if isinstance(each, Mapping) and "tool" in each):
        tool, args = str(call["tool"]), call.get("args")
        if meant := _tool_meant(tool):
            raise ValueError(f"no tool is named `{tool}`; did you mean `{meant}`?")
        if tool == "terminal" and isinstance(args, Mapping) and args and "command" not in args:
            raise ValueError(f"a `terminal` call needs `command` in its `args`, and has `{next(iter(args))}`")
        if call is not fields:
            check_fields(call, ("tool", "args", "result"))


@lru_cache(maxsize=1000)
def _tool_meant(tool: str) -> str | None:
    """Agents have tools that we do not know, so only a near miss of one of Hermes's own is refused."""
    if tool in TOOLS:
        return None
    close = get_close_matches(tool.strip().lower(), [name for name in TOOLS if name.islower()], cutoff=0.87)
    return close[0] if close else None
