"""Open questions across boards."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any, NamedTuple

from ...kanban import DatabaseError, History, read_history
from ...rulings import Board, Ruling, RulingError
from ...rulings.inbox import OpenQuestion, grouped, is_question, open_questions
from ...rulings.messages import ruling_line
from ...rulings.records import Rulings
from ...storage import ChainState, StoreError, timestamp
from ...text import one_line
from ..clients.binding import card_client
from ..hermes import Hermes
from .boards import board_databases, open_board


class BoardView(NamedTuple):
    board: Board
    history: History
    questions: list[OpenQuestion]
    client_of: Callable[[str], str | None]
    """By the card's id."""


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
        questions = [replace(each, client=client_of(each.card.id)) for each in questions]
        views.append(BoardView(board, history, questions, client_of))
    return views, problems


def _client_of(hermes: Hermes, history: History, task_id: str) -> str | None:
    card = history.cards.get(task_id)
    return card_client(hermes, workspace=card.workspace_path, tenant=card.tenant) if card else None


class Inbox(NamedTuple):
    groups: list[dict[str, Any]]
    """One for each question, with every card that waits on it. Oldest first."""
    other_blocks: int
    problems: list[str]

    def text(self) -> str:
        parts = [_group_text(group) for group in self.groups] or ["No open questions."]
        if self.other_blocks:
            parts.append(f"Blocked for a review or another cause, and not listed: {self.other_blocks}.")
        return "\n\n".join(parts)


def read_inbox(hermes: Hermes, only: str | None) -> Inbox:
    views, problems = read_boards(hermes, only)
    groups = []
    for view in views:
        try:
            rulings = view.board.log.read()
        except (RulingError, StoreError) as error:  # The questions matter more than the suggestions.
            problems.append(str(error))
            rulings = Rulings(ChainState())
        groups += [
            describe_group(view.board.name, questions, rulings) for questions in grouped(view.questions)
        ]
    others = sum(not is_question(block) for view in views for block in view.history.waiting())
    return Inbox(sorted(groups, key=lambda group: group["asked_at"]), others, problems)


def describe_group(board: str, questions: list[OpenQuestion], rulings: Rulings) -> dict[str, Any]:
    def age(question: OpenQuestion) -> dict[str, Any]:
        asked_at = timestamp(datetime.fromtimestamp(question.asked_at, UTC))
        return {"asked_at": asked_at, "age_seconds": max(int(time.time() - question.asked_at), 0)}

    cards = [
        {
            "task_id": each.card.id,
            "title": each.card.title,
            "status": each.card.status,
            "question": each.text,
            "times_asked": each.times_asked,
            "vetoed_by": each.vetoed_by,
            "passed_over": each.passed_over,
            **age(each),
        }
        for each in questions
    ]
    text, client = questions[0].text, questions[0].client
    related = [*rulings.within(client).matcher.match(text).related]
    related += [] if client else rulings.related_of_clients(text)
    return {
        "board": board,
        "client": client,
        "question": text,
        **age(questions[0]),
        "cards": cards,
        "related": [{**ruling.shown(), "client": ruling.client} for ruling in related],
    }


def _group_text(group: dict[str, Any]) -> str:
    where = ", client ".join(filter(None, (group["board"], group["client"])))
    lines = [f"[{where}] {one_line(group['question'], 1000)}"]
    for card in group["cards"]:
        facts = [card["status"], _span(card["age_seconds"])]
        facts += [f"asked {card['times_asked']} times"] * (card["times_asked"] > 1)
        facts += [f"vetoed under {card['vetoed_by']} and never finished"] * bool(card["vetoed_by"])
        facts += ["Hermes released it from triage without an answer"] * card["passed_over"]
        lines.append(f"  {card['task_id']} ({', '.join(facts)}): {one_line(card['title'], 80)}")
    lines += [f"  related {ruling_line(Ruling(**ruling), 120)}" for ruling in group["related"]]
    return "\n".join(lines)


def _span(seconds: int) -> str:
    unit, size = next(((u, s) for u, s in (("d", 86400), ("h", 3600), ("min", 60)) if seconds >= s), ("s", 1))
    return f"{seconds // size} {unit}"
