"""Rulings: a person's answers, kept per board, and the veto on asking again.

`Board` is the store. `decide` is the decision on one block, a function of its arguments alone.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .board import Board
    from .gate import Block, Decision, decide
    from .log import Author
    from .matching import Matcher
    from .ruling import Ruling, RulingError

__all__ = ["Author", "Block", "Board", "Decision", "Matcher", "Ruling", "RulingError", "decide"]

_MODULES = {
    "Author": "log",
    "Board": "board",
    "Matcher": "matching",
    "Ruling": "ruling",
    "RulingError": "ruling",
}


def __getattr__(name: str) -> object:
    """On first use: most workers never ask a question, and should not pay for loading the matcher."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f".{_MODULES.get(name, 'gate')}", __name__), name)
