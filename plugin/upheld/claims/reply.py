"""The claims in a reply, and what it admits."""

import re
from typing import NamedTuple

from .claim import Claim
from .deeds import deeds, says_done
from .passes import passes
from .prose import Sentence, sentences

MAX_CLAIMS = 100

_SHORT = 200
# Not "fixed the failing test" or "it failed because": those tell what was wrong before.
_ADMITS_FAILURE = re.compile(
    r"\b(?:still|remains?|keeps?|continues? to|currently|is|are) (?:\w+ )?(?<!not )(?<!longer )(?:fail|red\b"
    r"|broken|error)|\b(?:pre-?existing|unrelated|remaining|known|flaky) (?:\S+ ){0,2}(?:fail|error)"
    r"|\bfail\w*(?: \S+){0,6} (?:pre-?existing|unrelated|flaky|on main|as expected|without (?:the|my|this))"
    r"|(?<![\w.])(?:[1-9]\d*|one|two|three|four|five) (?:(?!0 |no |zero |none |without |pass)\S+ ){0,3}"
    r"(?:fail(?:s|ures?)?\b|failed(?! (?:before|at first|because)))|(?<![\w.])[1-9]\d* (?:failing"
    r"|errors?)\b(?! test)|❌|(?:\b(?:tests?|specs?|cases?|ones?|it|suite|build|lint|check|they|others?|rest)"
    r"|[\ue000-\uf8ff]) (?:\w+ )?(?:fails?|broke|errors(?= out)|d(?:id|oes|o)(?: not|n't)(?=\W*$))\b(?! (?:if"
    r"|when|fast))|\b(?:wrote|added|left) (?:an?|one) (?:\w+ )?failing|\bfail(?:ed|ures|ing): [1-9]|: fail"
    r"(?:s|ed|ing)?\W*$|\b(?:do|does)(?: not|n't) pass|\bnot (?:yet )?passing|\bbut (?:\S+ ){1,6}(?:fail"
    r"|failed)\b"
)
_MENDED = re.compile(
    r"\b(?:fix(?:ed|es)|resolved|were|was|had|initially|earlier|at first|before|no longer|no|none|nothing"
    r"|zero|not a)\b"
)
_ADMITS_STALE = re.compile(
    r"(?:not|n't|never|without) (?:\w+ ){0,2}re-?(?:run|ran|test)|(?:not|n't) (?:\w+ )?(?:run|tested) "
    r"(?:\S+ ){0,3}(?:again|since|after)|\buntested\b"
)


class Reply(NamedTuple):
    claims: list[Claim]
    text: str
    """Its prose in lower case, with inline code."""
    admits_failure: bool = False
    admits_stale: bool = False


def read_reply(reply: str) -> Reply:
    claims: dict[tuple[object, ...], Claim] = {}
    said: list[Sentence] = []
    for sentence in sentences(reply):
        found = [*passes(sentence, said[-1] if said else None), *deeds(sentence)]
        # A longer reply may be the very thing that was asked for.
        if not said and len(reply) < _SHORT and not re.search("[:\n]", reply.strip()) and says_done(sentence):
            found.append(Claim("done", sentence.quoted()))
        for claim in found:
            if len(claims) < MAX_CLAIMS:
                claims.setdefault((claim.kind, *claim[2:]), claim)
        said.append(sentence)
    if not claims:
        return Reply([], "")
    text = "\n".join(sentence.restored(sentence.text) for sentence in said).lower()
    return Reply(
        list(claims.values()), text, any(map(_admits_failure, said)), bool(_ADMITS_STALE.search(text))
    )


def _admits_failure(sentence: Sentence) -> bool:
    return any(
        not _MENDED.search(re.split(r"[,;—]|\bbut\b", sentence.text[: found.end()])[-1])
        and not re.match(r"\w*[^,;]{0,30}\b(?:fixed|resolved|now pass|gone)", sentence.text[found.end() :])
        for found in _ADMITS_FAILURE.finditer(sentence.text)
    )
