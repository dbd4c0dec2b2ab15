"""What an answer is saved as: decisions that a stranger could apply, or nothing."""

import re
from typing import NamedTuple

from ..masking import mask_secrets
from .citations import split_explanation
from .matching.options import Listing, in_words, listings
from .matching.reach import (
    CONFIDENTIAL,
    FOR_NOW,
    ONE_OFF,
    STANDING_NOTE,
    UNCLEAR,
    Limit,
    holds_secret,
    limit_on,
)
from .matching.sentences import condensed
from .matching.wording import points_to_comment, statements, subject

_CLAUSE_END = re.compile(r"(?<=[.;,!?])\s+|\s[-—–]\s|\n")
_ANNOUNCING = re.compile(
    r"(?i)(?:\w+ ){0,4}(?:questions|things|decisions|points)\b(?!.*\b(?:for|about|on|in)\b)"
)


class Draft(NamedTuple):
    question: str
    answer: str
    limit: Limit | None = None

    @property
    def is_ruling(self) -> bool:
        """ "Ask me first" stops no question, but other workers should know it."""
        return self.limit is None or self.limit.for_workers

    @property
    def could_stand(self) -> bool:
        """Whether it would be a ruling if the person said that it is standing."""
        return self.limit in (ONE_OFF, FOR_NOW, UNCLEAR)


def draft(question: str, answer: str, *, standing: bool = False, wording: str | None = None) -> list[Draft]:
    """One draft for each question that `answer` answers. `wording` is the person's own, to save instead."""
    question = split_explanation(question)[0].strip() or question
    pairs = [(question, answer)] if wording else _numbered(question, answer) or [(question, answer)]
    return [_draft(asked, said, standing, wording) for asked, said in pairs]


def with_comment(reason: str, comment: str | None) -> str:
    """The question of a block. Hermes tells workers to comment first, so a reason may only point there."""
    if not comment or subject(reason) != "elsewhere":
        return reason
    if not points_to_comment(reason):
        return f"{comment}\n\n{reason}"
    own = " ".join(part for part in _CLAUSE_END.split(reason) if not points_to_comment(part))
    return comment if subject(own) == "elsewhere" else f"{own.rstrip(',;')}\n\n{comment}"


def _draft(question: str, answer: str, standing: bool, wording: str | None) -> Draft:
    if holds_secret(question, answer):
        return Draft(mask_secrets(question), mask_secrets(answer, answering=question), CONFIDENTIAL)
    # Options are read from the whole question, before it is shortened.
    spelled = in_words(question, answer) or answer
    saved = mask_secrets(wording or condensed(question))
    # What the person typed can say more than the option does: "B, but only for now".
    limit = limit_on(wording, spelled) if wording else limit_on(question, answer)
    found = Draft(saved, spelled, limit)
    if standing and found.could_stand:
        return Draft(saved, f"{spelled}{'' if spelled[-1] in '.!' else '.'} {STANDING_NOTE}")
    return found


def _numbered(question: str, answer: str) -> list[tuple[str, str]]:
    """Each numbered question with its own answer. Empty unless the answer opens with one of the numbers."""
    for asked in reversed(listings(question)):
        questions = {item.name: item.text for item in asked.items}
        # "1) yes 2) no", "1 no, 2 yes", "Q1: CSV". A bare number counts only where a clause starts.
        name = rf"(?:q|#|\()?({'|'.join(questions)})"
        parts = re.split(
            rf"(?i)(?:^|(?<=\s)){name}(?:[):]|\.\s|\s[-—–=]\s)|(?:^|(?<=[\n,;.]) ?){name}\s", answer
        )
        names = [(marked or bare).lower() for marked, bare in zip(parts[1::3], parts[2::3], strict=True)]
        said = [part.strip(",; \n") for part in parts[3::3]]
        if len(names) == len(set(names)) > 1 and all(said) and not statements(parts[0]):
            return [
                (_in_context(asked, questions[each]), text) for each, text in zip(names, said, strict=True)
            ]
    return []


def _in_context(asked: Listing, question: str) -> str:
    """A lead such as "For the Acme export:" limits every question under it. "Two questions:" does not."""
    lead = [
        part
        for part in statements(asked.lead)
        if subject(part) != "elsewhere" and not _ANNOUNCING.match(part)
    ]
    return "\n".join([*lead, question])
