"""Noticing a correction in a chat message, in the person's own words only."""

import re
from typing import NamedTuple

from .rule import MAX_TEXT, RuleError

_MAX_LINES = 3
_BROAD = frozenset({"git push", "git commit", "git merge", "*"})

_PASTED = re.compile(
    r'```.*?(?:```|\Z)|""".*?(?:"""|\Z)|<(\w+)[^>\n]*>.*?</\1>|^(?: {4}|\t|\s*[>|$#]).*?$'
    r"|^\[Replying to.*?\]$",
    re.DOTALL | re.MULTILINE,
)
_SOMEONE_ELSE = re.compile(
    r"\b(?:says?|(?<!i )said|reads|wrote|writes|(?<!i )told|tells|according to|quote|translate|summari[sz]e"
    r"|explain|rephrase|proofread|example|e\.g|what if|suppose|imagine|pasted?|forwarded"
    r"|here(?:'s| is| are)|thoughts)\b"
    r"""|["“][^"”]*\b(?:never|don['’]?t|do not|always|instead)\b|:\s*\n|^\s*(?:\[|---|from:|subject:)""",
    re.IGNORECASE,
)
_SHAPED = re.compile(
    r"(?:^|[.!,;:—-]\s*|\b(?:please|and|you|we|but) )(?:never|always|don['’]?t|do not|stop|no more"
    r"|ask (?:me )?(?:first|before)|check with me)\b|\b(?:instead of|rather than|from now on|going forward"
    r"|must not|must never|should never|off[- ]limits|i told you)\b|^\s*no[,.!]",
    re.IGNORECASE | re.MULTILINE,
)
_LASTING = re.compile(
    r"\b(?:never|always|ever|again|from now on|going forward|in (?:the )?future|i told you)\b", re.IGNORECASE
)
_PASSING = re.compile(
    r"\b(?:for now|yet|today|tonight|right now|this (?:time|once|one|task|pr|change|session|week)"
    r"|for this\b(?! (?:repo|project))|never ?mind)",
    re.IGNORECASE,
)
_DESCRIBES = re.compile(r"\b(?:i|they|he|she|it) (?:never|always|do not|don['’]?t)\b(?! want)", re.IGNORECASE)


class Noticed(NamedTuple):
    sentence: str
    """A correction that is clear enough to learn without the model. Empty if there is none."""
    is_correction: bool


def own_words(message: str) -> str:
    """What the person typed, if it is shaped like a correction. Long or quoted text counts as pasted.

    This runs on every turn, so it does without the grammar.
    """
    if len(message) > 8 * MAX_TEXT or not _SHAPED.search(message):
        return ""
    own = _PASTED.sub("", message).strip()
    if len(own) > MAX_TEXT or own.count("\n") >= _MAX_LINES or _SOMEONE_ELSE.search(own):
        return ""
    return own if _SHAPED.search(own) and not _PASSING.search(own) else ""


def notice(message: str) -> Noticed:
    """`message` must have been sent by a person."""
    if not (own := own_words(message)):
        return Noticed("", False)
    from .sentences import reading

    try:
        found = reading(own)
    except RuleError:
        return Noticed("", False)
    if found.rules[0].rung == "reminder" or _DESCRIBES.search(own):
        return Noticed("", not own.endswith("?"))
    # "Fix the bug, and don't touch tests/" and a bare "don't push" are about the task in hand.
    is_broad = any(
        match.pattern in _BROAD and match.act != "force-push"
        for rule in found.rules
        for match in rule.matches
    )
    if found.is_whole and (_LASTING.search(own) or not is_broad):
        return Noticed(own, True)
    sentences = re.split(r"(?<=[.!?])\s+|\n", own)
    return Noticed(" ".join(each for each in sentences if _LASTING.search(each) and _is_rule(each)), True)


def _is_rule(sentence: str) -> bool:
    from .sentences import reading

    found = reading(sentence)
    return found.is_whole and found.rules[0].rung != "reminder"
