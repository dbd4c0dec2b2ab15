"""What `hermes precedent` and the slash commands both do, so that they say and refuse the same things."""

import getpass
from typing import Any

from ..rulings import Author, Block, Board, Decision, Ruling, RulingError, decide
from ..rulings.messages import ruling_line
from ..text import one_line
from .hermes import is_unattended


def person(surface: str) -> Author:
    """The author of a change. Only a person may make one."""
    if is_unattended():
        raise RulingError("a worker cannot change rulings; ask the person through the board")
    try:
        return Author(getpass.getuser(), surface)
    except (OSError, KeyError):  # A container's user may have no name.
        return Author("unknown", surface)


def ruling_id(typed: str) -> str:
    return typed.strip().upper()


def split_keys(typed: str) -> list[str]:
    return [key.strip() for key in typed.split(",") if key.strip()]


def records(board: Board, *, with_retired: bool) -> list[dict[str, Any]]:
    rulings = board.log.read()
    return [
        rulings.record(id) for id in reversed(rulings.added) if with_retired or id not in rulings.retirements
    ]


def record_line(record: dict[str, Any]) -> str:
    ruling = Ruling(record["id"], record["question"], record["ruling"])
    return ruling_line(ruling, label=" [retired]" if record["retired"] else "")


def retire(board: Board, id: str, reason: str, replaced_by: str | None, surface: str) -> str:
    board.log.retire(id, reason, person(surface), replaced_by=replaced_by and ruling_id(replaced_by))
    cards = board.observations.relied_on(id)
    if not cards:
        return f"{id} retired. No completed job relied on it."
    return (
        f"{id} retired. {len(cards)} completed job{'s' * (len(cards) > 1)} relied on it: {', '.join(cards)}"
    )


def try_question(board: Board, question: str) -> Decision:
    if not question.strip():
        raise RulingError("the question is blank")
    return decide(Block(question), board.log.read().matcher)


def explain(decision: Decision) -> str:
    match = decision.match
    lines = [f"{decision.outcome} {match.ruling.id}" if match.ruling else decision.outcome]
    lines += [f"  {one_line(reason)}" for reason in decision.reasons]
    if match.candidates:
        lines.append("candidates:")
    for candidate in match.candidates:
        lines.append(f"  {candidate.similarity:.2f} {ruling_line(candidate.ruling, 200)}")
        lines += [f"       - {one_line(objection)}" for objection in candidate.objections]
    return "\n".join(lines)
