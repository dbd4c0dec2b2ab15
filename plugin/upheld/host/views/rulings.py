"""A board's rulings: listing them, and adding and changing one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from ...rulings import Author, Board, Ruling
from ...rulings.expiry import parse_expiry
from ...rulings.log import MAX_WORDINGS, checked_text
from ...rulings.observations import Usage
from ...rulings.overview import vetoed_at
from ...rulings.records import Rulings, as_ruling
from ...storage import locked
from ...storage.owners import ALL
from ..rulings import actions, amending, saving
from ..rulings.boards import open_board
from .boards import Reading, opened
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
    all_boards: bool = False


def listing(viewer: Viewer, board: str, words: str, status: Status, page: Page) -> Json:
    """Newest first, after the ruling whose id `words` is, whatever its status."""
    with opened(viewer, board) as kept:
        reading, usage, capped = kept.read(), kept.usage(), kept.capped()
        rulings = reading.rulings
        ids, only_related = reading.search(words) if words.strip() else (reading.newest_first, False)
        if status != "all":
            ids = [id for id in ids if (id in rulings.retirements) == (status == "retired")]
        if (named := actions.ruling_id(words)) in rulings.added:
            ids = [named, *(id for id in ids if id != named)]
        return {
            "board": board,
            "active": len(rulings.active),
            "retired": len(rulings.added) - len(rulings.active),
            "only_related": only_related,
            "counting": not usage.complete,
            **page.of(ids, lambda id: _row(reading, id, usage, capped)),
        }


def history(viewer: Viewer, board: str, id: str, page: Page) -> Json:
    """One ruling's wordings, its latest vetoes, and a page of the cards that relied on it; newest first."""
    with opened(viewer, board) as kept:
        record, usage = _record(kept.read().rulings, id), kept.usage()
        use = usage.of(id)
        return {
            "also": record["also"][-MAX_WORDINGS:],
            "wordings": [each._asdict() for each in amending.wordings(kept.board, id)],
            "jobs": page.of(list(reversed(use.jobs)), str),
            "vetoes": [{"at": at, "task_id": task_id} for at, task_id in reversed(use.vetoes)],
            "veto_count": use.veto_count,
            "counting": not usage.complete,
        }


def review(viewer: Viewer, board: str, draft: Draft) -> Json:
    """Check a draft, and name the other active rulings on its question. Changes nothing."""
    checked_text("the question", draft.question)
    checked_text("the ruling", draft.ruling)
    expires_at = None if draft.expires is None else parse_expiry(draft.expires, datetime.now(UTC))
    client = actions.named_client(viewer.hermes, draft.client)
    with opened(viewer, board) as kept:
        found = actions.same_question(kept.board, draft.question, client)
        added = kept.read().rulings.added
    # A board's own ruling outranks one for all boards, and cannot replace it.
    rivals = [ruling for ruling in found if draft.all_boards or added[ruling.id]["board"] != ALL]
    twins = [ruling.shown() for ruling in rivals if ruling.id not in draft.replaces]
    notes = saving.notes_on(Ruling("This ruling", draft.question, draft.ruling))
    return {"twins": twins, "expires_at": expires_at, "client": client, "notes": list(notes)}


def add(viewer: Viewer, board: str, draft: Draft) -> Json:
    author, client = viewer.author(), actions.named_client(viewer.hermes, draft.client)
    # The lock is the one that answering takes: two windows must not both replace a ruling.
    with opened(viewer, board) as kept, locked(kept.board.folder / "answer.lock"):
        old = [_active(kept.read().rulings, id) for id in dict.fromkeys(draft.replaces)]
        everywhere = draft.all_boards or any(record["board"] == ALL for record in old)
        target = open_board(viewer.hermes, ALL) if everywhere else kept.board
        where = "for all boards" if everywhere else f"on board {board}"
        if not old and (id := _already_saved(target.log.own(), draft, client)):
            return {
                "id": id,
                "message": f"This is saved as {id} {where}. To change its keys or expiry, replace it.",
            }
        id = actions.add(
            target, draft.question, draft.ruling, author, None, draft.expires, draft.keys, client=client
        )
        notes = [actions.retire(kept.board, record["id"], f"replaced by {id}", id, author) for record in old]
    return {"id": id, "message": "\n".join([f"Saved {id} {where}.", *notes])}


def retire(viewer: Viewer, board: str, id: str, reason: str, replaced_by: str | None) -> Json:
    author = viewer.author()
    with opened(viewer, board) as kept:
        _active(kept.read().rulings, id)
        return {"id": id, "message": actions.retire(kept.board, id, reason, replaced_by, author)}


def set_advice_only(viewer: Viewer, board: str, id: str, advice_only: bool) -> Json:
    return _amend(viewer, board, id, lambda on, author: amending.set_advice_only(on, id, advice_only, author))


def forget(viewer: Viewer, board: str, id: str, wording: str) -> Json:
    return _amend(viewer, board, id, lambda on, author: amending.forget(on, id, wording, author))


def restore(viewer: Viewer, board: str, id: str) -> Json:
    return _amend(viewer, board, id, lambda on, author: amending.restore(on, [id], author))


def share(viewer: Viewer, board: str, id: str) -> Json:
    return _amend(viewer, board, id, lambda on, author: amending.share(on, id, author)[1])


def erase(viewer: Viewer, board: str, id: str) -> Json:
    return _amend(viewer, board, id, lambda on, author: amending.erase(on, id, author))


def _amend(viewer: Viewer, board: str, id: str, change: Callable[[Board, Author], str]) -> Json:
    author = viewer.author()
    with opened(viewer, board) as kept:
        _record(kept.read().rulings, id)
        return {"id": id, "message": change(kept.board, author)}


def _already_saved(rulings: Rulings, draft: Draft, client: str | None) -> str | None:
    """The reply to Save can be lost, and then the person presses it again."""
    wanted = draft.question.strip(), draft.ruling.strip(), client
    return next(
        (each.id for each in rulings.active if (each.question, each.ruling, each.client) == wanted), None
    )


def _record(rulings: Rulings, id: str) -> Json:
    if id not in rulings.added:
        raise NotFound(f"there is no ruling {id!r} on this board")
    return rulings.record(id)


def _active(rulings: Rulings, id: str) -> Json:
    record = _record(rulings, id)
    if record["retired"]:
        replacement = record["retirement"].get("replaced_by")
        fate = f"replaced by {replacement}" if replacement else "retired"
        raise Changed(f"{id} has already been {fate}, so nothing was changed")
    return record


def _row(reading: Reading, id: str, usage: Usage, capped: set[str]) -> Json:
    rulings = reading.rulings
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
        "notes": [] if retirement else list(saving.notes_on(as_ruling(add))),
        "all_boards": add["board"] == ALL,
        "advice_only": bool(add.get("advice_only")),
        "erased": bool(add.get("erased")),
        "wording_count": len(add["also"]) + len(add.get("never", ())),
        "replaces": reading.replaced.get(id, []),
        "cited_count": len(use.jobs),
        "veto_count": use.veto_count,
        "last_veto": vetoed_at(use),
        "cap_reached": id in capped,
    }
