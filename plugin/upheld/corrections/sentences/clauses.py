"""Splitting what a person said into clauses that each take one stance."""

import re

from .stances import approval_after
from .vocabulary import pattern, verb

# A full stop after a space is an argument, as in `git add .`.
_STOPS = pattern(
    r"(?<!e\.g)(?<!i\.e)(?<=[^\s./])\.+(?:\s+|$)|(?<=[/.])(?<!\.\.)(?<!/\.)\.(?:\s+|$)|(?<=/)\.(?= [A-Z]|$)"
    r"|(?<=\?) |(?<=\S)[!;]+(?:\s+|$)|\n+|\s*[—–]\s*| -(?= )| -> |(?<!checkout)(?<!restore) -- "
    r"(?=[a-z']+ [a-z`])| \(|(?<!\()\)(?=[\s.,]|$)"
)
_LIST_INTRO = pattern(
    r" (?:(?:any of )?(?:these|this|the following)(?: (?:files?|commands?|folders?|paths?))?):\s+"
    r"|(?:(?<=run)|(?<=use)|(?<=edit)|(?<=touch)|(?<=contain)|(?<=before)):\s+"
)
_CONDITION = r"(?:if|when|whenever|while|unless|until|during|after|before)"
_FRONTED = pattern(rf"((?:{_CONDITION}|in|inside|under|on|for) [^,]+?)(?:[,:] | (?=never |do not ))")
_JOINT = pattern(r",? (?:and|but|so|then) |, |: ")
_NOT_THIS = pattern(r"^not (\S+), (\S+)$")
_JOINTLY = pattern(r"\b<JOINTLY>\b")
_AFTER_BRANCH = pattern(r"(?:push|commit|merg)\w* (?:\w+ )?(?:to|into) (?:\S+, )*\S+$")
_OPENS_CLAUSE = pattern(
    r"(?:(?:also|then|just|please|instead|rather|always) )*(?:never|do not|no|stop|avoid|ask|check with"
    r"|confirm|get my|use|prefer|stick|try|go through|only|it|they|that|we|you|i|there|except|other than"
    r"|apart from|instead,|leave|stay|keep|hands|not even|even|ever|ok|okay|thanks|always|just|please|which"
    r"|otherwise|feel|let)\b|\S+ only$|(?:\S+ ){1,5}?(?:is|are|must|should|needs?|gets?|does|breaks?|will)\b"
)
_FILLER = pattern(
    r"(?:[-*•]|\d\.|no[,!]|no$|no(?= (?:use|run|please|just|never|do not|i|you|we) (?!of))|nope|hey|hi|ok"
    r"|okay|oh|ugh|argh|yo|btw|fyi|look,|listen|wait,|stop[,!]|please|kindly|let's|let us|also|and|but|so"
    r"|then|just|again|seriously|really|absolutely|important|note|reminder"
    r"|(?:new |one |house |hard |team )?(?:rule|policy)|one more thing|remember(?: to| that)?"
    r"|(?:make|be) sure(?: to| that| you)?|from (?:now|here) on|going forward|as a rule|in (?:the )?future"
    r"|for the (?:last|\w+th) time|whatever you do|(?:can|could|would|will) you|(?:like|as) i said"
    r"|i (?:have |already )*(?:told|asked) you(?: before| already| twice)?(?: to)?|i said"
    r"|i (?:want|need|would like) you to|for the love of \w+|for \w+'s sake"
    r"|for (?:safety|the record|future reference)|in general|if (?:possible|you can)|(?:in|for|on) "
    r"(?:this|our|my) (?:repo|repository|project|codebase|machine|team|monorepo)|here)(?:[,:]? |[,:]?$)"
)


def clauses(text: str) -> list[str]:
    """`text` has been through `quoting.prepare`."""
    found = []
    for sentence in _sentences(_LIST_INTRO.sub(" ", text)):
        sentence = _NOT_THIS.sub(r"use \2, not \1", approval_after(_without_filler(sentence)))
        fronted = _FRONTED.match(sentence)
        own = _split(sentence[fronted.end() :] if fronted else sentence)
        # "In src/, never ..." and "If it fails, do not ..." limit all that follows them.
        found += [f"{clause} {fronted[1]}" for clause in own] if fronted else own
    return found


def _split(sentence: str) -> list[str]:
    parts, start = [], 0
    for joint in _JOINT.finditer(sentence):
        if _starts_clause(sentence[start : joint.start()], joint[0], sentence[joint.end() :]):
            parts.append(sentence[start : joint.start()])
            start = joint.end()
    return [clause for each in (*parts, sentence[start:]) if (clause := _without_filler(each))]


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
    if "and" in joint and not _OPENS_CLAUSE.match(after) and _JOINTLY.search(f"and {after}"):
        return False  # "Don't commit and push in one command" forbids neither.
    if joint == " and " and verb(before.rpartition(" ")[2]) and verb(after.partition(" ")[0]):
        return False  # "Don't commit and push unless I ask" has one condition for both.
    if _AFTER_BRANCH.search(before) and re.match(r"\S+,? n?or \S+$", after) and joint == ", ":
        return False  # "to main, release or prod"
    if joint == ": " or joint.strip(", ") in ("but", "so", "then"):
        return True
    if re.match(r"(?i)(?:instead of|rather than) ", before) or re.match(f"(?i){_CONDITION} ", after):
        return False
    if re.fullmatch(r"(?i)(?:leave|keep) \S+(?:, \S+)*|stop|pause", before) or re.match(
        r"(?i)never (?:to|into) ", after
    ):
        return False
    if joint == ", " and "," not in before and re.fullmatch(r"(?i)\S+ (?:instead|please)", after):
        return True  # "Don't use pip, uv instead"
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
