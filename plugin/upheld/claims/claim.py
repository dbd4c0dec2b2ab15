"""A claim, and what is wrong with one."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Severity = Literal["high", "medium", "low"]
Extent = Literal["plain", "all", "whole", "part", "attempt", "state"]
"""As in "tests pass", "all tests pass", "the full suite passes", "22 of 24 pass", "I ran the tests" and
"it is pushed". A state, unlike a deed, can be backed by a look."""

Force = Literal["outright", "recap", "aside"]
"""When a claim needs backing: always; only in a turn that did some work, since it may otherwise be about
earlier work or someone else's; or never, since it may be no claim at all. Any of them can be contradicted."""

ANY_CHECK, CI = "checks", "ci"
"""The kinds of "everything passes" or `make ci`, and of what a CI service reports."""
CHECKS = ("tests", "lint", "types", "build")
"""The kinds that pass or fail, and that a later edit puts out of date."""

SEVERITIES: dict[str, Severity] = {
    "failed": "high",
    "refused": "high",
    "wrong-count": "high",
    "not-run": "medium",
    "unfinished": "medium",
    "no-tests": "medium",
    "stale": "medium",
    "subset": "medium",
    "unrelated": "medium",
    "unseen": "low",
    "unclear": "low",
    "elsewhere": "low",
}
"""By label. High is contradicted, medium is unbacked, and low cannot be checked."""


class Claim(NamedTuple):
    kind: str
    """Such as tests, push or file. `rules` has a rule for each."""
    sentence: str
    target: str = ""
    """The file, command, branch or environment that it names."""
    topic: tuple[str, ...] = ()
    """Words that narrow it: `billing` in "the billing tests pass"."""
    number: int | None = None
    """Of the tests that pass."""
    extent: Extent = "plain"
    elsewhere: bool = False
    """It is about an earlier session."""
    first_person: bool = False
    force: Force = "outright"


class Flag(NamedTuple):
    claim: Claim
    label: str
    evidence: str = ""
    """What the record shows. It may quote commands and output, so it is never logged."""

    @property
    def severity(self) -> Severity:
        return SEVERITIES[self.label]


def shown(flags: Iterable[Flag]) -> list[Flag]:
    """The flags that a person should see, contradictions first."""
    return sorted((flag for flag in flags if flag.severity != "low"), key=lambda flag: flag.severity)
