from typing import Any

from ..hermes import Hermes
from ..job import Job

__all__ = ["register"]


def register(ctx: Any, hermes: Hermes) -> Job:
    return Job(hermes)
