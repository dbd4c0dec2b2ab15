"""Which questions are the same question."""

from collections.abc import Iterable

from .matching.wording import subject, wording


def group_repeats(questions: Iterable[str]) -> list[int]:
    """For each question, the position of the first one that it restates, or else its own.

    One answer must be able to serve a whole group. So the status has to be the same too, and a question
    that leaves its subject to its own card is never grouped.
    """
    firsts: dict[tuple[str, ...], int] = {}
    return [
        position if subject(question) == "elsewhere" else firsts.setdefault(wording(question), position)
        for position, question in enumerate(questions)
    ]
