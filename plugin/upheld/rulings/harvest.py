"""Rulings that past answers suggest. None is saved without a person: a worker's comment looks the same."""

from collections.abc import Callable, Container
from typing import NamedTuple

from ..kanban import Blocked, History
from .inbox import is_question
from .matching.asks import condensed
from .messages import ANSWER_SUFFIX, without_note
from .records import Rulings
from .repeats import group_repeats


class Proposal(NamedTuple):
    id: str
    """The card and the block's event, such as `t_1a2b3c4d:17`."""
    task_id: str
    question: str
    ruling: str
    authors: list[str]
    """Who the comments say wrote them."""
    times_answered: int
    client: str | None = None


def proposals(
    history: History, rulings: Rulings, declined: Container[str], client_of: Callable[[str], str | None]
) -> list[Proposal]:
    """The latest answer to each question that no ruling covers, most often answered first."""
    answered = [block for block in history.blocks if block.answer and is_question(block)]
    groups: dict[tuple[int, str | None], list[Blocked]] = {}
    for block, group in zip(
        answered, group_repeats(without_note(each.reason) for each in answered), strict=True
    ):
        groups.setdefault((group, client_of(block.task_id)), []).append(block)
    # Retired rulings count: a person has already weighed those answers.
    weighed = {(add["source_task"], add["question"]) for add in rulings.added.values()}
    found = []
    for (_, client), blocks in groups.items():
        block = blocks[-1]
        id, question, answer = (
            f"{block.task_id}:{block.event_id}",
            condensed(without_note(block.reason)),
            block.answer or "",
        )
        if id in declined or (block.task_id, question) in weighed or ANSWER_SUFFIX.search(answer):
            continue
        if not rulings.within(client).matcher.match(question).ruling:
            authors = sorted({reply.author for reply in block.replies})
            found.append(Proposal(id, block.task_id, question, answer, authors, len(blocks), client))
    return sorted(found, key=lambda proposal: -proposal.times_answered)
