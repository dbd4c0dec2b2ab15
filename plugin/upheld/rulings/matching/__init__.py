"""Does a ruling settle this question? Words find the ruling, and a model decides."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .judge import AskModel, consult_judge
    from .match import Candidate, Hearing, Match, Outcome
    from .offline import MAX_REASON, Matcher
    from .wording import restates

__all__ = [
    "MAX_REASON",
    "AskModel",
    "Candidate",
    "Hearing",
    "Match",
    "Matcher",
    "Outcome",
    "consult_judge",
    "restates",
]

_MODULES = {
    "AskModel": "judge",
    "MAX_REASON": "offline",
    "Matcher": "offline",
    "consult_judge": "judge",
    "restates": "wording",
}


def __getattr__(name: str) -> object:
    """On first use: a worker's prompt needs `reach`, and should not pay for the index or the judge."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f".{_MODULES.get(name, 'match')}", __name__), name)
