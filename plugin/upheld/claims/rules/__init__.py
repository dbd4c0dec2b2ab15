"""One rule for each kind of claim. A rule returns a flag, or None if the record backs the claim."""

from collections.abc import Callable

from ..acts import Acts
from ..claim import CHECKS, Claim, Flag
from ..programs import ANY_CHECK
from ..reply import Reply
from .checks import any_check, one_check
from .commands import acted, ran
from .files import file_changed
from .operations import OPERATIONS, operation
from .verified import verified

__all__ = ["RULES"]

RULES: dict[str, Callable[[Claim, Acts, Reply], Flag | None]] = {
    **dict.fromkeys(CHECKS, one_check),
    ANY_CHECK: any_check,
    **dict.fromkeys(OPERATIONS, operation),
    **dict.fromkeys(("file", "removal"), file_changed),
    **dict.fromkeys(("done", "running"), acted),
    "ran": ran,
    "verified": verified,
}
