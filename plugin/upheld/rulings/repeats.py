"""Which questions are the same question."""

from collections.abc import Iterable

from .matching import Matcher
from .ruling import Ruling


def group_repeats(questions: Iterable[str]) -> list[int]:
    """For each question, the position of the first one that it restates, or else its own.

    The test is the offline stage's for a veto, so that one answer can safely serve a whole group.
    """
    firsts = Matcher([])
    seen: dict[str, int] = {}
    groups = []
    for position, question in enumerate(questions):
        if question not in seen:
            first = firsts.match(question).ruling
            seen[question] = int(first.id) if first else position
            if not first:
                firsts.add(Ruling(str(position), question, ""))
        groups.append(seen[question])
    return groups
