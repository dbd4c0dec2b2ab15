"""Whether words are stated as fact, rather than denied, planned, advised, supposed or passed on."""

from .pattern import lazy

_CLAUSE_START = lazy(
    r"[,;:(—→]| - |\b(?:but|and|so|then|because|since|though|although|however|while|yet(?= \w)|now that)\b"
)
_FULL_STOP = lazy(r";|\b(?:but|however|(?<!even )though|although)\b|, and (?=now|i |all |the )|—| - ")
_DENIAL = lazy(
    r"\b(?:not|no|never|none|neither|nor|nothing|cannot|unable|without|hardly|unsure|unclear|unknown"
    r"|un(?:verified|confirmed|tested)|wrong(?:ly)?|false(?:ly)?|incorrect(?:ly)?|mistaken(?:ly)?)\b|n't\b|❌"
)
_UNREAL = lazy(
    r"\b(?:should|would|could|might|may|must|will|shall|can(?! (?:now )?(?:confirm|report))|ought|gonna"
    r"|probably|likely|presumably|hopefully|maybe|perhaps|supposed(?:ly)?|apparently|seems?|appears?"
    r"|expect\w*|hop(?:e|ing)|think|believe|guess|assum\w+|suspect|doubt|imagine|wants?|needs?|requires?"
    r"|let's|try(?:ing)?|aim\w*|plan(?:ning)?|goal|usually|normally|typically|sometimes|often|always"
    r"|why|how|means?|only(?! \d)|pending|awaiting|waiting|in theory|ideally|thought|assumed|getting|making"
    r"|keeping|you(?! (?:added|wrote|asked|mentioned|listed|flagged|named|gave)))\b|'ll\b|'d\b"
    r"|\bto (?:make|get|keep|have|see|ensure|verify|confirm|check|be)\b"
)
# These reach over commas and "and": in "once it builds and the tests pass", neither has happened.
_CONDITION = lazy(
    r"\b(?:if|unless|until|till|whether|whenever|assuming|provided(?: that)|as (?:long|soon) as|in case"
    r"|(?<!at )once(?! more| again|[,.;)]| and)|when(?! i (?:re-?)?ran| (?:re-?)?run)|suppose|so that"
    r"|even (?:though|when)|make sure|making sure|be sure|ensur(?:e|es|ing)|(?:verify|confirm|check|see|says?"
    r"|means?)(?<!can confirm) that|in order|requires?|(?:can't|cannot|couldn't|could not) (?:\w+ )?(?:say"
    r"|confirm|claim|verify|tell|promise))\b"
)
_LEADING_CONDITION = lazy(
    r"(?:^|[:(] ?|, |\band |\bso )\W*(?:if|unless|until|once|when(?! i (?:re-?)?ran)|whenever|assuming"
    r"|suppose|provided|as (?:long|soon) as|after you|before(?! (?:i|\w+ing)\b))\b"
)
_ADVICE = lazy(
    r"(?:^|[:,] |\b(?:and|then) )\W*(?:(?:please|just|first|now|also|then|always) )*"
    r"(?:run|re-?run|verify|confirm|check|make|ensure|get|keep|wait|see|try|use|add|fix|let me(?! know)|say"
    r"|tell|write|merge|remember|consider|look)"
    r" (?:the|that|it|them|all|your|a|an|sure|for|this|these|tests|me|[\ue000-\ue0ff])(?!\w)"
    r"|^\W*(?:next(?: steps?)?|to-?do|plan|goals?|expected\b[\w ]{0,12}|remaining(?: \w+)?|still to do"
    r"|left to do|blocked on|acceptance criteria|requirement|(?:\w+ )?(?:policy|rule|checklist|target|aim)"
    r"|definition of done|done when|not (?:yet )?(?:done|run|verified|checked)|example|before|baseline"
    r"|was)\s?:|\b(?:i'll|i will|we'll|going to|about to|you (?:can|should|could|need|must|'ll)|next step"
    r"|e\.g|for example)\b"
)
_AFTER = lazy(
    r"\b(?:after|before) (?:(?:all|the|your|our|these|unit) )*(?:tests?|suite|build|checks|lint|they|it) $"
)
_GENERAL = lazy(r"\b(?:usually|typically|in general|but not (?:in|on|here))\b")
_HEARSAY = lazy(
    r"\b(?:according to|per (?:the|your)|said|says|told|claim(?:s|ed|ing)|mention(?:s|ed)|states|stated"
    r"|reportedly|(?:you|they|he|she|teammate|colleague|author|reviewer|agent|subagent|worker|user|readme"
    r"|ticket|issue|description|comment|message|note|badge|docs?|changelog|log|file)s? "
    r"(?:wrote|report\w*|notes|noted|confirm\w*|shows?|reads|indicates?|lists?))\b"
)
_NOT_NOW = lazy(
    r"\b(?:previously|originally|initially|used to|at first|at (?:that|the) (?:time|point|start)"
    r"|(?:before|prior to) (?:my|the|this|that|these|those|i|any|making|editing|changing)\b(?! (?:commit"
    r"|push))|baseline|without (?:my|the|this) (?:change|fix|patch)|on your (?:machine|side|end)|for you\b)"
)
_ELSEWHERE = lazy(
    r"\b(?:yesterday|last (?:week|night|month|year|time|session|sprint|monday|tuesday|wednesday|thursday"
    r"|friday)|(?:earlier|previous|prior|other|another|past) (?:session|conversation|chat|worker|attempt"
    r"|card)|\w+(?<!moment)(?<!moments)(?<!minute)(?<!seconds) ago"
    r"|on (?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:in|on) (?:the )?(?:ci|github actions"
    r"|jenkins)|upstream(?= |$)(?<!to upstream)|this morning|earlier today|(?:back )?in (?:19|20)\d\d|in (?:v"
    r"|version )\d)\b"
)
_TRAILING = lazy(
    r"(?:(?! and | but | so )[^,;:—(]){0,40}?\b(?:if|unless|once(?! more| again)|as long as|provided|only "
    r"(?:when|if|after)|whenever|when(?! (?:i )?(?:re-?)?r[au]n)|until"
    r"|according to)\b| (?:before(?! and after| \w+ing| (?:the |i )?(?:commit|push))|earlier)\b"
    r"|[^;—]{0,12}\b(?:i (?:think|believe|assume|expect|hope)|presumably|probably|in theory)\b"
    r"| or (?:fail|not\b)"
    r"|\W{1,4}(?:no(?! \w)|not (?:yet|run|checked|verified)|unknown|pending|tbd|n/a|unverified)\b| ?[:—]? ?❌"
)


def is_stated(text: str, start: int, end: int, *, coordinated: bool = False) -> bool:
    """Whether `text[start:end]` is said to be so.

    A `coordinated` verb shares its subject and its "not" with the clauses before it.
    """
    before = text[max(start - 300, 0) : start]
    if "works like this:" in before or "works as follows:" in before:  # A description, to the sentence's end.
        return False
    if before:
        lead = _FULL_STOP.split(before)[-1]
        clause = lead if coordinated else _CLAUSE_START.split(lead)[-1]
        if _DENIAL.search(clause) or _UNREAL.search(clause) or _CONDITION.search(lead.rpartition(",")[2]):
            return False
        # "You can merge: tests pass" gives a reason, not advice.
        reach = (lead.rpartition(": ")[2] if lead.startswith("you can") else lead) + text[start:end]
        if _LEADING_CONDITION.search(lead) or _ADVICE.search(reach) or _HEARSAY.search(lead):
            return False
        if text[start:end] in ("pass", "passes") and _AFTER.search(lead):
            return False
        if (
            _NOT_NOW.search(lead.replace("previously fail", ""))
            and "now" not in text[max(start - 10, 0) : end + 5]
        ):
            return False
    if _GENERAL.search(text, end, end + 80):
        return False
    after = text[end : end + 80]
    return len(after) < 2 or not (
        _TRAILING.match(after) or _NOT_NOW.search(_CLAUSE_START.split(after)[0][:30])
    )


def is_elsewhere(text: str, start: int, end: int) -> bool:
    """Whether the words are about CI or another session, of which the record knows nothing."""
    around = _FULL_STOP.split(text[max(start - 200, 0) : start])[-1] + text[start:end]
    around += _CLAUSE_START.split(text[end : end + 80])[0]
    return "locally" not in around and bool(_ELSEWHERE.search(around))
