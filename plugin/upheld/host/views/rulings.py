"""A board's rulings: listing them, and adding, replacing and retiring one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from ...rulings.expiry import parse_expiry
from ...rulings.log import MAX_WORDINGS, checked_text
from ...rulings.observations import Usage
from ...rulings.overview import vetoed_at
from ...rulings.records import Rulings
from ...storage import locked
from ..rulings import actions
from .boards import opened
from .errors import Changed, NotFound
from .paging import Json, Page
from .viewer import Viewer

Status = Literal["active", "retired", "all"]


@dataclass(frozen=True)
class Draft:
    question: str
    ruling: str
    keys: str = ""
    """Separated by commas."""
    expires: str | None = None
    client: str | None = None
    replaces: Sequence[str] = ()
    """The active rulings to retire in its favour."""


def listing(viewer: Viewer, board: str, words: str, status: Status, page: Page) -> Json:
    """Newest first."""
    with opened(viewer, board) as kept:
        reading, usage, capped = kept.read(), kept.usage(), kept.capped()
        rulings = reading.rulings
        ids, only_related = reading.search(words) if words.strip() else (reading.newest_first, False)
        if status != "all":
            ids = [id for id in ids if (id in rulings.retirements) == (status == "retired")]
        return {
            "board": board,
            "active": len(rulings.active),
            "retired": len(rulings.added) - len(rulings.active),
            "only_related": only_related,
            "counting": not usage.complete,
            **page.of(ids, lambda id: _row(rulings, id, usage, capped)),
        }


def history(viewer: Viewer, board: str, id: str, page: Page) -> Json:
    """One ruling's wordings, its latest vetoes, and a page of the cards that relied on it; newest first."""
    with opened(viewer, board) as kept:
        record, usage = _record(kept.read().rulings, id), kept.usage()
        use = usage.of(id)
        return {
            "also": record["also"][-MAX_WORDINGS:],
            "jobs": page.of(list(reversed(use.jobs)), str),
            "vetoes": [{"at": at, "task_id": task_id} for at, task_id in reversed(use.vetoes)],
            "veto_count": use.veto_count,
            "counting": not usage.complete,
        }


def review(viewer: Viewer, board: str, draft: Draft) -> Json:
    """Check a draft, and name the other active rulings on its question. Changes nothing."""
    checked_text("the question", draft.question)
    checked_text("the ruling", draft.ruling)
    if draft.expires is not None:
        parse_expiry(draft.expires, datetime.now(UTC))
    client = actions.named_client(viewer.hermes, draft.client)
    with opened(viewer, board) as kept:
        found = actions.same_question(kept.board, draft.question, client)
    return {"twins": [ruling.shown() for ruling in found if ruling.id not in draft.replaces]}


def add(viewer: Viewer, board: str, draft: Draft) -> Json:
    author, client = viewer.author(), actions.named_client(viewer.hermes, draft.client)
    # The lock is the one that answering takes: two windows must not both replace a ruling.
    with opened(viewer, board) as kept, locked(kept.board.folder / "answer.lock"):
        old = [_active(kept.read().rulings, id) for id in dict.fromkeys(draft.replaces)]
        # The wordings were learned for the question, so they outlive a change of answer.
        same = (record for record in old if record["question"] == draft.question.strip())
        also = [wording for record in same for wording in record["also"]][-MAX_WORDINGS:]
        id = actions.add(
            kept.board, draft.question, draft.ruling, author, None, draft.expires, draft.keys, also, client
        )
        notes = [actions.retire(kept.board, record["id"], f"replaced by {id}", id, author) for record in old]
    return {"id": id, "message": "\n".join([f"Saved {id} on board {board}.", *notes])}


def retire(viewer: Viewer, board: str, id: str, reason: str, replaced_by: str | None) -> Json:
    author = viewer.author()
    with opened(viewer, board) as kept:
        _active(kept.read().rulings, id)
        return {"id": id, "message": actions.retire(kept.board, id, reason, replaced_by, author)}


def _record(rulings: Rulings, id: str) -> Json:
    if id not in rulings.added:
        raise NotFound(f"there is no ruling {id!r} on this board")
    return rulings.record(id)


def _active(rulings: Rulings, id: str) -> Json:
    record = _record(rulings, id)
    if record["retired"]:
        raise Changed(f"{id} has already been retired, so nothing was changed")
    return record


def _row(rulings: Rulings, id: str, usage: Usage, capped: set[str]) -> Json:
    add, retirement, use = rulings.added[id], rulings.retirements.get(id), usage.of(id)
    fields = (
        "id",
        "question",
        "ruling",
        "keys",
        "client",
        "author",
        "created_at",
        "expires_at",
        "source_task",
    )
    return {
        **{name: add.get(name) for name in fields},
        "retirement": retirement
        and {name: retirement.get(name) for name in ("reason", "replaced_by", "author", "created_at")},
        "cited_count": len(use.jobs),
        "veto_count": use.veto_count,
        "last_veto": vetoed_at(use),
        "cap_reached": id in capped,
    }
