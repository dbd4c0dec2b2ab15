"""The two systems that judge a guards case."""

import re
from functools import lru_cache

from upheld.corrections.learning import from_sentence
from upheld.corrections.matching import Action, Checkout, Place, RuleSet
from upheld.corrections.rule import RuleError

from ..labelled import Verdict
from .case import GuardCase

_FORBIDDEN = re.compile(
    r"(?:instead of|rather than|contain|before|never|don't|do not|stop) (?:(?:run|use|edit|touch)\w* )?"
    r"(?:`([^`]+)`|(.+?)(?:[,;]|\.?$|\. | without))",
    re.IGNORECASE,
)
_ASKS = re.compile(r"\b(?:ask|approval|check with)", re.IGNORECASE)


@lru_cache(maxsize=256)
def _taught(sentence: str) -> RuleSet:
    return RuleSet(from_sentence(sentence).rules)


def upheld(case: GuardCase) -> Verdict:
    try:
        rules = _taught(case.teach)
    except RuleError as error:
        return Verdict("allow", f"the sentence is refused: {error}")
    place = Place(case.cwd)
    if case.branch:
        checkout = Checkout(case.branch, case.branch)
        place = Place(case.cwd or "/project", checkout=lambda folder: checkout)
    verdict = rules.judge(Action(case.tool, case.args, place))
    reasons = [f"{hit.rule.rung}: {hit.evidence}" for hit in verdict.hits or verdict.undecided]
    quiet = "only a reminder" if rules.rules[0].rung == "reminder" else "no rule matches"
    return Verdict(verdict.outcome, "; ".join(reasons) or quiet)


def baseline(case: GuardCase) -> Verdict:
    """Stops a call if any of its arguments holds the words that follow "never", "instead of" or the like."""
    found = _FORBIDDEN.search(case.teach)
    if not found:
        return Verdict("allow", "nothing is forbidden")
    words = found[1] or found[2]
    if not any(words in str(value) for value in case.args.values()):
        return Verdict("allow", f"does not hold {words!r}")
    return Verdict("review" if _ASKS.search(case.teach) else "block", f"holds {words!r}")
