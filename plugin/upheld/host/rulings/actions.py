"""What `hermes precedent` and the slash commands both do, so that they say and refuse the same things."""

import getpass
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from ...rulings import Author, Block, Board, Decision, Matcher, Ruling, RulingError, decide
from ...rulings.board import stored_names
from ...rulings.expiry import parse_expiry
from ...rulings.matching.reach import holds_secret
from ...rulings.matching.stems import fold
from ...rulings.messages import ruling_line
from ...rulings.records import as_ruling
from ...storage.owners import ALL
from ...text import counted, one_line
from ..clients.binding import client_id
from ..hermes import Hermes, is_unattended, sender


def person(surface: str) -> Author:
    """The author of a change. Only a person may make one."""
    if is_unattended():
        raise RulingError("a worker cannot change rulings; ask the person through the board")
    if surface == "slash" and (name := sender()):
        return Author(name, surface)
    try:
        return Author(getpass.getuser(), surface)
    except (OSError, KeyError):  # A container's user may have no name.
        return Author("unknown", surface)


def ruling_id(typed: str) -> str:
    return typed.strip().upper()


def active_ruling(board: Board, typed: str) -> Ruling:
    record = board.log.read().record(ruling_id(typed))
    if record["retired"]:
        raise RulingError(f"{record['id']} is retired")
    return as_ruling(record)


def add(
    board: Board,
    question: str,
    ruling: str,
    author: Author,
    source_task: str | None = None,
    expires: str | None = None,
    keys: str = "",
    also: Sequence[str] = (),
    client: str | None = None,
) -> str:
    if holds_secret(question, ruling):
        raise RulingError(
            "the answer holds a password or a key, and a ruling goes into every worker's prompt"
        )
    expires_at = None if expires is None else parse_expiry(expires, datetime.now(UTC))
    details = {"keys": [key for key in map(str.strip, keys.split(",")) if key], "also": also}
    return board.log.add(
        question, ruling, author, source_task=source_task, expires_at=expires_at, client=client, **details
    )


def same_question(board: Board, question: str, client: str | None = None) -> list[Ruling]:
    return board.log.read().of(client).twins(question)


def named_client(hermes: Hermes, typed: str | None) -> str | None:
    try:
        return None if typed is None else client_id(hermes, typed)
    except ValueError as error:
        raise RulingError(str(error)) from None


def settle_twins(
    board: Board, id: str, twins: Sequence[Ruling], author: Author, *, replace: bool
) -> list[str]:
    """Retire the other rulings on `id`'s question, or warn of them. Returns a line about each."""
    lines = []
    for twin in twins:
        if twin.id == id:
            continue
        shared = [each for each in (id, twin.id) if board.log.read().record(each)["board"] == ALL]
        if len(shared) == 1 and not (replace and id in shared):
            [local] = {id, twin.id} - {*shared}
            lines.append(f"On board {board.name}, {local} outranks {shared[0]}, which holds on the others.")
        elif replace:
            lines.append(retire(board, twin.id, f"replaced by {id}", id, author))
        else:
            command = (
                "/ruling retire {} replaced"
                if author.surface == "slash"
                else "hermes precedent retire {} --reason replaced"
            )
            lines.append(
                f"A ruling on this question already exists. {ruling_line(twin, 200)}\n"
                "While two answers differ, neither vetoes. To replace the old one:\n"
                f"  {command.format(twin.id)} --replaced-by {id} --board {board.name}"
            )
    return lines


def search_text(add: dict[str, Any]) -> str:
    return fold(
        " ".join(
            [add["id"], add["question"], add["ruling"], add.get("client", ""), *add["keys"], *add["also"]]
        )
    )


def search(board: Board, words: str, *, with_retired: bool) -> list[dict[str, Any]]:
    """Rulings that hold every word as typed, or else those that the matcher ranks best."""
    by_id = {record["id"]: record for record in records(board, with_retired=with_retired)}
    wanted = fold(words).split()
    if not wanted:
        raise RulingError("give a word to search for")

    def holds_words(record: dict[str, Any]) -> bool:
        text = search_text(record)
        return all(word in text for word in wanted)

    related = Matcher([as_ruling(record) for record in reversed(by_id.values())]).match(words).candidates
    literal = [id for id, record in by_id.items() if holds_words(record)]
    return [by_id[id] for id in literal or [each.ruling.id for each in related[:3]]]


def records(board: Board, *, with_retired: bool) -> list[dict[str, Any]]:
    rulings = board.log.read()
    return [
        rulings.record(id) for id in reversed(rulings.added) if with_retired or id not in rulings.retirements
    ]


def record_line(record: dict[str, Any]) -> str:
    states = {
        "all boards": record["board"] == ALL,
        "retired": record["retired"],
        "advice only": record.get("advice_only") and not record["retired"],
    }
    return ruling_line(
        as_ruling(record), label="".join(f" [{name}]" for name, holds in states.items() if holds)
    )


def retire(board: Board, id: str, reason: str, replaced_by: str | None, author: Author) -> str:
    replaced_by = replaced_by and ruling_id(replaced_by)
    board.log.retire(id, reason, author, replaced_by=replaced_by)
    inherited = _hand_on(board, id, replaced_by, author) if replaced_by else []
    vetoed = vetoed_cards(board, id)
    named = [f"It vetoed {counted(len(vetoed), 'card')}: {', '.join(vetoed)}"] if vetoed else []
    return "\n".join([_retired_line(board, id), *named, *inherited])


def vetoed_cards(board: Board, id: str) -> list[str]:
    """Whether or not they cited the ruling. One for all boards may have vetoed on any of them."""
    boards = [board]
    if board.log.read().record(id)["board"] == ALL:
        names = [each for each in stored_names(board.store) if each[1] == board.profile]
        boards = [Board(board.store, *each) for each in names]
    cards: list[str] = []
    for each in boards:
        # Imported vetoes are only in the observations, which may in turn have lost a line.
        stopped = [stop for trail in each.trail.everywhere()[0] for stop in trail.stopped]
        cards += each.observations.vetoed(id)
        cards += [stop.veto.task_id for stop in stopped if (stop.kind, stop.veto.ruling_id) == ("veto", id)]
    return list(dict.fromkeys(cards))


def _hand_on(board: Board, old_id: str, new_id: str, author: Author) -> list[str]:
    """Give a replacement what the person had said about the old ruling. Returns a line about each thing."""
    old, new = map(board.log.read().record, (old_id, new_id))
    lines = []
    # The wordings were learned for the question, so they outlive a change of answer, but not of question.
    if old["also"] and _words(old["question"]) == _words(new["question"]):
        for wording in old["also"]:
            board.log.add_wording(new_id, wording, author)
        lines.append(f"{new_id} keeps the {counted(len(old['also']), 'wording')} that {old_id} had learned.")
    elif left := [wording for wording in old["also"] if wording not in (new["question"], *new["also"])]:
        lines.append(f"{new_id} has another question, so it does not keep what {old_id} had learned:")
        lines += [f"  {one_line(wording, 200)}" for wording in left]
    if never := [each for each in old.get("never", ()) if each not in new["also"]]:
        for reason in never:
            board.log.add_never(new_id, reason, author)
        lines.append(f"{new_id} will not stop the {counted(len(never), 'wording')} that you overturned.")
    if old.get("advice_only"):
        board.log.set_advice_only(new_id, True, author)
        lines.append(f"{new_id} is advice only, as {old_id} was.")
    return lines


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _retired_line(board: Board, id: str) -> str:
    cards = board.observations.relied_on(id)
    if not cards:
        return f"{id} retired. No completed job relied on it."
    return (
        f"{id} retired. {len(cards)} completed job{'s' * (len(cards) > 1)} relied on it: {', '.join(cards)}"
    )


def try_question(board: Board, question: str, client: str | None = None) -> Decision:
    if not question.strip():
        raise RulingError("the question is blank")
    return decide(Block(question), board.log.read().within(client).matcher)


def explain(decision: Decision) -> str:
    match = decision.match
    lines = [f"{decision.outcome} {match.ruling.id}" if match.ruling else decision.outcome]
    if decision.sent_back and decision.stopped_by:
        lines[0] += f": without a judge, sent back once under {decision.stopped_by.id}"
    lines += [f"  {one_line(reason)}" for reason in decision.reasons]
    if match.candidates:
        lines.append("candidates:")
    for candidate in match.candidates:
        lines.append(f"  {candidate.similarity:.2f} {ruling_line(candidate.ruling, 200)}")
        lines += [f"       - {one_line(objection)}" for objection in candidate.objections]
    return "\n".join(lines)
