"""What a tool call does, and which rules it breaks.

>>> rule = Rule("No.", "guard", (Match("command", "rm -rf"),))
>>> RuleSet([rule]).judge(Action("terminal", {"command": "sudo rm -fR x"})).outcome
'block'
"""

from ...calls.git import Checkout
from .action import Action, Place
from .commands import covers, is_command
from .ruleset import Hit, RuleSet, Verdict
from .validation import validate

__all__ = [
    "Action",
    "Checkout",
    "Hit",
    "Place",
    "RuleSet",
    "Verdict",
    "covers",
    "is_command",
    "validate",
]
