"""Noticing a correction in a chat message, in the person's own words only."""

import re
from typing import NamedTuple

from .rule import MAX_TEXT, Rule, RuleError

_MAX_LINES = 3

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
    r"|must (?:not|never|always|ask)|should (?:never|always)|remember (?:that|to|we)"
    r"|off[- ]limits|i told you)\b|^\s*no[,.!]",
    re.IGNORECASE | re.MULTILINE,
)
_LASTING = re.compile(
    r"\b(?:never|always|ever|from now on|going forward|in (?:the )?future|i told you)\b", re.IGNORECASE
)
_PASSING = re.compile(
    r"\b(?:for now|yet|today|tonight|right now|this (?:time|once|one|task|pr|change|session|week)"
    r"|for this\b(?! (?:repo|project))|never ?mind)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?!Ever\b)|\n")
_EXCEPTION = re.compile(r"\b(?:unless|except|only|fine|ok|okay|allowed)\b", re.IGNORECASE)
_DESCRIBES = re.compile(r"\b(?:i|they|he|she|it) (?:never|always|do not|don['’]?t)\b(?! want)", re.IGNORECASE)


class Noticed(NamedTuple):
    sentence: str
    """A correction that is clear enough to learn without the model. Empty if there is none."""
    is_correction: bool


def own_words(message: str) -> str:
    """What the person typed, if it is shaped like a correction. Quoted text counts as pasted.

    Of a long message, only the sentences that speak of always or never are kept. This runs on every turn, so
    it does without the grammar.
    """
    if len(message) > 8 * MAX_TEXT or not _SHAPED.search(message):
        return ""
    own = _PASTED.sub("", message).strip()
    if _SOMEONE_ELSE.search(own):
        return ""
    if _is_long(own):
        own = " ".join(_lasting_sentences(own))[:MAX_TEXT]
    return own if _SHAPED.search(own) and not _PASSING.search(own) else ""


def notice(message: str) -> Noticed:
    """`message` must have been sent by a person.

    "Don't stash" may be about this minute, so it is left to the model, which knows the task. A rule is
    learned only from words that say that it lasts, or from a choice between two programs.
    """
    if not (own := own_words(message)):
        return Noticed("", False)
    if _DESCRIBES.search(own) or _is_long(message.strip()):  # A long text may be pasted.
        return Noticed("", not own.endswith("?"))
    rules = _whole_rules(own)
    if rules and (all(map(_is_choice, rules)) or not _whole_rules(_without_lasting(own))):
        return Noticed(own, True)
    lasting = " ".join(each for each in _lasting_sentences(own) if _whole_rules(each))
    return Noticed(lasting if _stands_alone(lasting, own) else "", not own.endswith("?"))


def _is_long(text: str) -> bool:
    return len(text) > MAX_TEXT or text.count("\n") >= _MAX_LINES


def _lasting_sentences(text: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(text) if _LASTING.search(each)]


def _without_lasting(text: str) -> str:
    return " ".join(each for each in _SENTENCE_END.split(text) if not _LASTING.search(each))


def _stands_alone(sentence: str, text: str) -> bool:
    """Whether no other sentence makes an exception to it."""
    return not _EXCEPTION.search(text.replace(sentence, ""))


def _whole_rules(text: str) -> list[Rule]:
    """Empty unless the text is an enforceable correction and nothing else."""
    from .sentences import reading

    try:
        found = reading(text)
    except RuleError:
        return []
    return found.rules if found.is_whole and found.rules[0].rung != "reminder" else []


def _is_choice(rule: Rule) -> bool:
    """One program is banned for another, as in "we use pnpm, not npm". That is a fact about a project."""
    return bool(rule.matches) and all(
        match.kind == "command" and match.spare and " " not in "".join((match.pattern, *match.spare))
        for match in rule.matches
    )
