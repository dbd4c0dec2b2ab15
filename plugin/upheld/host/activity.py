"""One list of what was done in a person's name: vetoes, guard catches and flagged claims."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from ..claims.log import Origin
from ..corrections.ledger import CATCHES
from ..corrections.store import Store
from ..kanban import Blocked, DatabaseError, History, read_history
from ..masking import mask_secrets
from ..rulings import Board, RulingError
from ..rulings.aftermath import aftermath
from ..rulings.messages import without_note
from ..rulings.trail import Stopped
from ..storage.journal import Record
from .hermes import Hermes
from .readings import Reading, Readings, parse_since
from .rulings.boards import board_databases

__all__ = ["KINDS", "VETO_KINDS", "Filter", "Listing", "Readings", "activity", "parse_since"]

VETO_KINDS = ("veto", "sent_back", "advisory")
KINDS = (*VETO_KINDS, "catch", "claim")

Row = dict[str, Any]

# A page asks for the same rows every few seconds, and masking their questions costs more than finding them.
_masked = lru_cache(maxsize=256)(mask_secrets)


class Filter(NamedTuple):
    since: str | None = None
    """A stored timestamp, from `parse_since`."""
    kinds: Sequence[str] = ()
    """All of `KINDS`, if none is named."""
    board: str | None = None
    unreviewed: bool = False
    """Only the vetoes, real or advisory, that nobody has confirmed or overturned."""


class Listing(NamedTuple):
    rows: list[Row]
    total: int
    """Before `offset` and `limit`."""
    problems: list[str]


class _Event(NamedTuple):
    """Cheap to make. Only those on the page become rows."""

    at: str
    kind: str
    source: Any
    """The board of a veto, or the profile of a catch."""
    record: Any


def activity(
    hermes: Hermes,
    wanted: Filter | None = None,
    offset: int = 0,
    limit: int | None = None,
    readings: Readings | None = None,
) -> Listing:
    """Newest first."""
    wanted = wanted or Filter()
    if unknown := [kind for kind in wanted.kinds if kind not in KINDS]:
        raise RulingError(f"there is no kind {unknown[0]!r}; choose from {', '.join(KINDS)}")
    with (readings or Readings()).reading(hermes) as reading:
        since = wanted.since or ""
        events = [event for event in _events(reading, wanted) if event.at >= since]
        events.sort(key=lambda event: event.at, reverse=True)
        page = events[offset : None if limit is None else offset + limit]
        return Listing(_rows(reading, page), len(events), reading.problems)


def _events(reading: Reading, wanted: Filter) -> Iterator[_Event]:
    kinds = set(wanted.kinds or KINDS)
    if wanted.unreviewed:
        kinds &= {"veto", "advisory"}
    for board in reading.boards(wanted.board) if kinds.intersection(VETO_KINDS) else ():
        for trail in reading.trails(board):
            for each in trail.stopped:
                if each.kind in kinds and not (wanted.unreviewed and each.label):
                    yield _Event(each.veto.created_at, each.kind, board, each)
    for profile, records in reading.ledgers().items() if "catch" in kinds else ():
        for record in records:
            if record["type"] in CATCHES and wanted.board in (None, record.get("board")):
                yield _Event(record["ts"], "catch", profile, record)
    for record in reading.flags() if "claim" in kinds else ():
        if wanted.board in (None, record.get("board")):
            yield _Event(record["at"], "claim", None, record)


def _rows(reading: Reading, events: Sequence[_Event]) -> list[Row]:
    cards = defaultdict(set)
    for event in events:
        if event.kind in VETO_KINDS:
            cards[event.source.name].add(event.record.veto.task_id)
    histories = {name: _CardsOnBoard.read(reading, name, ids) for name, ids in cards.items()}
    ruling_of, rules_of = cache(partial(_ruling, reading)), cache(partial(_rule_texts, reading))
    rows = []
    for event in events:
        if event.kind == "catch":
            row = _catch_row(event.source, event.record, rules_of(event.source))
        elif event.kind == "claim":
            row = _claim_row(event.record)
        else:
            row = _veto_row(event.source, event.record, histories[event.source.name])
            row |= ruling_of(event.source, row["ruling_id"])
        rows.append({"kind": event.kind, "at": event.at, **row})
    return rows


class _CardsOnBoard(NamedTuple):
    history: History
    blocks: dict[str, list[Blocked]]

    @classmethod
    def read(cls, reading: Reading, board: str, task_ids: set[str]) -> "_CardsOnBoard":
        history, blocks = History(), defaultdict(list)
        try:
            if database := board_databases(reading.hermes).get(board):
                history = read_history(database, only=task_ids)
        except DatabaseError as error:
            reading.problems.append(str(error))
        for block in history.blocks:
            blocks[block.task_id].append(block)
        return cls(history, blocks)


def _veto_row(board: Board, stopped: Stopped, cards: _CardsOnBoard) -> Row:
    veto, label = stopped.veto, stopped.label
    card, question = cards.history.cards.get(veto.task_id), without_note(veto.reason)
    after = aftermath(stopped, cards.history, cards.blocks[veto.task_id])
    after = after._replace(
        text=mask_secrets(after.text, answering=question if after.then == "answered" else "")
    )
    return {
        "id": stopped.id,
        "board": board.name,
        "task_id": veto.task_id,
        "profile": veto.profile,
        "session_id": veto.session_id,
        "question": _masked(question),
        "ruling_id": veto.ruling_id,
        "stage": veto.stage,
        "hearing": veto.hearing,
        "verdict": label and label.verdict,
        "answer": label and label.answer,
        "follow_up": label and label.follow_up,
        "title": card.title if card else "",
        "status": card.status if card else "",
        "then": after.then,
        "then_text": after.text,
        "then_line": after.line(),
    }


def _ruling(reading: Reading, board: Board, id: str) -> Row:
    add = reading.tried(lambda: board.log.read().added.get(id), None)
    question, answer = (add["question"], add["ruling"]) if add else ("", "")
    return {"ruling": mask_secrets(answer), "ruling_question": mask_secrets(question)}


def _rule_texts(reading: Reading, profile: str) -> dict[str, str]:
    rules = reading.tried(lambda: Store(reading.hermes.store(), profile).rulebook.read().rules, None)
    return {rule.id: rule.text for rule in rules or ()}


def _catch_row(profile: str, record: Record, rules: dict[str, str]) -> Row:
    row = {name: str(record.get(name) or "") for name in ("board", "task_id", "rule", "tool", "evidence")}
    return row | {
        "id": f"{profile}-{row['rule']}-{record['ts']}",
        "profile": profile,
        "session_id": str(record.get("session") or ""),
        "rule_text": rules.get(row["rule"], ""),
        "action": record["type"],
    }


def _claim_row(record: Record) -> Row:
    row = {name: record.get(name, "") for name in (*Origin._fields, "severity", "label", "surface")}
    return row | {"id": f"{record['kind']}-{record['at']}", "claim": record["kind"]}
