"""The systems that judge a guards case without a model."""

import re

from ..labelled import Verdict
from .case import GuardCase
from .teaching import Teacher

_FORBIDDEN = re.compile(
    r"(?:instead of|rather than|contain|before|never|don't|do not|stop) (?:(?:run|use|edit|touch)\w* )?"
    r"(?:`([^`]+)`|(.+?)(?:[,;]|\.?$|\. | without))",
    re.IGNORECASE,
)
_ASKS = re.compile(r"\b(?:ask|approval|check with)", re.IGNORECASE)


upheld = Teacher()


def baseline(case: GuardCase) -> Verdict:
    """Stops a call if any of its arguments holds the words that follow "never", "instead of" or the like."""
    found = _FORBIDDEN.search(case.teach)
    if not found:
        return Verdict("allow", "nothing is forbidden")
    words = found[1] or found[2]
    if not any(words in str(value) for value in case.args.values()):
        return Verdict("allow", f"does not hold {words!r}")
    return Verdict("review" if _ASKS.search(case.teach) else "block", f"holds {words!r}")
