"""Rulings that past answers suggest. None is saved without a person: a worker's comment looks the same."""

from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from ..kanban import Blocked, History
from .drafting import draft
from .inbox import is_question, question_of
from .matching import Matcher
from .messages import ANSWER_SUFFIX
from .records import Rulings
from .repeats import group_repeats
from .ruling import Ruling


class Proposal(NamedTuple):
    id: str
    """The card and the block's event, such as `t_1a2b3c4d:17`; and `.2` for a second numbered answer."""
    task_id: str
    question: str
    ruling: str
    authors: list[str]
    """Who the comments say wrote them."""
    times_answered: int
    client: str | None = None


class PastAnswers:
    """A board's proposals, to offer when a question comes again. They never stop one."""

    def __init__(self, found: list[Proposal]) -> None:
        self.proposals = {each.id: each for each in found}
        self._matchers: dict[str | None, Matcher] = {}

    def closest(self, question: str, client: str | None) -> Proposal | None:
        if client not in self._matchers:
            own = (each for each in self.proposals.values() if each.client == client)
            self._matchers[client] = Matcher([Ruling(each.id, each.question, each.ruling) for each in own])
        related = self._matchers[client].match(question).related
        return self.proposals[related[0].id] if related else None


def proposals(
    history: History, rulings: Rulings, declined: Container[str], client_of: Callable[[str], str | None]
) -> list[Proposal]:
    """The latest answer to each question that no ruling covers, most often answered first."""
    answered = [block for block in history.blocks if block.answer and is_question(block)]
    groups: dict[tuple[int, str | None], list[Blocked]] = {}
    for block, group in zip(answered, group_repeats(map(question_of, answered)), strict=True):
        groups.setdefault((group, client_of(block.task_id)), []).append(block)
    # Retired rulings count: a person has already weighed those answers.
    weighed = {(add.get("source_task"), add["question"]) for add in rulings.added.values()}
    found = [
        proposal
        for (_, client), blocks in groups.items()
        for proposal in _proposed(blocks[-1], len(blocks), client)
        if proposal.id not in declined
        and (proposal.task_id, proposal.question) not in weighed
        and not rulings.within(client).twins(proposal.question)
    ]
    return sorted(found, key=lambda proposal: -proposal.times_answered)


def _proposed(block: Blocked, times: int, client: str | None) -> Iterator[Proposal]:
    if not block.answer or ANSWER_SUFFIX.search(block.answer):
        return
    drafts = draft(question_of(block), block.answer)
    authors = sorted({reply.author for reply in block.replies})
    for number, each in enumerate(drafts, 1):
        if each.is_ruling:
            id = f"{block.task_id}:{block.event_id}" + (f".{number}" if len(drafts) > 1 else "")
            yield Proposal(id, block.task_id, each.question, each.answer, authors, times, client)
