"""One rule for each kind of claim. A rule returns a flag, or None if the record backs the claim."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from ..acts import Acts
from ..claim import CHECKS, Claim, Flag
from ..programs import ANY_CHECK
from ..reply import Reply

__all__ = ["rule_for"]

Rule = Callable[[Claim, Acts, Reply], Flag | None]

_RULES = {
    **dict.fromkeys(CHECKS, "checks.one_check"),
    ANY_CHECK: "checks.any_check",
    **dict.fromkeys(
        ("commit", "push", "merge", "pull-request", "deploy", "migrate", "restart"), "operations.operation"
    ),
    **dict.fromkeys(("file", "removal"), "files.file_changed"),
    **dict.fromkeys(("done", "running"), "commands.acted"),
    "ran": "commands.ran",
    "verified": "verified.verified",
}


@cache
def rule_for(kind: str) -> Rule:
    """Imported on first use, since most processes meet only one or two kinds."""
    module, name = _RULES[kind].split(".")
    rule: Rule = getattr(import_module(f".{module}", __package__), name)
    return rule
