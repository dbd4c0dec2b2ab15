"""Each board as it stands now, and finding a card on one."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ...kanban import Card, DatabaseError, History, read_history
from ...rulings import Board, RulingError
from ...rulings.inbox import OpenQuestion, open_questions
from ...storage import StoreError
from ...text import one_line
from ..clients.binding import card_client
from ..hermes import Hermes
from .boards import board_databases, open_board

# Fewer characters would too often be the first word of an answer whose card was left out.
_SHORTEST_PREFIX = 3


class BoardView(NamedTuple):
    board: Board
    history: History
    questions: list[OpenQuestion]
    client_of: Callable[[str], str | None]
    """By the card's id."""
    database: Path


def read_boards(hermes: Hermes, only: str | None) -> tuple[list[BoardView], list[str]]:
    """Each board that can be read, and a line for everything that could not."""
    views, problems = [], []
    for name, database in board_databases(hermes, only).items():
        try:
            history = read_history(database)
        except DatabaseError as error:
            problems.append(str(error))
            continue
        board = open_board(hermes, name)
        cards, errors = board.vetoes.everywhere()
        problems += [*map(str, errors), *(f"{database}: {damage}" for damage in history.damage)]
        client_of = cache(partial(_client_of, hermes, history))
        questions = open_questions(history, [veto for card in cards for veto in card])
        questions = [
            replace(each, client=client_of(each.card.id), happened=_happened(board, each))
            for each in questions
        ]
        views.append(BoardView(board, history, questions, client_of, database))
    return views, problems


def _happened(board: Board, question: OpenQuestion) -> str | None:
    """A block's note still recommends its ruling after the person has overturned that."""
    if not question.happened:
        return None
    try:
        stopped = board.trail.of(question.card.id).stopped
    except StoreError:  # Reading the vetoes has named the file.
        return question.happened
    label = stopped[-1].label if stopped else None
    if label and label.verdict == "overturned":
        return f"{question.happened} You overturned {label.ruling_id} on this card."
    return question.happened


def _client_of(hermes: Hermes, history: History, task_id: str) -> str | None:
    card = history.cards.get(task_id)
    return card_client(hermes, workspace=card.workspace_path, tenant=card.tenant) if card else None


def find_card(hermes: Hermes, typed: str, board: str | None) -> tuple[BoardView, Card]:
    """The card with this id, or the only one whose id starts so, with or without the `t_`."""
    views, problems = read_boards(hermes, board)
    task_id = whole_id(typed, (id for view in views for id in view.history.cards))
    holding = [view for view in views if task_id in view.history.cards]
    if len(holding) > 1:
        raise RulingError(f"{task_id} is on {len(holding)} boards; choose one with --board")
    if not holding:
        unknown = f"no card {one_line(typed, 80)}; `hermes precedent inbox` lists them"
        raise RulingError("; ".join([unknown, *problems]))
    return holding[0], holding[0].history.cards[task_id]


def whole_id(typed: str, ids: Iterable[str]) -> str:
    """`typed` itself if it names no card. Raises RulingError if it could be several."""
    typed, known = typed.strip(), set(ids)
    start = typed.lower().removeprefix("t_")
    if typed in known or len(start) < _SHORTEST_PREFIX:
        return typed
    found = sorted(id for id in known if str(id).removeprefix("t_").startswith(start))
    if len(found) > 1:
        raise RulingError(f"{typed} could be {', '.join(found[:5])}; type more of the id")
    return found[0] if found else typed
