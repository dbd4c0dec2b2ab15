"""Whether words are stated as fact, rather than denied, planned, advised, supposed or passed on."""

from ..patterns import pattern


def is_stated(text: str, start: int, end: int, *, joined: bool = False) -> bool:
    """Whether `text[start:end]` is said to be so. A `joined` verb shares an earlier clause's "not"."""
    if start and _is_hedged_before(text, start, end, joined):
        return False
    after = text[end : end + 80]
    if len(after) < 2:
        return True
    return not (
        pattern("trailing hedge").match(after) or pattern("not now").search(_first_clause(after)[:30])
    )


def _is_hedged_before(text: str, start: int, end: int, joined: bool) -> bool:
    lead, claim = _since_full_stop(text, start), text[start:end]
    clause = lead if joined else pattern("clause start").split(lead)[-1]
    # "You can merge: tests pass" gives a reason, and no advice.
    advice = lead.rpartition(": ")[2] if lead.startswith("you can") else lead
    return bool(
        pattern("denial").search(clause)
        or pattern("not a fact").search(clause)
        or pattern("condition").search(lead.rpartition(",")[2])
        or pattern("leading condition").search(lead)
        or pattern("instruction").search(advice + claim)
        or pattern("hearsay").search(lead)
        or (claim in ("pass", "passes") and pattern("in the future").search(lead))
        or (pattern("not now").search(lead) and "now" not in text[max(start - 10, 0) : end + 5])
    )


def is_about(place: str, text: str, start: int, end: int) -> bool:
    """Whether the words are about `elsewhere`, or a result `in ci`."""
    around = _since_full_stop(text, start) + text[start:end] + _first_clause(text[end : end + 80])
    return "locally" not in around and bool(pattern(place).search(around))


def _since_full_stop(text: str, start: int) -> str:
    return pattern("full stop").split(text[max(start - 300, 0) : start])[-1]


def _first_clause(text: str) -> str:
    return pattern("clause start").split(text, 1)[0]
