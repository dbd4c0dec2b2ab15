"""What a tool call does, and which rules it breaks.

>>> rule = Rule("No.", "guard", (Match("command", "rm -rf"),))
>>> RuleSet([rule]).judge(Action("terminal", {"command": "sudo rm -fR x"})).outcome
'block'
"""

from .action import Action, Place
from .commands import covers, is_command
from .git import Checkout
from .paths import covers_path, is_inside
from .ruleset import Hit, RuleSet, Verdict, validate

__all__ = [
    "Action",
    "Checkout",
    "Hit",
    "Place",
    "RuleSet",
    "Verdict",
    "covers",
    "covers_path",
    "is_command",
    "is_inside",
    "validate",
]
