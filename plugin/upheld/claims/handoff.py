"""The board calls that leave text for a person."""

from collections.abc import Mapping
from typing import Any

from .pattern import lazy

TOOLS = ("kanban_complete", "kanban_block")

_ASKS_FOR_REVIEW = lazy(r"(?i)\W{0,8}review\W?required\b\W*|review_required\W*")


def handed_over(tool: str, args: Mapping[str, Any]) -> tuple[str, str] | None:
    """The argument that the person reads, and the text to check. None for a question or another call."""
    if tool == "kanban_complete":
        texts = {
            name: text
            for name in ("summary", "result")
            if isinstance(text := args.get(name), str) and text.strip()
        }
        return (next(iter(texts)), "\n\n".join(texts.values())) if texts else None
    reason = args.get("reason")
    if tool == "kanban_block" and isinstance(reason, str) and (prefix := _ASKS_FOR_REVIEW.match(reason)):
        return "reason", reason[prefix.end() :]
    return None
