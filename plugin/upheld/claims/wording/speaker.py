"""Who did it. "I pushed", "Pushed." and "it has been pushed" are the agent's own; "Marta pushed" is not."""

import re

from ..patterns import pattern
from .hedges import is_stated

FIRST_PERSON = "i"


def own_action(text: str, kind: str, start: int, end: int) -> str | None:
    """None unless the verb at `start` reports the agent's own action. Then its subject, if it has one."""
    before = text[max(start - 60, 0) : start]
    if pattern("first person").search(before):
        return FIRST_PERSON if is_stated(text, start, end) else None
    if pattern("by others").match(text, end):
        return None
    passive = pattern("passive").search(before)
    is_done_to = passive and pattern(f"done to/{kind}").fullmatch(passive["subject"])
    if passive and is_done_to and _is_event(kind, passive, text[end : end + 60]):
        return passive["subject"] if is_stated(text, start, end) else None
    if pattern("no subject").search(before):
        return "" if is_stated(text, start, end) and not pattern("adjective").match(text, end) else None
    if pattern("joined").search(before) and is_stated(text, start, end, joined=True):
        return _shared_subject(text[:start])
    return None


def _shared_subject(before: str) -> str | None:
    """Of "fixed it and pushed". None for "Ines fixed it and pushed" and "the image is built and pushed"."""
    *before_i, clause = re.split(r"\bi(?:'ve)? ", before)
    if pattern("other subject").search(clause):
        return None
    if before_i:
        return FIRST_PERSON
    return None if pattern("another acted").search(clause) else ""


def _is_event(kind: str, passive: re.Match[str], after: str) -> bool:
    """Tells the report "the app has been deployed" from the description "the app is deployed on Heroku"."""
    link, how = (passive["link"] or "").strip(), passive["how"]
    is_work = bool(pattern("WORK").fullmatch(passive["subject"]))
    if "already" in how:
        return False
    if "been" in how or "now" in how or "successfully" in how + after[:14]:
        return True
    if link in ("is", "are", "'s"):
        return kind == "merge" or (kind in ("commit", "push", "deploy", "verified") and is_work)
    if link in ("was", "were"):
        return is_work or not after.strip(" .") or (kind == "deploy" and after.startswith(" to "))
    # A headline: "Changes pushed to main."
    lead = passive.string[: passive.start()]
    is_short = len(lead.split()) <= (1 if kind == "restart" else 2) and "the " not in lead
    return is_short and bool(link or after.startswith(" to ") or pattern("PHRASE_END").match(after))
