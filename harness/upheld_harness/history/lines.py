"""A line of a JSON Lines file."""

from typing import Any

from .events import Damage

Line = tuple[int, Any]
"""Its number, and its value or the ValueError that says what is wrong with it."""


def damage_of(source: str, number: int, value: object) -> Damage:
    """For a line that holds nothing that its file's layout has."""
    cause = str(value) if isinstance(value, ValueError) else "neither a session nor a message"
    return Damage(source, f"line {number}", cause)
