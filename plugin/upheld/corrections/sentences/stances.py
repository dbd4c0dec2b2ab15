"""Whether a clause forbids something, wants approval for it, or permits it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from .vocabulary import pattern, verb


class Stance(NamedTuple):
    kind: Literal["forbid", "ask", "permit"]
    body: str
    """The act, such as `edit .env`. It is empty in a bare "ask me first" or "never"."""


_ME = r"(?:me|us|the (?:user|team|operator|owner)|a (?:human|person)|someone)"
APPROVAL = (
    r"(?:\w+(?:'s)? ){0,3}?(?:approval|permission|ok|okay|sign[- ]?off|confirmation|consent|go[- ]ahead"
    r"|say[- ]so"
    r"|blessing|green light|thumbs[- ]up|review)"
)
ASKING = (
    rf"(?:(?:stop|pause) (?:and|to) )?(?:(?:ask|prompt|confirm)(?:ing|ed)?(?: (?:with )?{_ME})?(?: "
    rf"(?:for )?{APPROVAL}| to confirm)?"
    rf"|(?:double[- ])?check(?:ing|ed)? (?:in(?: with {_ME})?|with {_ME})|(?:talk|speak)(?:ing)? (?:to"
    rf"|with) {_ME}"
    rf"|(?:ping|consult|warn|tell|notify)(?:ing)? (?:with )?{_ME}|(?:run|clear)(?:n?ing)? it (?:by|past"
    rf"|with) {_ME}"
    rf"|(?:get|getting|need|require|wait for|waiting for|seek|obtain|request|have) {APPROVAL}(?: from {_ME})?"
    rf"|let(?:ting)? {_ME} (?:know|confirm|approve|review|decide)|(?:want|need|have|would like) to "
    r"(?:be asked|approve|confirm|sign off))"
    r"(?: first| beforehand| every time| each time)?"
)
_WHO = r"(?:(?:you|we|i|agents?|the (?:agent|model|assistant)|hermes|workers?) )?"
_OUGHT = r"(?:(?:must|should|need to|have to|are to|will|always) )*"
_ABOUT_TO = (
    r"(?:you |we )?(?:ever |actually |are about to |want to |need to |have to |are going to |go and "
    r"|try to )*"
)
_WHEN = r"(?:before|prior to|ahead of|whenever|every time|any ?time|each time|when|if)"
_BE = r"(?:is|are|stays?|remains?)(?: (?:now|strictly|always|completely|totally|absolutely))?"
_NOT = r"(?:(?:must|should|may|can|shall|is|are)(?: not| never)|never)(?: to| allowed to| supposed to)?"
_HOLD = r"(?:contain|include|have|use|import|call|mention|reference|hold|match)s?"

_ASK_FIRST = pattern(rf"({_WHEN} .+?),? (?:please |then )?{_WHO}{_OUGHT}{ASKING}")

# The first frame that fits decides. In a template, \1 is the frame's first group.
_FRAMES: list[tuple[Literal["forbid", "ask", "permit"], str, str]] = [
    (
        "permit",
        r"(?:do not|never|no need to|stop|you do not (?:need|have) to) (?:bother )?(?:ask|check(?:ing)? "
        r"(?:in )?with|wait|confirm)\w* .*",
        "",
    ),
    (
        "permit",
        r"(?:do not|never) (?:just|only|merely|forget|hesitate|be afraid|fail|neglect|stop|avoid|mind"
        r"|worry)\b.*",
        "",
    ),
    (
        "forbid",
        r"(?:never|do not|not allowed|forbidden|banned|off-limits)(?: ever| again| do (?:it|that))*",
        "",
    ),
    ("ask", r"(.+?) (?:must|should|has to|have to|needs? to) (?:go through|be run by) me(?: first)?", r"\1"),
    ("ask", rf"{_WHO}{_OUGHT}{ASKING},? {_WHEN} {_ABOUT_TO}(.+)", r"\1"),
    ("ask", rf"{_WHO}{_OUGHT}(?:get|need|require) {APPROVAL} (?:for|to|on) (.+)", r"\1"),
    ("ask", rf"{_WHO}{_OUGHT}(?:only )?{ASKING}(?: please)?", ""),
    (
        "ask",
        r"(?:i (?:want|need|have|would like) to|i must|let me) (?:approve|confirm|sign off on|ok) (.+?)"
        r"(?: first)?",
        r"\1",
    ),
    (
        "ask",
        rf"(.+?) (?:always )?(?:needs?|requires?) {APPROVAL}(?: from {_ME})?(?: first| every time"
        r"| each time)?",
        r"\1",
    ),
    (
        "ask",
        r"(.+?) (?:must|should|has to|have to|needs? to)(?: always)? be (?:approved|confirmed|cleared)(?: "
        r"(?:by|with) \w+)?(?: first)?",
        r"\1",
    ),
    (
        "ask",
        rf"(?:only (.+?)|(.+?) only) (?:(?:after|with|once you have) (?:{ASKING}|{APPROVAL})|(?:if|when"
        r"|after|once) i .+)",
        r"\1\2",
    ),
    ("forbid", rf"(?:you|we) (?:{_NOT}|are (?:forbidden|banned) (?:to|from))(?: be)? (.+)", r"\1"),
    ("forbid", r"it is (?:not|never) (?:ok|okay|allowed|acceptable|safe)(?: for you)? to (.+)", r"\1"),
    ("forbid", r"there (?:(?:should|must) (?:be no|(?:not|never) be)|is no place for) (.+)", r"put \1"),
    ("forbid", r"nothing (?:gets|is|should be|may be|must be) (\S+ (?:to|into) .+)", r"\1"),
    ("forbid", r"(.+?) (?:is|are) not (?:yours|for you) to (\S+)", r"\2 \1"),
    (
        "forbid",
        r"(?:this|our|the) (?:repo|project|team|codebase) (?:does not|never|no longer) (use)s? (.+)",
        r"\1 \2",
    ),
    ("forbid", r"(.+?) do(?:es)? not (?:contain|include) (.+)", r"put \2 in \1"),
    ("forbid", rf"(.+?) {_NOT}(?: ever)? {_HOLD} (.+?)(?: in (?:it|them))?", r"put \2 in \1"),
    (
        "forbid",
        rf"(?:no|nothing in|nothing under|none of) (.+?) (?:should|may|must|can)(?: ever)? {_HOLD} (.+)",
        r"put \2 in \1",
    ),
    ("forbid", rf"(.+?) (?:must|should) (?:{_HOLD} no|(?:be|stay) free of) (.+)", r"put \2 in \1"),
    (
        "forbid",
        rf"(.+?) (?:{_NOT} (?:appear|be|go|end up|show up)|do(?:es)? not belong) (?:in|into) (.+)",
        r"put \1 in \2",
    ),
    ("forbid", r"keep (.+?) out of (.+)", r"put \1 in \2"),
    ("forbid", r"keep (.+?) free (?:of|from) (.+)", r"put \2 in \1"),
    ("forbid", rf"(.+?) {_NOT}(?: ever)? (?:be|gets?) (?:\w+ly )?(\S+)(.*)", r"\2 \1\3"),
    (
        "forbid",
        r"(nothing .+?|no .+?) (?:should|may|must|can|is to)(?: ever)? (?:be|get) (\S+)(.*)",
        r"\2 \1\3",
    ),
    (
        "forbid",
        r"(?:leave|keep) (.+?) (?:alone|untouched|unchanged|intact|be|as[- ]is|as (?:it is|they are))(.*)",
        r"edit \1\2",
    ),
    (
        "forbid",
        r"(?:(?:keep your )?hands off(?: of)?|(?:stay|keep) (?:out of|away from|off)|protect) (.+)",
        r"edit \1",
    ),
    (
        "forbid",
        rf"(.+?) {_BE} (?:read-only|frozen|immutable|locked|protected|untouchable|sacred)(?: for you)?(.*)",
        r"edit \1\2",
    ),
    ("forbid", r"(?:treat|consider) (.+?) (?:as )?(?:read-only|frozen|immutable|off-limits)", r"edit \1"),
    ("forbid", rf"(.+?) {_NOT} change", r"edit \1"),
    (
        "forbid",
        rf"(.+?) {_BE} (?:banned|forbidden|prohibited|disallowed|off-limits|off the table|out of bounds"
        r"|a no-go|a no-no"
        r"|a bad idea|a mistake"
        r"|(?:not|never) (?:allowed|permitted|ok|okay|acceptable))(?: (?:for|to) you)?(.*)",
        r"\1\2",
    ),
    (
        "forbid",
        rf"{_WHO}(?:never|do not|{_NOT}|(?:not|never) to|not|are (?:forbidden|banned) (?:to|from)|stop"
        r"|quit|avoid|refrain from"
        r"|no more|no longer|no|ban|block|forbid|disallow|nobody(?: should| may)?|no one(?: should| may)?"
        r"|try not to|steer clear of)"
        r"(?: you dare)?(?: want (?:you(?: to)?|to see(?: you)?)| want| allow)? (.+)",
        r"\1",
    ),
    (
        "forbid",
        r"i would (?:rather|prefer|like)(?: it)?(?: if| that)? you (?:did not|didn't|not|never|do not)"
        r"(?: to)? (.+)",
        r"\1",
    ),
    ("permit", rf"(.+?) {_BE} (?:fine|ok|okay|allowed|permitted|safe|fair game|alright|good)\b.*", r"\1"),
    ("permit", r"(?:it is (?:fine|ok|okay) to|you (?:can|may)(?: still)?|feel free to) (.+)", r"\1"),
    ("permit", r"(?:except|other than|apart from)(?: for)? (.+)", r"\1"),
]
_COMPILED = [(kind, pattern(frame), template) for kind, frame, template in _FRAMES]

_CHOOSE = (
    r"(?:use|using|prefer|stick (?:to|with)|go with|switch to|reach for|(?:are|is) on|it is|this is an?|"
    r"(?:this|our|the) \w+ uses)"
)
_PREAMBLE = pattern(rf"{_WHO}{_OUGHT}(?:only |would )?(?:({_CHOOSE}) )?")
_REPLACEMENTS = [
    pattern(
        r"(?:instead of|rather than) (?P<old>.+?),? (?:please |always |just )?(?P<new>(?:use|run|edit"
        r"|prefer) .+)"
    ),
    pattern(r"(?:\w+ )*?(?:switch(?:ed)?|moved?|migrated?) from (?P<old>.+?) to (?P<new>.+)"),
    pattern(r"replace (?P<old>.+?) with (?P<new>.+)"),
    pattern(
        r"(?P<new>.+?),? (?:instead of|rather than|in place of|as opposed to|and not"
        r"|(?<!do )(?<!is )(?<!are )not|never) (?P<old>.+)"
    ),
    pattern(r"(?P<new>.*\b(?:use|prefer|favou?r|choose|pick|with) .+?) over (?P<old>.+)"),
    pattern(r"(?P<new>\S+) over (?P<old>\S+(?: please)?)"),
    pattern(r"(?P<new>.*\bprefer \S+) to (?P<old>\S+)"),
]
_REPORTED = pattern(
    r"\b(?:says?|said|wrote|claims?|whether|why|if|used to|did|was|were|will|does|has|have|sure)\b"
)
_LEAD = pattern(r"(\S+(?: \S+)? with|\S+(?: (?:to|into|on|in))?) ")
_REQUEST = pattern(r"(?:not|never|stop|do not|ask|check with|confirm|use) ")


def approval_after(sentence: str) -> str:
    """Turns "before X, ask me" round, so that its comma does not part the two."""
    found = _ASK_FIRST.fullmatch(sentence)
    return f"ask {found[1]}" if found else sentence


def stances(clause: str) -> Iterator[Stance]:
    if clause.endswith("?") and " " in clause and not _REQUEST.match(clause):
        return
    clause = clause.rstrip("?")
    for kind, frame, template in _COMPILED:
        if found := frame.fullmatch(clause):
            yield Stance(kind, found.expand(template))
            return
    for replacement in _REPLACEMENTS:
        if (found := replacement.fullmatch(clause)) and not _REPORTED.search(found["new"]):
            new = _choice(found["new"])
            lead = _LEAD.match(new)
            inherits = lead and verb(lead[1].split()[0]) and not verb(found["old"].split()[0])
            old = pattern(r"^(?:to|into|on|in|with) ").sub("", found["old"])
            yield Stance("permit", new)
            yield Stance("forbid", f"{lead[1]} {old}" if lead and inherits else old)
            return
    yield Stance("permit", _choice(clause))


def _choice(clause: str) -> str:
    """`we always prefer pnpm` is `use pnpm`."""
    found = _PREAMBLE.match(clause)
    return clause if not found else ("use " if found[1] else "") + clause[found.end() :]
