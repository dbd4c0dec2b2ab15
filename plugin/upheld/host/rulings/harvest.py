"""Proposing rulings from past answers, and saving those that a person confirms."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...rulings import Author, Board, RulingError
from ...rulings.drafting import draft
from ...rulings.harvest import PastAnswers, Proposal, proposals
from ...storage import Document, StoreError
from ...text import one_line
from ..hermes import Hermes
from .board_views import BoardView, read_boards

_DECLINED_FORMAT = 1


class Offer(NamedTuple):
    board: Board
    proposal: Proposal

    def text(self) -> str:
        id, _, question, ruling, authors, times, client = self.proposal
        whose = f", for client {client}" if client else ""
        count = f", the latest of {times} answers" if times > 1 else ""
        return (
            f"{id} on board {self.board.name}{whose}{count}\n"
            f"  Q: {one_line(question)}\n  A: {one_line(ruling)}\n"
            f"  The comment is signed {one_line(', '.join(authors))}; a worker could have written it."
        )

    def accept(self, author: Author, ruling: str | None = None) -> str:
        _, task_id, question, answer, *_ = self.proposal
        if ruling:  # An edit is an answer like any other, though one that the person means to keep.
            [edited] = draft(question, ruling, standing=True, wording=question)
            if edited.limit and not edited.is_ruling:
                raise RulingError(edited.limit.why)
            answer = edited.answer
        return self.board.log.add(question, answer, author, source_task=task_id, client=self.proposal.client)

    def decline(self) -> None:
        with _declined(self.board).edit() as stored:
            stored["ids"] = [*declined_ids(self.board), self.proposal.id]


def _declined(board: Board) -> Document:
    return Document(board.folder / "declined.json", _DECLINED_FORMAT)


def declined_ids(board: Board) -> list[str]:
    ids = _declined(board).read().get("ids", [])
    if not isinstance(ids, list) or not all(isinstance(id, str) for id in ids):
        raise StoreError(_declined(board).path, "damaged: not a list of proposals")
    return ids


def offers(hermes: Hermes, only: str | None, *, with_declined: bool = False) -> tuple[list[Offer], list[str]]:
    views, problems = read_boards(hermes, only)
    found = []
    for view in views:
        declined = [] if with_declined else declined_ids(view.board)
        proposed = proposals(view.history, view.board.log.read(), declined, view.client_of)
        found += [Offer(view.board, proposal) for proposal in proposed]
    return found, problems


def past_answers(view: BoardView) -> PastAnswers:
    """None, if a file that they depend on is damaged: `harvest` and `doctor` name it."""
    try:
        return PastAnswers(
            proposals(view.history, view.board.log.read(), declined_ids(view.board), view.client_of)
        )
    except (RulingError, StoreError):
        return PastAnswers([])


def accept(found: Sequence[Offer], ids: Sequence[str], author: Author) -> list[str]:
    by_id = {offer.proposal.id: offer for offer in found}
    if unknown := [id for id in ids if id not in by_id]:
        raise RulingError(f"no proposal {unknown[0]}; it may have been saved already")
    return [f"Added {by_id[id].accept(author)} on board {by_id[id].board.name}" for id in dict.fromkeys(ids)]


def confirm_each(
    found: Sequence[Offer], author: Author, ask: Callable[[str], str | None], say: Callable[[str], None]
) -> None:
    """`ask` returns None once there is nobody left to ask."""
    for offer in found:
        say(offer.text())
        choice = ask("Save as a ruling? [y]es, [e]dit, [n]ever, [q]uit, or Enter to skip: ")
        if choice is None or choice.lower() in ("q", "quit"):
            return
        edited = ask("Ruling: ") if choice.lower() in ("e", "edit") else None
        if edited or choice.lower() in ("y", "yes"):
            try:
                say(f"Added {offer.accept(author, edited)}")
            except RulingError as error:
                say(f"Not saved: {error}")
        elif choice.lower() in ("n", "no", "never"):
            offer.decline()
