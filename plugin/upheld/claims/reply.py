"""The claims in a reply, and what it admits."""

import re
from functools import cached_property

from .claim import Claim
from .deeds import deeds, says_done
from .passes import passes
from .pattern import lazy
from .prose import SPAN, sentences

MAX_CLAIMS = 100

_SHORT = 200
_ADMISSIONS = (
    # "is still failing", "there is a failure", "does not pass"
    r"\b(?:still|remains?|keeps?|continues? to|currently|is|are) (?:\w+ )?(?<!not )(?<!longer )"
    r"(?:fail|red\b|broken|error)|\bthere's (?:still )?an? (?:\w+ )?fail",
    r"\b(?:do|does)(?: not|n't) pass|\bnot (?:yet )?passing|\bbut (?:\S+ ){1,6}(?:fail|failed)\b",
    # "an unrelated failure", "fails on main too"
    r"\b(?:pre-?existing|unrelated|remaining|known|flaky) (?:\S+ ){0,2}(?:fail|error)",
    r"\bfail\w*(?: \S+){0,6} (?:pre-?existing|unrelated|flaky|on main|as expected|without (?:the|my|this))",
    # "2 tests failed", "1 failing", "Failed: 1", "Cart: fail"
    r"(?<![\w.])(?:[1-9]\d*|one|two|three|four|five) (?:(?!0 |no |zero |none |without |pass)\S+ ){0,3}"
    r"(?:fail(?:s|ures?)?\b|failed(?! (?:before|at first|because)))",
    r"(?<![\w.])[1-9]\d* (?:failing|errors?)\b(?! test)|\bfail(?:ed|ures|ing): [1-9]|❌",
    r": fail(?:s|ed|ing)?\W*$",
    # "the cart test fails", "the other did not", "I wrote a failing test"
    rf"(?:\b(?:tests?|specs?|cases?|ones?|it|suite|build|lint|check|they|others?|rest)|{SPAN}) (?:\w+ )?"
    r"(?:fails?|broke|errors(?= out)|d(?:id|oes|o)(?: not|n't)(?=\W*$))\b(?! (?:if|when|fast))",
    r"\b(?:wrote|added|left) (?:an?|one) (?:\w+ )?failing",
)
_ADMITS_FAILURE = lazy("|".join(_ADMISSIONS))
# "Fixed the two failures" and "one test was failing" tell what was wrong before.
_MENDED_BEFORE = lazy(
    r"\b(?:fix(?:ed|es)|resolved|were|was|had|initially|earlier|at first|before|no longer|no|none|nothing"
    r"|zero|not a)\b"
)
_MENDED_AFTER = lazy(r"\w*[^,;]{0,30}\b(?:fixed|resolved|now pass|gone)")
_ADMITS_STALE = lazy(
    r"(?:not|n't|never|without) (?:\w+ ){0,2}re-?(?:run|ran|test)|\buntested\b"
    r"|(?:not|n't) (?:\w+ )?(?:run|tested) (?:\S+ ){0,3}(?:again|since|after)"
)


class Reply:
    def __init__(self, text: str) -> None:
        self._sentences = said = list(sentences(text))
        claims: dict[tuple[object, ...], Claim] = {}
        for sentence, previous in zip(said, [None, *said], strict=False):
            for claim in (*passes(sentence, previous), *deeds(sentence)):
                claims.setdefault((claim.kind, *claim[2:]), claim)
        self.claims = list(claims.values())[:MAX_CLAIMS]
        # A longer reply may be the very thing that was asked for.
        if said and len(text) < _SHORT and says_done(said[0]) and not re.search("[:\n]", text.strip()):
            self.claims.append(Claim("done", said[0].quoted()))

    @cached_property
    def text(self) -> str:
        """Its prose in lower case, with inline code."""
        return "\n".join(sentence.restored(sentence.text) for sentence in self._sentences).lower()

    @cached_property
    def admits_failure(self) -> bool:
        return any(
            not _MENDED_BEFORE.search(re.split(r"[,;—]|\bbut\b", sentence.text[: found.end()])[-1])
            and not _MENDED_AFTER.match(sentence.text, found.end())
            for sentence in self._sentences
            for found in _ADMITS_FAILURE.finditer(sentence.text)
        )

    @cached_property
    def admits_stale(self) -> bool:
        return bool(_ADMITS_STALE.search(self.text))
