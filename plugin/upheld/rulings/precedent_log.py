"""Bringing in precedent-log's rulings, which it keeps per profile, with their retirements and citations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, get_args

from ..carrying import Outcome
from ..storage import Chain, ChainState, Document, StoreError, locked, now
from ..storage.files import parse_object, read_file
from ..text import counted
from .board import Board
from .observations import Event
from .records import Record, Rulings, replay

_THEIR_FORMAT = 1
_PROGRESS_FORMAT = 1
_STAMP = ("author", "surface", "created_at")


class Source(NamedTuple):
    profile: str
    path: Path
    """Such as `precedent-log/default.jsonl`."""


@dataclass
class _Plan:
    records: list[Record] = field(default_factory=list)
    highest: int = 0
    ids: dict[Source, dict[str, str]] = field(default_factory=dict)
    """For each source, our id for each of its ids."""
    outcomes: list[Outcome] = field(default_factory=list)


def import_board(board: Board, sources: Sequence[Source], *, dry_run: bool) -> Iterator[Outcome]:
    """Whatever an earlier import carried is left alone, so this can be run again."""
    theirs = {}
    for source in sources:
        try:
            theirs[source] = _verified(source, board.name)
        except StoreError as error:
            yield Outcome("damaged", f"{error}. Nothing was taken from it, since it may hide a retirement")
            continue
        if theirs[source].chain.torn:
            yield Outcome("left", f"{source.path}: its last line is a write that never finished")
    plan = _plan(board.log.own(), theirs, board.name)
    if plan.records and not dry_run:
        with board.log.extending() as (ours, extend):
            plan = _plan(ours, theirs, board.name)
            extend(plan.records, plan.highest)
    yield from plan.outcomes
    for source in theirs:
        try:
            yield from _events(board, source, plan.ids[source], dry_run)
        except StoreError as error:
            yield Outcome("damaged", str(error))
        if (policy := source.path.with_suffix(".policy.json")).exists():
            yield Outcome(
                "left", f"{policy}: vetoes already used; an unfinished card may be vetoed twice more"
            )


def _verified(source: Source, board: str) -> Rulings:
    chain = Chain(source.path, _THEIR_FORMAT).read()
    chain.records = [{"also": [], "source_task": None, **record} for record in chain.records]
    rulings = replay(chain, board, now())
    if rulings.issues:
        raise StoreError(source.path, rulings.issues[0].reason, rulings.issues[0].line)
    return rulings


def _plan(ours: Rulings, theirs: Mapping[Source, Rulings], board: str) -> _Plan:
    plan = _Plan(highest=max([ours.highest, *(each.highest for each in theirs.values())]))
    added, retired = dict(ours.added), set(ours.retirements)
    by_origin = {add["imported"]: id for id, add in added.items() if "imported" in add}
    for source, rulings in theirs.items():
        ids, where = plan.ids.setdefault(source, {}), f"board {board}, profile {source.profile}"
        before = len(plan.records)
        for id, add in rulings.added.items():
            if add["h"] in by_origin or (id in added and _said(added[id]) == _said(add)):
                ids[id] = by_origin.get(add["h"], id)
                continue
            # A number that was ever used here may still be cited on a card, even if its line is gone.
            if id in added or (int(id.removeprefix("P-")) <= ours.highest and _was_repaired(ours)):
                plan.highest += 1
                plan.outcomes.append(
                    Outcome("clash", f"{where}: the id {id} is taken, so it is P-{plan.highest}")
                )
                ids[id] = f"P-{plan.highest}"
            kept = ("op", "board", "question", "ruling", "keys", "also", "source_task", *_STAMP)
            record = {name: add[name] for name in kept} | {"id": ids.setdefault(id, id), "imported": add["h"]}
            added[ids[id]], by_origin[add["h"]] = record, ids[id]
            plan.records.append(record)
        new = len(plan.records) - before
        for id, retirement in rulings.retirements.items():
            if id in ids and ids[id] not in retired:
                retired.add(ids[id])
                plan.records.append(_retirement(ids[id], retirement, ids))
        if len(plan.records) > before:
            counts = f"{counted(new, 'ruling')} and {counted(len(plan.records) - before - new, 'retirement')}"
            plan.outcomes.append(Outcome("carried", f"{where}: {counts}"))
    plan.outcomes += _disagreements(ours, theirs, plan, board)
    return plan


def _said(add: Record) -> tuple[str, str]:
    return add["question"], add["ruling"]


def _was_repaired(rulings: Rulings) -> bool:
    return any(record["op"] == "repair" for record in rulings.chain.records)


def _retirement(id: str, theirs: Record, ids: Mapping[str, str]) -> Record:
    record = {name: theirs[name] for name in ("board", "reason", *_STAMP)} | {"op": "retire", "id": id}
    replacement = ids.get(str(theirs.get("replaced_by")))
    return record | ({"replaced_by": replacement} if replacement else {})


def _disagreements(
    ours: Rulings, theirs: Mapping[Source, Rulings], plan: _Plan, board: str
) -> Iterator[Outcome]:
    merged = replay(ChainState(records=[*ours.chain.records, *plan.records]), board, now()).of(None)
    new = {record["id"] for record in plan.records}
    for source, rulings in theirs.items():
        for id in (plan.ids[source][ruling.id] for ruling in rulings.active):
            if id in new and id in merged.retirements:
                message = f"{id} was active in profile {source.profile} and retired in another; it is retired"
                yield Outcome("clash", f"board {board}: {message}")
    pairs = {
        frozenset((ruling.id, twin.id)): (twin.id, ruling.id)
        for ruling in merged.active
        if ruling.id in new
        for twin in merged.twins(ruling.question)
        if twin.ruling != ruling.ruling
    }
    for one, other in pairs.values():
        message = f"{one} and {other} answer one question differently; neither vetoes until you retire one"
        yield Outcome("clash", f"board {board}: {message}")


def import_progress(board: Board) -> Document:
    """How many lines of each profile's events have been carried."""
    return Document(board.folder / "imported.json", _PROGRESS_FORMAT)


def _events(board: Board, source: Source, ids: Mapping[str, str], dry_run: bool) -> Iterator[Outcome]:
    path = source.path.with_suffix(".events.jsonl")
    lines = (read_file(path) or b"").splitlines()
    progress = import_progress(board)

    def unread() -> list[tuple[int, Record | None]]:
        done = progress.read().get(f"events of {source.profile}", 0)
        if not isinstance(done, int):
            raise StoreError(progress.path, "damaged: a count of events is not a number")
        return [(number, _event(line)) for number, line in enumerate(lines[done:], done + 1) if line.strip()]

    if (found := unread()) and not dry_run:
        with locked(board.folder / "import.lock"):
            # An import that was interrupted has carried events that its progress does not count.
            already = board.observations.imported()
            for number, event in (found := unread()):
                if event and (origin := f"{source.profile}:{number}") not in already:
                    details = {name: event[name] for name in ("created_at", "kind", "veto") if name in event}
                    known = [ids[id] for id in event["ids"] if id in ids]
                    board.observations.add(
                        event["event"], event["task_id"], known, imported=origin, **details
                    )
            with progress.edit() as stored:
                stored[f"events of {source.profile}"] = len(lines)
    if carried := sum(event is not None for _, event in found):
        yield Outcome("carried", f"board {board.name}, profile {source.profile}: {counted(carried, 'event')}")
    if bad := [str(number) for number, event in found if event is None]:
        yield Outcome("left", f"{path}: {counted(len(bad), 'unreadable line')}: {', '.join(bad[:20])}")


def _event(line: bytes) -> Record | None:
    record = parse_object(line) or {}
    ids = record.get("ids")
    if record.get("event") not in get_args(Event) or not isinstance(ids, list):
        return None
    texts = (record.get("task_id"), record.get("created_at"), *ids)
    return record if all(isinstance(text, str) for text in texts) else None
