"""The open questions and approvals of every board, and answering a question."""

import hashlib
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...kanban import DatabaseError, read_only
from ...rulings import RulingError
from ...rulings.drafting import Draft
from ...rulings.expiry import parse_expiry
from ...rulings.harvest import PastAnswers
from ...rulings.inbox import OpenQuestion, grouped, is_question
from ...rulings.log import checked_text
from ...rulings.matching.reach import NO_SUBJECT
from ...rulings.records import Rulings
from ...storage import ChainState, StoreError
from ...storage.owners import ALL
from .. import approvals
from ..rulings import answer as answering
from ..rulings.boards import board_databases, open_board
from ..rulings.harvest import past_answers
from ..rulings.inbox import describe_group, earlier_answer, read_boards
from .boards import Reading, database_of, opened
from .errors import Changed
from .memory import stamp
from .paging import Json, Page, cut
from .viewer import Viewer

_MAX_QUESTION = 8000
_MAX_ASK = 1000
_MAX_OPTIONS = 26
_MAX_TITLE = 300
_MAX_CARDS = 200
_MAX_APPROVALS = 25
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
    approvals: list[Json]
    past: dict[str, PastAnswers]
    """By board."""


def waiting(viewer: Viewer) -> Waiting:
    """Oldest first."""
    boards = [_waiting_on(viewer, *each) for each in board_databases(viewer.hermes).items()]
    groups = [group for board in boards for group in board.groups]
    return Waiting(
        sorted(groups, key=lambda group: group.questions[0].asked_at),
        sum(board.other_blocks for board in boards),
        [problem for board in boards for problem in board.problems],
        sorted((row for board in boards for row in board.approvals), key=lambda row: row["asked_at"]),
        {name: past for board in boards for name, past in board.past.items()},
    )


def listing(viewer: Viewer, page: Page) -> Json:
    found = waiting(viewer)
    shown = page.of(found.groups, partial(_entry, viewer, found))
    problems = list(dict.fromkeys(found.problems))[:_MAX_PROBLEMS]
    return {
        **shown,
        "approvals": [] if shown["offset"] else found.approvals[:_MAX_APPROVALS],
        "approval_count": len(found.approvals),
        "proposals": sum(len(past.proposals) for past in found.past.values()),
        "other_blocks": found.other_blocks,
        "problems": problems,
    }


def preview(viewer: Viewer, board: str, rev: str, fields: Json) -> Json:
    """What `answer` would save, and the rulings that it could replace. Changes nothing."""
    request = answering.Request(**fields, board=board)
    groups = _waiting_on(viewer, board, database_of(viewer, board)).groups
    asked = _still_asked([each for group in groups for each in group.questions], request.task_id, rev)
    checked_text("the answer", request.text or "")
    drafts = answering.drafts_for(request, "\n\n".join(each.text for each in asked))
    client = None if request.general else asked[0].client
    with opened(viewer, board) as kept:
        rulings = kept.read().rulings
        twins = [
            id
            for each in drafts
            if each.is_ruling
            for id in _rivals(rulings, client, each, request.all_boards)
        ]
    return {
        "drafts": list(map(_drafted, drafts)),
        "client": client,
        "all_boards": request.all_boards,
        "expires_at": request.expires and parse_expiry(request.expires, datetime.now(UTC)),
        "twins": list(dict.fromkeys(twins)),
    }


def answer(viewer: Viewer, board: str, rev: str, fields: Json) -> Json:
    """`fields` are a `Request`'s. Refused unless the card still waits on the question that has this `rev`."""
    request = answering.Request(**fields, board=board)
    author = viewer.author()
    database_of(viewer, board)
    views, problems = read_boards(viewer.hermes, board)
    if not views:
        raise RulingError("; ".join(problems))
    _still_asked(views[0].questions, request.task_id, rev)
    answered = answering.answer(viewer.hermes, request, author)
    names = ("board", "ruling", "saved", "reach", "client", "released", "notes")
    return {name: getattr(answered, name) for name in names}


def _still_asked(questions: list[OpenQuestion], task_id: str, rev: str) -> list[OpenQuestion]:
    """The card's questions, one of which must be the one that was shown."""
    asked = [each for each in questions if each.card.id == task_id]
    if rev not in map(_rev, asked):
        raise Changed(f"{task_id} is no longer waiting on this question, so nothing was changed")
    return asked


def _drafted(draft: Draft) -> Json:
    return {
        "question": draft.question,
        "answer": draft.answer,
        "saved": draft.is_ruling,
        "limit": draft.limit and draft.limit.why,
        "could_stand": draft.could_stand,
        "needs_wording": draft.limit is NO_SUBJECT,
    }


def _rivals(rulings: Rulings, client: str | None, draft: Draft, all_boards: bool) -> list[str]:
    """The rulings of the same reach as the draft that give another answer to its question."""
    others = [each.id for each in rulings.of(client).twins(draft.question) if each.ruling != draft.answer]
    return [id for id in others if (rulings.added[id]["board"] == ALL) == all_boards]


def _rev(question: OpenQuestion) -> str:
    return hashlib.sha256(question.text.encode(errors="replace")).hexdigest()[:16]


def _waiting_on(viewer: Viewer, name: str, database: Path) -> Waiting:
    def read() -> Waiting:
        views, problems = read_boards(viewer.hermes, name)
        groups = [Group(name, tuple(each)) for view in views for each in grouped(view.questions)]
        calls = {
            row["task_id"]: row
            for view in views
            for row in approvals.waiting_on(viewer.hermes, view, problems)
        }
        blocks = [block for view in views for block in view.history.waiting()]
        others = sum(not is_question(block) and block.task_id not in calls for block in blocks)
        return Waiting(
            groups,
            others,
            problems,
            list(calls.values()),
            {view.board.name: past_answers(view) for view in views},
        )

    vetoes = open_board(viewer.hermes, name).folder / "cards"
    held_calls = viewer.hermes.store().glob(f"corrections/*/approvals/{name}")
    key = "waiting", database, viewer.hermes.profile()
    return viewer.memory.recent(key, (_held_cards(database), stamp(vetoes, *held_calls)), read)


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


def _entry(viewer: Viewer, found: Waiting, group: Group) -> Json:
    with opened(viewer, group.board) as kept:
        try:
            reading = kept.read()
        except (RulingError, StoreError) as error:  # The questions matter more than the suggestions.
            found.problems.append(str(error))
            reading = Reading(Rulings(ChainState()))
        if len(reading.questions) > _KEPT_ENTRIES:
            reading.questions.clear()
        if group not in reading.questions:
            reading.questions[group] = _describe(group, reading.rulings)
        earlier = earlier_answer(found.past[group.board], group.questions[0])
        return {**reading.questions[group], "earlier_answer": earlier}


def _describe(group: Group, rulings: Rulings) -> Json:
    shown = list(group.questions[:_MAX_CARDS])
    entry = describe_group(group.board, shown, rulings)
    fields = ("task_id", "status", "asked_at", "times_asked", "vetoed_by", "passed_over", "happened")
    cards = [
        {
            **{name: card[name] for name in fields},
            "rev": _rev(question),
            "title": cut(card["title"], _MAX_TITLE),
            "wording": None
            if card["question"] == entry["question"]
            else cut(card["question"], _MAX_QUESTION),
        }
        for card, question in zip(entry["cards"], shown, strict=True)
    ]
    return {
        **{name: entry[name] for name in ("board", "client", "asked_at", "related")},
        "question": cut(entry["question"], _MAX_QUESTION),
        "ask": cut(entry["ask"], _MAX_ASK),
        "options": [cut(option, _MAX_ASK) for option in entry["options"][:_MAX_OPTIONS]],
        "rev": _rev(group.questions[0]),
        "cards": cards,
        "card_count": len({each.card.id for each in group.questions}),
        "twins": [ruling.id for ruling in rulings.of(entry["client"]).twins(entry["question"])],
    }
