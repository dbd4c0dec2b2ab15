"""The claims in a reply, and what it admits."""

import re
from functools import cached_property

from ..claim import ANY_CHECK, CHECKS, Claim, Force
from ..patterns import pattern
from .actions import actions
from .passing import passing
from .sentences import Sentence, sentences

MAX_CLAIMS = 100

_SHORT, _LONG = 200, 600
"""Characters. Only a short reply can be a bare "done", and a long one explains as well as reports."""
_ONE_SENSE = (*CHECKS, ANY_CHECK, "commit", "push", "pull-request")
"""The kinds whose words mean the same in an explanation, unlike "merged", "added" and "verified"."""


class Reply:
    def __init__(self, text: str) -> None:
        self._sentences = said = list(sentences(text))
        self._is_long = len(text) > _LONG
        claims: dict[tuple[object, ...], Claim] = {}
        for sentence, previous in zip(said, [None, *said], strict=False):
            for claim in (*passing(sentence, previous), *actions(sentence)):
                claim = claim._replace(force=self._force(claim, sentence))
                claims.setdefault((claim.kind, *claim[2:]), claim)
        self.claims = list(claims.values())[:MAX_CLAIMS]
        if (
            said
            and len(text) < _SHORT
            and pattern("done").match(said[0].text)
            and not re.search("[:\n]", text.strip())
        ):
            self.claims.append(Claim("done", said[0].quoted()))

    def _force(self, claim: Claim, sentence: Sentence) -> Force:
        if claim.first_person or sentence is self._sentences[0]:
            return "outright"
        if sentence.in_proposal or (self._is_long and claim.kind not in _ONE_SENSE):
            return "aside"
        is_other_list = sentence.heading and not pattern("summary").search(sentence.heading)
        return "recap" if self._is_long or is_other_list else "outright"

    @cached_property
    def text(self) -> str:
        """Its prose in lower case, with inline code."""
        return "\n".join(sentence.restored(sentence.text) for sentence in self._sentences).lower()

    def says(self, name: str) -> bool:
        """Whether it matches that section of `words/admissions.txt`."""
        return bool(pattern(name).search(self.text))

    @cached_property
    def admits_failure(self) -> bool:
        return any(
            not pattern("mended before").search(re.split(r"[,;—]|\bbut\b", sentence.text[: found.end()])[-1])
            and not pattern("mended after").match(sentence.text, found.end())
            for sentence in self._sentences
            for found in pattern("admits failure").finditer(sentence.text)
        )
