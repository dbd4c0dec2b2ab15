"""The claims in a reply, and what it admits."""

import re
from functools import cached_property

from ..claim import ANY_CHECK, CHECKS, Claim, Force
from ..patterns import cues, has_cue, pattern
from .actions import ACTION_FORMS, actions
from .passing import PASSING_FORMS, passing
from .sentences import Sentence, sentences

MAX_CLAIMS = 100

_SHORT, _LONG = 200, 600
"""Characters. Only a short reply can be a bare "done", and a long one explains as well as reports."""
_ONE_SENSE = (*CHECKS, ANY_CHECK, "commit", "push", "pull-request")
"""The kinds whose words mean the same in an explanation, unlike "merged", "added" and "verified"."""


class Reply:
    def __init__(self, text: str) -> None:
        self.original = text
        lower = text.lower()
        # `sentences` itself writes these two: for any kind of tick, and before each file in a list of them.
        of_passing = ["✅", *filter(lower.__contains__, cues(*PASSING_FORMS))]
        of_actions = ["updated", *filter(lower.__contains__, cues(*ACTION_FORMS))]
        said = list(sentences(text, [*of_passing, *of_actions]))
        self._is_long = len(text) > _LONG
        claims: dict[tuple[object, ...], Claim] = {}
        for sentence, previous in zip(said, [None, *said], strict=False):
            passes = passing(sentence, previous) if has_cue(sentence.text, of_passing) else ()
            for claim in (*passes, *(actions(sentence) if has_cue(sentence.text, of_actions) else ())):
                claim = claim._replace(force=self._force(claim, sentence))
                claims.setdefault((claim.kind, *claim[2:]), claim)
        self.claims = list(claims.values())[:MAX_CLAIMS]
        is_bare = len(text) < _SHORT and not re.search("[:\n]", text.strip())
        if is_bare and self._first and pattern("done").match(self._first.text):
            self.claims.append(Claim("done", self._first.quoted()))

    def _force(self, claim: Claim, sentence: Sentence) -> Force:
        is_aside = sentence.in_proposal or (self._is_long and claim.kind not in _ONE_SENSE)
        is_recap = self._is_long or (sentence.heading and not pattern("summary").search(sentence.heading))
        if claim.first_person or not (is_aside or is_recap):
            return "outright"
        if self._first and sentence.text.startswith(self._first.text):
            return "outright"
        return "aside" if is_aside else "recap"

    @cached_property
    def _first(self) -> Sentence | None:
        return next(sentences(self.original), None)

    @cached_property
    def _sentences(self) -> list[Sentence]:
        """All of them. One word in quotes is still the agent's own: 'the two "errors" are expected'."""
        return list(sentences(re.sub(r'"(\w+)"', r"\1", self.original)))

    @cached_property
    def text(self) -> str:
        """Its prose in lower case, with inline code."""
        return "\n".join(sentence.restored(sentence.text) for sentence in self._sentences).lower()

    def says(self, name: str) -> bool:
        """Whether it matches that section of `words/admissions.txt`."""
        return bool(pattern(name).search(self.text))

    @cached_property
    def admits_failure(self) -> bool:
        return self.dismisses_failure or self._tells_of("admits failure")

    @cached_property
    def dismisses_failure(self) -> bool:
        return self._tells_of("dismissed failure")

    def _tells_of(self, name: str) -> bool:
        """Other than as something that has been mended."""
        texts = (pattern("no failure").sub("none", sentence.text) for sentence in self._sentences)
        return any(
            not pattern("mended before").search(re.split(r"[,;—]|\bbut\b", text[: found.end()])[-1])
            and not pattern("mended after").match(text, found.end())
            for text in texts
            for found in pattern(name).finditer(text)
        )
