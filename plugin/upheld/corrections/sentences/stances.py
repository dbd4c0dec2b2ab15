"""Whether a clause forbids something, wants approval for it, or permits it."""

from collections.abc import Iterator
from typing import NamedTuple

from .vocabulary import pattern, table, verb, words


class Stance(NamedTuple):
    kind: str
    """`forbid`, `ask` or `permit`."""
    body: str
    """The act, such as `edit .env`. It is empty in a bare "ask me first" or "never"."""


_ASK_FIRST = pattern(r"(<WHEN> .+?),? (?:please |then )?<WHO><OUGHT><ASKING>")
_CHOOSE = (
    r"(?:use|using|prefer|stick (?:to|with)|go with|switch to|reach for|(?:are|is) on|it is|this is an?"
    r"|(?:this|our|the) \w+ uses)"
)
_SWITCH = pattern(r"^(?:we (?:have |are )?)?(?:switch|mov|migrat)\w* (?:over |away )?from (.+?) to (.+)")
_PREAMBLE = pattern(rf"<WHO><OUGHT>(?:only |would )?(?:({_CHOOSE}) )?")
_REPLACEMENTS = [
    pattern(
        r"(?:instead of|rather than) (?P<old>.+?),? (?:please |always |just )?"
        r"(?P<new>(?:use|run|edit|prefer) .+)"
    ),
    pattern(r"(?:replace|swap) (?P<old>.+?) (?:with|for) (?P<new>.+)"),
    pattern(
        r"(?P<new>.+?),? (?:instead of|rather than|in place of|as opposed to|and not|(?<!do )(?<!is )"
        r"(?<!are )not|never) (?P<old>.+)"
    ),
    pattern(r"(?P<new>.*\b(?:use|prefer|favou?r|choose|pick|with) .+?) over (?P<old>.+)"),
    pattern(r"(?P<new>\S+) over (?P<old>\S+(?: please)?)"),
    pattern(r"(?P<new>.*\bprefer \S+) to (?P<old>\S+)"),
]
_REPORTED = pattern(
    r"\b(?:says?|said|wrote|claims?|whether|why|if|used to|did|was|were|will|does|has|have|sure)\b"
)
# "You used yarn instead of npm" tells what happened, and may be blame or praise.
_TELLS = pattern(
    r"^(?:you|it|they|someone|the agent) (?!(?:must|should|need|have to|are to|can|could|may|use|run)\b)"
    r"|\bwhen(?:ever)? you\b|\bkeeps? \w+ing\b|^(?:used|ran|i (?:saw|see|noticed?)|thanks)\b"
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
    clause = _SWITCH.sub(r"use \2 instead of \1", clause.rstrip("?"))
    for frame, (kind, *template) in table("frames"):
        if found := frame.fullmatch(clause):
            yield Stance(kind, found.expand("".join(template)))
            return
    for replacement in _REPLACEMENTS:
        if (found := replacement.fullmatch(clause)) and not _REPORTED.search(found["new"]):
            if _TELLS.search(found["new"]):
                return
            new = _choice(found["new"])
            lead = _LEAD.match(new)
            first = found["old"].partition(" ")[0]
            inherits = (
                lead and verb(lead[1].split()[0]) and (not verb(first) or first in words("everyday-programs"))
            )
            old = pattern(r"^(?:to|into|on|in|with) ").sub("", found["old"])
            yield Stance("permit", new)
            yield Stance("forbid", f"{lead[1]} {old}" if lead and inherits else old)
            return
    yield Stance("permit", _choice(clause))


def _choice(clause: str) -> str:
    """`we always prefer pnpm` is `use pnpm`."""
    found = _PREAMBLE.match(clause)
    return clause if not found else ("use " if found[1] else "") + clause[found.end() :]
