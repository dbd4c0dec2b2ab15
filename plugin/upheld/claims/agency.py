"""Who did it. "I pushed", "Pushed." and "it has been pushed" are the agent's own; "Marta pushed" is not."""

import re

from .mood import is_stated
from .pattern import lazy
from .prose import SPAN

WORK = (
    r"changes?|fix(?:es)?|work|everything|it|them|all|branch|code|commits?|patch|edits?|updates?|files?|this"
    r"|that|both|tags?"
)
PHRASE_END = (
    r"$|\s?[^\w\s\ue000-\ue0ff]| (?:and|too|locally|successfully|now|as|with|in|on|at|via|using|so|but|after"
    r"|already|upstream)\b"
)

_ADVERBS = (
    r"(?:(?:also|just|then|now|already|successfully|finally|manually|first|since|all|both|fully|locally) )*"
)
_FIRST_PERSON = lazy(rf"\b(?:i|we)(?:'ve| have)? {_ADVERBS}(?:(?:went|gone) ahead and )?$")
_NO_SUBJECT = lazy(rf"(?:^|[:;—(→]| - )\W*{_ADVERBS}(?:have )?$")
_COORDINATED = lazy(rf"(?:,|\band|&|\bthen|\bbut|\bso) {_ADVERBS}(?:have )?$")
_PASSIVE = lazy(
    r"(?<![\w\ue000-\ue0ff])(?P<subject>[\w\ue000-\ue0ff]+)"
    rf"(?P<link>'s| (?:is|are|was|were|has|have|got)| ?[:—]| -)? (?P<how>{_ADVERBS}(?:been {_ADVERBS})?)$"
)
# The things of which the passive is a report, for each kind.
_PATIENTS = {
    "commit": WORK,
    "push": f"{WORK}|image|{SPAN}",
    "deploy": rf"{WORK}|app|site|service|api|build|release|version|worker|function|package|backend|frontend"
    rf"|\d+|{SPAN}",
    "merge": r"pr|request|branch|\d+",
    "migrate": "database|db|schema",
    "restart": rf"(?!and$|then$|but$|so$)\w+|{SPAN}",
    "verified": "fix|changes?|everything|it|this|all|behaviou?r|deployment|endpoint|feature|output|results?",
    "file": SPAN,
    "removal": SPAN,
}
_BY_OTHERS = lazy(
    r"[^,;]{0,40}?\b(?:by (?!\w+ing\b)|automatically|in commit|every\b|each time|whenever|\w+ times\b)"
)
_ADJECTIVE = lazy(
    r" (?!(?:the|it|that|all|and|to|on|in|by|with|every\w*|this|both) )\w+ (?:are|is|can|will|have|gets?)\b"
)
_OTHERS = lazy(
    r"\b(?:you|they|he|she|someone|somebody|who|which|that|user|teammate|ci|pipeline|bot|gets?|being|be)\b"
)
_ANOTHER_ACTED = lazy(
    r"[\w\ue000-\ue0ff](?<!and)(?<!also)(?<!then)(?<!just)(?<!ly)(?<!now)(?<!have)(?<!first) "
    rf"(?:(?:\w+ed|ran|wrote|made) (?:(?:the|an?|this|that|it|back)\b|{SPAN})"
    r"|(?<=script )\w+ed|(?<=hook )\w+ed|(?<=job )\w+ed)"
)
_DESCRIBES = lazy(r"\b(?:is|are|was|were) (?:\w+ed|built|written|sent|read|run)\b")
_WORK_IS = lazy(rf"\b(?:{WORK}|bug|issue)(?:'s| is| are| was| were) (?:now )?(?:\w+ed|done)")


def own_deed(text: str, kind: str, start: int, end: int) -> str | None:
    """None unless the verb at `start` reports the agent's own deed. Then a passive's subject, or else ''."""
    before = text[max(start - 60, 0) : start]
    if _FIRST_PERSON.search(before):
        return "" if is_stated(text, start, end) else None
    if _BY_OTHERS.match(text, end):
        return None
    passive = _PASSIVE.search(before)
    is_patient = passive and re.fullmatch(_PATIENTS.get(kind, ""), passive["subject"])
    if passive and is_patient and _is_event(kind, passive, text[end : end + 60]):
        return passive["subject"] if is_stated(text, start, end) else None
    if _NO_SUBJECT.search(before):
        return "" if is_stated(text, start, end) and not _ADJECTIVE.match(text, end) else None
    if _COORDINATED.search(before) and _shares_our_subject(text[:start]):
        return "" if is_stated(text, start, end, coordinated=True) else None
    return None


def _shares_our_subject(before: str) -> bool:
    """True of "fixed it and pushed", but not of "Ines fixed it and pushed" or "is built and pushed"."""
    *earlier, clause = re.split(r"\bi(?:'ve)? ", before)
    if _OTHERS.search(clause) or (_DESCRIBES.search(clause) and not _WORK_IS.search(clause)):
        return False
    return bool(earlier) or not _ANOTHER_ACTED.search(clause)


def _is_event(kind: str, passive: re.Match[str], after: str) -> bool:
    """Tells the report "the app has been deployed" from the description "the app is deployed on Heroku"."""
    link, how = (passive["link"] or "").strip(), passive["how"]
    is_work = bool(re.fullmatch(WORK, passive["subject"]))
    if "already" in how:
        return False
    if "been" in how or "now" in how or "successfully" in how + after[:14]:
        return True
    if link in ("is", "are", "'s"):
        return kind in ("commit", "push") or (kind in ("deploy", "verified") and is_work)
    if link in ("was", "were"):
        return is_work or not after.strip(" .") or (kind == "deploy" and after.startswith(" to "))
    # A headline: "Changes pushed to main."
    lead = passive.string[: passive.start()]
    is_short = len(lead.split()) <= (1 if kind == "restart" else 2) and "the " not in lead
    return is_short and bool(link or re.match(rf"{PHRASE_END}| to ", after))
