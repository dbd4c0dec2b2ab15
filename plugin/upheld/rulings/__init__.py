"""Rulings: a person's answers, kept per board, and the veto on asking again.

`Board` is the store. `decide` is the decision on one block, a function of its arguments alone.
"""

from .board import Board
from .gate import Block, Decision, decide
from .log import Author
from .matching import Matcher
from .ruling import Ruling, RulingError

__all__ = ["Author", "Block", "Board", "Decision", "Matcher", "Ruling", "RulingError", "decide"]
