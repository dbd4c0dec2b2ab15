"""The open questions of every board, and answering one."""

import hashlib
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...kanban import DatabaseError, read_only
from ...rulings import RulingError
from ...rulings.inbox import OpenQuestion, grouped, is_question
from ...rulings.records import Rulings
from ...storage import ChainState, StoreError
from ..rulings import answer as answering
from ..rulings.boards import board_databases, open_board
from ..rulings.inbox import describe_group, read_boards
from .boards import Reading, opened
from .errors import Changed, NotFound
from .memory import stamp
from .paging import Json, Page, cut
from .viewer import Viewer

_MAX_QUESTION = 8000
_MAX_TITLE = 300
_MAX_CARDS = 20
_MAX_PROBLEMS = 20
_KEPT_ENTRIES = 1000


class Group(NamedTuple):
    """One question, as each card that waits on it asked it."""

    board: str
    questions: tuple[OpenQuestion, ...]


class Waiting(NamedTuple):
    groups: list[Group]
    other_blocks: int
    problems: list[str]


def waiting(viewer: Viewer) -> Waiting:
    """Oldest first."""
    boards = [_waiting_on(viewer, *each) for each in board_databases(viewer.hermes).items()]
    groups = [group for board in boards for group in board.groups]
    return Waiting(
        sorted(groups, key=lambda group: group.questions[0].asked_at),
        sum(board.other_blocks for board in boards),
        [problem for board in boards for problem in board.problems],
    )


def listing(viewer: Viewer, page: Page) -> Json:
    found = waiting(viewer)
    shown = page.of(found.groups, partial(_entry, viewer, found.problems))
    problems = list(dict.fromkeys(found.problems))[:_MAX_PROBLEMS]
    return {**shown, "other_blocks": found.other_blocks, "problems": problems}


def answer(viewer: Viewer, board: str, rev: str, fields: Json) -> Json:
    """`fields` are a `Request`'s. Refused unless the card still waits on the question that has this `rev`."""
    request = answering.Request(**fields, board=board)
    author, databases = viewer.author(), board_databases(viewer.hermes)
    if board not in databases:
        raise NotFound(f"there is no board named {board!r}")
    views, problems = read_boards(viewer.hermes, board)
    if not views:
        raise RulingError("; ".join(problems))
    if rev not in (_rev(each) for each in views[0].questions if each.card.id == request.task_id):
        raise Changed(f"{request.task_id} is no longer waiting on this question, so nothing was changed")
    answered = answering.answer(viewer.hermes, request, author)
    return {name: getattr(answered, name) for name in ("board", "ruling", "client", "released", "notes")}


def _rev(question: OpenQuestion) -> str:
    return hashlib.sha256(question.text.encode(errors="replace")).hexdigest()[:16]


def _waiting_on(viewer: Viewer, name: str, database: Path) -> Waiting:
    def read() -> Waiting:
        views, problems = read_boards(viewer.hermes, name)
        groups = [Group(name, tuple(each)) for view in views for each in grouped(view.questions)]
        others = sum(not is_question(block) for view in views for block in view.history.waiting())
        return Waiting(groups, others, problems)

    vetoes = open_board(viewer.hermes, name).folder / "cards"
    key = "waiting", database, viewer.hermes.profile()
    return viewer.memory.recent(key, (_held_cards(database), stamp(vetoes)), read)


def _held_cards(database: Path) -> object:
    """Changes with any blocked card. The file's own stamp would change with every worker's heartbeat."""
    query = """
        SELECT id, status, (SELECT max(id) FROM task_events WHERE task_id = tasks.id)
        FROM tasks WHERE status IN ('blocked', 'triage')
    """
    try:
        with read_only(database) as connection:
            return connection.execute(query).fetchall()
    except DatabaseError:
        return object()  # Equal to no earlier stamp, so the full reading reports the cause.


def _entry(viewer: Viewer, problems: list[str], group: Group) -> Json:
    with opened(viewer, group.board) as kept:
        try:
            reading = kept.read()
        except (RulingError, StoreError) as error:  # The questions matter more than the suggestions.
            problems.append(str(error))
            reading = Reading(Rulings(ChainState()))
        if len(reading.questions) > _KEPT_ENTRIES:
            reading.questions.clear()
        if group not in reading.questions:
            reading.questions[group] = _describe(group, reading.rulings)
        return reading.questions[group]


def _describe(group: Group, rulings: Rulings) -> Json:
    entry = describe_group(group.board, list(group.questions[:_MAX_CARDS]), rulings)
    fields = ("task_id", "status", "asked_at", "times_asked", "vetoed_by")
    cards = [
        {
            **{name: card[name] for name in fields},
            "title": cut(card["title"], _MAX_TITLE),
            "wording": None if card["question"] == entry["question"] else cut(card["question"], _MAX_TITLE),
        }
        for card in entry["cards"]
    ]
    return {
        **{name: entry[name] for name in ("board", "client", "asked_at", "related")},
        "question": cut(entry["question"], _MAX_QUESTION),
        "rev": _rev(group.questions[0]),
        "cards": cards,
        "card_count": len({each.card.id for each in group.questions}),
        "twins": [ruling.id for ruling in rulings.of(entry["client"]).twins(entry["question"])],
    }
