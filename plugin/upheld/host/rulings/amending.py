"""Putting a saved ruling right. Each function returns what to tell the person, on any surface."""

from collections.abc import Sequence
from typing import NamedTuple

from ...rulings import Author, Board, RulingError, erasing
from ...storage.owners import ALL
from ...text import counted, one_line
from . import actions


class Wording(NamedTuple):
    number: int
    text: str
    never: bool
    """The ruling must never stop it. Otherwise it was learned as another way to ask the ruling's question."""


def set_advice_only(board: Board, id: str, advice_only: bool, author: Author) -> str:
    board.log.set_advice_only(id, advice_only, author)
    if advice_only:
        return f"{id} is advice only: workers see it, and it stops no question."
    return f"{id} can stop a repeated question."


def share(board: Board, id: str, author: Author) -> tuple[str, str]:
    """Move a ruling to the log for all boards. Returns its id there, and what to tell the person."""
    ruling, record = actions.active_ruling(board, id), board.log.read().record(id)
    if not board.log.shared or record["board"] == ALL:
        raise RulingError(f"{id} already holds on all boards")
    twins = board.log.shared.read().of(ruling.client).twins(ruling.question)
    if rival := next((twin for twin in twins if twin.ruling != ruling.ruling), None):
        raise RulingError(f"{rival.id} already answers this question on all boards; retire it first")
    details = {
        name: record[name] for name in ("keys", "source_task", "expires_at", "client") if name in record
    }
    new = twins[0].id if twins else board.log.shared.add(ruling.question, ruling.ruling, author, **details)
    actions.retire(board, id, f"holds on all boards as {new}", new, author)
    where = f"for client {ruling.client} on every board" if ruling.client else "on all boards"
    return new, f"{id} is now {new}, and holds {where}."


def wordings(board: Board, id: str) -> list[Wording]:
    record = board.log.read().record(id)
    found = [(text, name == "never") for name in ("also", "never") for text in record.get(name, ())]
    return [Wording(number, text, never) for number, (text, never) in enumerate(found, 1)]


def wordings_text(board: Board, id: str) -> str:
    lines = [
        f"  {each.number}. {'never stops' if each.never else 'also asked as'}: {one_line(each.text, 500)}"
        for each in wordings(board, id)
    ]
    return "\n".join([actions.record_line(board.log.read().record(id)), *(lines or ["  No other wordings."])])


def never(board: Board, id: str, reason: str, author: Author) -> str:
    board.log.add_never(id, reason, author)
    return f"{id} will never stop: {one_line(reason, 200)}"


def forget(board: Board, id: str, wording: str, author: Author) -> str:
    """`wording` is its text, or its number in `wordings`."""
    numbered = {str(each.number): each.text for each in wordings(board, id)}
    text = wording.strip() if wording.strip() in numbered.values() else numbered.get(wording.strip(), wording)
    board.log.forget_wording(id, text, author)
    return f"{id} has forgotten: {one_line(text, 200)}"


def restore(board: Board, ids: Sequence[str], author: Author) -> str:
    records = [board.log.read().record(id) for id in dict.fromkeys(ids)]
    for record in records:  # All of them first, so that one mistyped id changes nothing.
        if record.get("erased") or not record["retired"]:
            state = "was erased, so there is nothing to bring back" if record["retired"] else "is not retired"
            raise RulingError(f"{record['id']} {state}")
    lines = []
    for record in records:
        id = record["id"]
        board.log.restore(id, author)
        lapsed = "expires_at" in record and "expires_at" not in board.log.read().record(id)
        lines.append(f"{id} holds again{', and no longer expires' if lapsed else ''}.")
        twins = actions.same_question(board, record["question"], record.get("client"))
        lines += actions.settle_twins(board, id, twins, author, replace=False)
    return "\n".join(lines)


def erase_warning(board: Board, id: str) -> str:
    return f"This cannot be undone. It erases {actions.record_line(board.log.read().record(id))}"


def erase(board: Board, id: str, author: Author) -> str:
    erased = erasing.erase(board, id, author)
    lines = [f"{id} is retired, and its text is gone from {counted(len(erased.rewritten), 'file')}."]
    lines += [f"The same answer is also in {place}, which was left as it is." for place in erased.left]
    lines.append(
        "Hermes's own card comments, logs and sessions may still hold it, as may your exports and backups."
        " If it was a secret, change it."
    )
    return "\n".join(lines)
