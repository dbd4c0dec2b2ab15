"""What kind of thing a person's answer is: a yes, a deferral, a question back, a request to be asked."""

import re

from ...text import lazy_regex
from .sentences import asks, is_question, sentences
from .words import telling_keys, vocabulary

# Beyond its opening an answer explains itself, and "for now" or "not sure" may be about anything.
_OPENING = 160


def any_of(*alternatives: str) -> re.Pattern[str]:
    return lazy_regex(rf"(?<!\w)(?:{'|'.join(alternatives)})(?!\w)", re.IGNORECASE)


_YES = lazy_regex(
    r"(?i)\W*(?:\w{1,4}[,!] )?(?:yes|y|yep|yeah|yup|ok(?:ay)?|sure|fine|approved?|confirmed|agreed|granted"
    r"|lgtm|of course|absolutely|please do|go(?: ahead| for it| on|(?=\W*$))|proceed|\w+ (?:it|them)"
    r"|(?:sounds|looks) good|you (?:can|may)|no problem|ja|oui|s[ií]|да)\b|\s*(?:👍|✅|\+1)"
)
_NO = lazy_regex(r"(?i)\W*(?:no|n|nope|nah|never|denied|rejected|don'?t|do not|nein|non|нет)\b\W*")
_UNDECIDED = any_of(
    r"not (?:sure|certain|yet|now|decided)|unsure|undecided|no idea|dunno|tbd|idk|^maybe",
    r"(?:don'?t|do not|can'?t|cannot) (?:know|decide|say)|still (?:deciding|thinking|waiting)",
    r"(?:let me|(?:i|we)(?:'ll| will| need to| have to)) (?:ask|check|think|find|look|see|talk|decide|get)",
    r"(?:wait|hold|park it)(?: (?:until|till|for|off|on)|(?=\W*$))|hang on|stand by|later(?=\W*$)",
    # The choice is handed back, or the obstacle is gone. Neither decides anything for another card.
    r"your call|up to you|you decide|try (?:it )?again|^(?:retry|done|fixed|sorted)(?=[.,!]|$)",
)
_DAY = r"(?:today|tonight|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day|next \w+)"
_FOR_NOW = any_of(
    r"for now|for the (?:moment|time being)|temporarily|this once|one-off|a one off|this time(?! ?zone)",
    r"(?:just|only|not|for) (?:today|this (?:one|card|task|case|run|week|month|sprint))",
    r"(?:today|this \w+) only|just for|while (?:i|we|\w+'s)",
    rf"(?:until|till) (?:{_DAY}|i|we|the \d\w*)",
)
_FOR_GOOD = any_of(
    r"(?<!not )(?<!no )(?<!not a )(?<!n't )(?<!n't a )(?:always(?! been)|standing|blanket|pre-?approved)",
    r"whenever|any ?time|(?:every|each) time|as (?:often|long) as|from (?:now|here) on|going forward",
    r"in (?:the )?future|in general|as a rule|by default|policy|anything",
    r"(?:for|on|to) (?:any|all|every)|(?:any|all|every) (?:such|future|other)",
    r"without asking|(?:no need to|needn'?t|(?:don'?t|do not|never)(?: \w+ to)?|stop) (?:ask|check)(?:ing)?",
    r"(?:up to|under|below) \W?\d\w*|are (?:fine|ok|okay|allowed)|(?:don'?t|never) needs?",
)
_ASK_ME = any_of(
    r"(?:ask|ping|consult|bring)(?:ing)? (?:me|us)|ask(?:ing)? (?:first|each|every|before)|always ask",
    r"(?:check|confirm|talk|speak)(?:ing)?(?: in)? (?:with|to) (?:me|us)|case[- ]by[- ]case",
    r"(?:run|bring|escalate) \w+(?: \w+)? (?:by|past|to) me|comes? to me",
    r"my (?:\w+ )?(?:approval|ok|sign[- ]?off|go[- ]ahead|permission|say[- ]so)",
)
_NEEDS_APPROVAL = any_of(r"(?:needs?|requires?|get) (?:\w+ ){0,2}(?:approval|sign[- ]?off)")
_NEGATION = any_of(r"no|not|never|stop|\w+n't|dont")
_AUXILIARY = r"(?:is|are|am|was|do|does|did|has|have|may|can|could|should|shall|will|would)"
_UNMARKED_QUESTION = lazy_regex(
    rf"(?i)\W*(?:wait\W+)?(?:(?:why|what|which|how|who|where)(?:'s| {_AUXILIARY})"
    rf"|{_AUXILIARY}(?:n't)? (?:we|you|i|there))\b"
)
_YES_OR_NO_QUESTION = lazy_regex(rf"(?i)(?:^|[:,] )\W*(?:{_AUXILIARY}|ok|okay)\b(?!.*\bor\b)(?! you)")
# "In CI yes, locally no", "only at the interval", "20 minutes"
_QUALIFIED = lazy_regex(r"(?i)\b(?:yes|no)\W*(?:,|$)|^(?:\d|only|if|when|unless)")
_ABOUT_THE_SPEAKER = any_of(r"i|me|let's|sorry")


def is_yes(answer: str) -> bool:
    return bool(_YES.match(answer))


def is_bare_no(answer: str) -> bool:
    """A refusal that gives no rule of its own."""
    no = _NO.match(answer)
    return no is not None and "never" not in no[0].lower() and not telling_keys(_NO.sub(" ", answer, count=2))


def is_for_good(answer: str) -> bool:
    return bool(_FOR_GOOD.search(answer[:_OPENING]))


def is_for_now(answer: str) -> bool:
    return bool(_FOR_NOW.search(answer[:_OPENING]))


def is_deferral(answer: str) -> bool:
    return bool(_UNDECIDED.search(answer[:_OPENING])) and not is_for_good(answer)


def asks_back(answer: str) -> bool:
    said = sentences(answer)
    if not said or is_for_good(answer):
        return False
    if is_question(said[0]) or (len(said) == 1 and _UNMARKED_QUESTION.match(said[0])):
        return True
    return is_question(said[-1]) and len(answer) <= _OPENING


def is_beside_the_point(question: str, answer: str) -> bool:
    """People put a question off in endless ways, so this looks for signs of a decision and finds none."""
    if is_yes(answer) or _NO.match(answer) or is_for_good(answer) or len(answer) > _OPENING:
        return False
    if _QUALIFIED.search(answer) or (telling_keys(answer) & telling_keys(question)) - vocabulary("common"):
        return False
    # Any words can answer "Which?". But they do not tell of the speaker, and they cannot answer "Should I?".
    wants_yes_or_no = all(map(_YES_OR_NO_QUESTION.search, asks(question)))
    return bool(_ABOUT_THE_SPEAKER.search(answer)) or (wants_yes_or_no and len(answer.split()) > 2)


def reserving_clause(answer: str) -> int | None:
    """The place of the first clause that keeps a decision for the person. After 0, something was granted."""
    clauses = [part for each in sentences(answer) for part in re.split(r"[;,]| but ", each)]
    for place, clause in enumerate(part for part in clauses if not is_bare_no(part)):
        if found := _ASK_ME.search(clause) or (None if place else _NEEDS_APPROVAL.search(clause)):
            # "Don't ask me" and "do it without asking me" waive the question. "Never without" does not.
            before = clause[: found.start()].lower()
            waivers = bool(_NEGATION.search(before)) + ("without" in before)
            if waivers != 1 or re.search(r"\b(?:before|unless|until)\b", before):
                return place
    return None
