"""Claim checking in Hermes: recording tool calls, and checking final replies and Kanban hand-offs."""

from typing import Any

from ..hermes import Hermes
from ..job import Job
from .job import Claims

__all__ = ["holds_stream", "register"]


def register(ctx: Any, hermes: Hermes) -> Job:
    return Claims(hermes)


def holds_stream(hermes: Hermes) -> bool:
    """Whether the user has asked for footers, and so for replies to wait for the check where they can."""
    from ...claims.settings import Settings

    settings = Settings.parse(hermes.settings("claims"))
    return settings.enabled and settings.mode != "observe"
