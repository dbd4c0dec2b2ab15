"""One rule for each kind of claim. A rule returns a flag, or None if the record backs the claim."""

from collections.abc import Callable

from ..claim import ANY_CHECK, CHECKS, CI, Claim, Flag
from ..wording import Reply
from ..work.acts import Acts
from .checks import any_check, ci_result, one_check
from .commands import acted, ran
from .files import file_changed
from .operations import OPERATIONS, operation
from .verified import verified

__all__ = ["rule_for"]

Rule = Callable[[Claim, Acts, Reply], Flag | None]

_RULES: dict[str, Rule] = {
    **dict.fromkeys(CHECKS, one_check),
    ANY_CHECK: any_check,
    CI: ci_result,
    **dict.fromkeys(OPERATIONS, operation),
    **dict.fromkeys(("file", "removal"), file_changed),
    **dict.fromkeys(("done", "running"), acted),
    "ran": ran,
    "verified": verified,
}


def rule_for(kind: str) -> Rule:
    return _RULES[kind]
