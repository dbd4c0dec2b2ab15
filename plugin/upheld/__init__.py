"""Upheld: tell your Hermes agents once, and it holds.

These names are the plugin's decisions. None of them needs Hermes, a file or a clock:

    decide(Block(reason), Matcher([Ruling(...)]))                   is this question settled?
    RuleSet(from_sentence(text).rules).judge(Action(tool, args))    does this call break a rule?
    check(reply, record)                                            does the `Record` back this reply?

Hermes imports this package in every process, so each name is loaded when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .claims.check import check
    from .claims.record import Record, step_of
    from .corrections.learning import from_sentence
    from .corrections.matching import Action, Place, RuleSet
    from .rulings import Block, Decision, Matcher, Ruling, decide

__version__ = "0.1.0"
__all__ = [
    "Action",
    "Block",
    "Decision",
    "Matcher",
    "Place",
    "Record",
    "RuleSet",
    "Ruling",
    "__version__",
    "check",
    "decide",
    "from_sentence",
    "step_of",
]

_EXPORTS = {
    "rulings": ("Block", "Decision", "Matcher", "Ruling", "decide"),
    "corrections.learning": ("from_sentence",),
    "corrections.matching": ("Action", "Place", "RuleSet"),
    "claims.check": ("check",),
    "claims.record": ("Record", "step_of"),
}


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
