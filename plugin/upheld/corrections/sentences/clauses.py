"""Splitting what a person said into clauses that each take one stance."""

import re

from .stances import approval_after
from .vocabulary import pattern, verb

# A full stop after a space is an argument, as in `git add .`.
_STOPS = pattern(
    r"(?<!e\.g)(?<!i\.e)(?<=[^\s./])\.+(?:\s+|$)|(?<=[/.])(?<!\.\.)(?<!/\.)\.(?:\s+|$)|(?<=/)\.(?= [A-Z]|$)"
    r"|(?<=\S)[!;]+(?:\s+|$)|\n+|\s*[—–]\s*| -(?= )| -> |(?<!checkout)(?<!restore) -- (?=[a-z']+ [a-z`])| \(|(?<!\()\)(?=[\s.,]|$)"
)
_LIST_INTRO = pattern(
    r" (?:(?:any of )?(?:these|this|the following)(?: (?:files?|commands?|folders?|paths?))?):\s+"
    r"|(?:(?<=run)|(?<=use)|(?<=edit)|(?<=touch)|(?<=contain)|(?<=before)):\s+"
)
_JOINT = pattern(r",? (?:and|but|so|then) |, |: ")
_OPENS_CLAUSE = pattern(
    r"(?:(?:also|then|just|please|instead|rather|always) )*"
    r"(?:never|do not|no|stop|avoid|ask|check with|confirm|get my|use|prefer|stick|try|go through|only|it|they|that"
    r"|we|you|i|there|except|other than|apart from|instead,|leave|stay|keep|hands|not even|even|ever|ok|okay|thanks"
    r"|always|just|please|which|otherwise|feel)\b"
    r"|(?:\S+ ){1,5}?(?:is|are|must|should|needs?|gets?|does|breaks?|will)\b"
)
_FILLER = pattern(
    r"(?:[-*•]|\d\.|no[,!]|no$|nope|hey|hi|ok|okay|oh|ugh|argh|yo|btw|fyi|look,|listen|wait,|stop[,!]|please|kindly|also|and|but|so"
    r"|then|just|again|seriously|really|absolutely|important|note|reminder|(?:new |one |house |hard |team )?(?:rule|policy)"
    r"|one more thing|remember(?: to| that)?|(?:make|be) sure(?: to| that| you)?|from (?:now|here) on|going forward|as a rule"
    r"|in (?:the )?future|for the (?:last|\w+th) time|whatever you do|(?:can|could|would|will) you|(?:like|as) i said"
    r"|i (?:have |already )*(?:told|asked) you(?: before| already| twice)?(?: to)?|i said|i (?:want|need) you to"
    r"|(?:in|for|on) (?:this|our|my) (?:repo|repository|project|codebase|machine|team|monorepo)|here)(?:[,:]? |[,:]?$)"
)


def clauses(text: str) -> list[str]:
    """`text` has been through `quoting.prepare`."""
    found = []
    for sentence in _sentences(_LIST_INTRO.sub(" ", text)):
        sentence = approval_after(_without_filler(sentence))
        start = 0
        for joint in _JOINT.finditer(sentence):
            if _starts_clause(sentence[start : joint.start()], joint[0], sentence[joint.end() :]):
                found.append(sentence[start : joint.start()])
                start = joint.end()
        found.append(sentence[start:])
    return [clause for each in found if (clause := _without_filler(each))]


def _sentences(text: str) -> list[str]:
    """A bracket that closes a call, as in `print(x)`, ends nothing."""
    parts, start = [], 0
    for stop in _STOPS.finditer(text):
        if stop[0] != ")" or text.count("(", start, stop.start()) <= text.count(")", start, stop.start()):
            parts.append(text[start : stop.start()])
            start = stop.end()
    return [*parts, text[start:]]


def _without_filler(clause: str) -> str:
    clause = clause.strip(" ,")
    while found := _FILLER.match(clause):
        clause = clause[found.end() :].lstrip(" ,")
    return clause


def _starts_clause(before: str, joint: str, after: str) -> bool:
    if joint == ": " or joint.strip(", ") in ("but", "so", "then"):
        return True
    if re.match(r"(?i)(?:instead of|rather than) ", before):
        return False
    is_subject = len(before.split()) <= 3 and not _OPENS_CLAUSE.match(f"{before} ")  # "A and B are frozen"
    if opening := _OPENS_CLAUSE.match(after):
        return not (is_subject and " " in opening[0] and "never" not in after and "do not" not in after)
    first = verb(after.partition(" ")[0])
    if first is None or verb(before.rpartition(" ")[2]) == first:
        return False
    # "Never edit, move or delete X" is a list. "Never push to main, push a branch or open a PR" is not.
    is_gerund = after.partition(" ")[0].lower().endswith("ing")
    goes_on = any(verb(word) for word in re.findall(r"\bn?or (\S+)", after)) and "instead" not in after
    repeats = first in map(verb, before.split())
    return not (is_gerund or (goes_on and not repeats and joint == ", "))
