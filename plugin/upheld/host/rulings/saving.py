"""Saving what an answer decides, and telling the person how far that reaches."""

from collections.abc import Sequence
from typing import NamedTuple

from ...masking import mask_secrets
from ...rulings import Author, Board, Ruling, RulingError
from ...rulings.drafting import Draft
from ...rulings.matching.reach import CONFIDENTIAL, NO_SUBJECT, limit_of
from ...rulings.matching.sentences import condensed
from ...rulings.records import as_ruling, number_of
from ...storage.owners import ALL, FIRST_SHARED
from ...text import one_line
from . import actions, amending


class Origin(NamedTuple):
    """Where a new ruling comes from, and what the person said about it."""

    task_id: str
    author: Author
    client: str | None
    expires: str | None
    replace: bool
    is_waiting: bool
    """False if the card already has this answer."""
    all_boards: bool = False


def save(board: Board, draft: Draft, origin: Origin) -> tuple[str, list[str]]:
    """The ruling's id, and a line about each other ruling on its question. Saving twice makes one ruling."""
    twins = actions.same_question(board, draft.question, origin.client)
    earlier = [
        record
        for record in actions.records(board, with_retired=True)
        if record.get("source_task") == origin.task_id and record["question"] == draft.question
    ]
    active = [as_ruling(record) for record in earlier if not record["retired"]]
    kept = next((each for each in (*active, *twins) if each.ruling == draft.answer), None)
    if kept and origin.all_boards and board.log.read().record(kept.id)["board"] != ALL:
        return amending.share(board, kept.id, origin.author)[0], []
    if not kept and earlier and not origin.is_waiting:  # Repeating a command must not undo a retirement.
        raise RulingError(f"{origin.task_id} already has this answer; `hermes precedent add` saves a ruling")
    if kept and origin.expires and "expires_at" not in board.log.read().record(kept.id):
        raise RulingError(f"{kept.id} already gives this answer and does not expire; retire it first")
    id = kept.id if kept else _add(board, draft, origin)
    return id, actions.settle_twins(board, id, twins, origin.author, replace=origin.replace)


def _add(board: Board, draft: Draft, origin: Origin) -> str:
    return actions.add(
        board.all_boards() if origin.all_boards else board,
        draft.question,
        draft.answer,
        origin.author,
        origin.task_id,
        origin.expires,
        client=origin.client,
    )


def learn_wording(board: Board, ruling_id: str, question: str, author: Author) -> None:
    board.log.add_wording(ruling_id, mask_secrets(condensed(question)), author)


def reach_line(board: str, draft: Draft, ruling_id: str | None, origin: Origin) -> str:
    """What was saved, how far it reaches, and how to change that."""
    command = "/ruling" if origin.author.surface == "slash" else "hermes precedent"
    on_page = origin.author.surface not in ("cli", "slash")
    if ruling_id:
        cards = f"client {origin.client}'s cards" if origin.client else "every card"
        where = "all boards" if number_of(ruling_id) >= FIRST_SHARED else f"board {board}"
        effect = f"holds for {cards} on {where}"
        if draft.limit:
            effect = f"is shown to {cards} on {where}. Questions still reach you: {draft.limit.why}"
        undo = f"{ruling_id} REASON" if command == "/ruling" else f"{ruling_id} --reason TEXT"
        how = "Retire it under Rulings" if on_page else f"To undo: {command} retire {undo} --board {board}"
        said = one_line(draft.answer, 120)
        stop = "" if said.endswith((".", "!", "?")) else "."
        return f'Saved {ruling_id}, "{said}"{stop} It {effect}. {how}'
    why = draft.limit.why if draft.limit else "you said so"
    line = f"No ruling was saved, because {why}: the answer holds for {origin.task_id} only."
    if draft.could_stand and not on_page:
        return f"{line} To make it hold for other cards, repeat the command with --standing."
    if draft.limit is NO_SUBJECT and command != "/ruling" and not on_page:
        return f"{line} To save it, repeat the command with --question and the question in full."
    if draft.limit is CONFIDENTIAL:
        return f"{line} It stays in that card's comments."
    return line if on_page else f"{line} `{command} add` saves a lasting decision."


def notes_on(ruling: Ruling) -> Sequence[str]:
    """For `add`, which saves what it is given: a warning if that will stop no question."""
    limit = limit_of(ruling)
    if not limit:
        return []
    if limit.for_judge:
        return [
            f'Only the judge can veto with {ruling.id}, because {limit.why}. "Always ..." makes it standing.'
        ]
    return [f"{ruling.id} will stop no question, because {limit.why}."]
