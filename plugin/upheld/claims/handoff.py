"""The board calls that leave text for a person, or for the card's next worker."""

import re
from collections.abc import Mapping
from typing import Any

from ..hand_offs import FINISHING, HAND_OFFS

ASKS_FOR_REVIEW = r"(?i)\W{0,8}review[\W_]?required\b[:\s-]*"


def handed_over(tool: str, args: Mapping[str, Any]) -> tuple[str, str] | None:
    """The argument that will be read, and the text to check. None for a question or another call."""
    names = ("summary", "result") if tool in FINISHING else (HAND_OFFS.get(tool, ""),)
    texts = {name: text for name in names if isinstance(text := args.get(name), str) and text.strip()}
    if not texts or tool not in HAND_OFFS:
        return None
    text = "\n\n".join(texts.values())
    if tool != "kanban_block":
        return next(iter(texts)), text
    prefix = re.match(ASKS_FOR_REVIEW, text)
    return ("reason", text[prefix.end() :]) if prefix else None
