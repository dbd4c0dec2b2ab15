"""A log's records as they travel to another home, and merging them into a log there."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from ..carrying import Outcome
from ..storage import ChainState, now, timestamp
from ..storage.owners import ALL, FIRST_SHARED
from ..text import counted
from .board import Board
from .log import MAX_KEY, checked_text
from .merging import Merge
from .records import ERASED, Record, Rulings, number_of, replay
from .ruling import RulingError

_LOCAL_FIELDS = ("h", "prev", "v")
# Of each pair the later one holds, whichever home it was made in.
_OPPOSITES = {"retire": "restore", "restore": "retire", "advise": "enforce", "enforce": "advise"}


def exported(rulings: Rulings) -> list[Record]:
    records = rulings.chain.records
    return [{name: value for name, value in each.items() if name not in _LOCAL_FIELDS} for each in records]


def checked(records: Sequence[Record], board: str) -> Rulings:
    """What records from a file amount to. Raises RulingError for one that could not have been saved here."""
    records = [_with_utc_expiry(record, number) for number, record in enumerate(records, 1)]
    rulings = replay(ChainState(records=records), board, now())
    if rulings.issues:
        raise RulingError(f"record {rulings.issues[0].line}: {rulings.issues[0].reason}")
    for id, add in rulings.added.items():
        for text in (add["question"], add["ruling"], *add["also"]):
            checked_text(f"a text of {id}", text)
        for key in add["keys"]:
            checked_text(f"a key of {id}", key, MAX_KEY)
        if not isinstance(add.get("source_task"), str | None):
            raise RulingError(f"`source_task` of {id} is not text")
    return rulings


def _with_utc_expiry(record: Record, number: int) -> Record:
    """Times are compared as text, so one that an editor or a script has respelt would expire wrongly."""
    if "expires_at" not in record:
        return record
    with suppress(TypeError, ValueError, OverflowError):
        if (moment := datetime.fromisoformat(record["expires_at"])).tzinfo:
            return {**record, "expires_at": timestamp(moment.astimezone(UTC))}
    raise RulingError(
        f"record {number}: `expires_at` must be a time with its zone, such as 2027-01-31T18:00Z"
    )


def merge_into(board: Board, theirs: Rulings, *, dry_run: bool) -> list[Outcome]:
    """Nothing here is lost or taken twice, so this can be run again."""
    merge, clashes = _plan(board, theirs)
    if merge.records and not dry_run:
        with board.log.extending() as (_, extend):
            merge, clashes = _plan(board, theirs)
            extend(merge.records, merge.rulings.highest)
    new = [record["id"] for record in merge.records if record["op"] == "add"]
    clashes += [f"the id {was} is taken, so that ruling is {id}" for was, id in merge.renumbered]
    clashes += _disagreements(merge.rulings, new)
    where = "all boards" if board.name == ALL else f"board {board.name}"
    counts = f"{counted(len(new), 'ruling')} and {counted(len(merge.records) - len(new), 'change')}"
    carried = [Outcome("carried", f"{where}: {counts}")] if merge.records else []
    return [*carried, *(Outcome("clash", f"{where}: {clash}") for clash in clashes)]


def _plan(board: Board, theirs: Rulings) -> tuple[Merge, list[str]]:
    merge, ours = board.log.merge(), board.log.own()
    # An active ruling wins over a retired one that says the same.
    by_words = {
        _words(ours.added[id]): id for id in sorted(ours.added, key=lambda id: id not in ours.retirements)
    }
    latest = {(each["op"], each["id"]): each["created_at"] for each in ours.chain.records}
    ids: dict[str, str] = {}
    independent, clashes = set(), []
    for record in theirs.chain.records:
        op, id = record["op"], record["id"]
        if op != "add":
            is_overtaken = latest.get((_OPPOSITES.get(op), ids.get(id)), "") > record["created_at"]
            if not is_overtaken and not (id in independent and op in ("retire", "restore")):
                clashes += _take_change(board, merge, record, ids)
        elif known := merge.known_as(record):
            ids[id] = known
        elif id not in theirs.retirements and (same := by_words.get(_words(record))):
            ids[id] = same
            independent.add(id)
            for wording in (each for each in record["also"] if each not in ours.added[same]["also"]):
                merge.change(_stamp(record) | {"op": "wording", "question": wording}, ids)
            clashes += [f"their {id} is your {same}, which stays retired"] * (same in ours.retirements)
        elif not theirs.added[id].get("erased"):
            in_range = (number_of(id) >= FIRST_SHARED) == (board.name == ALL)
            is_free = in_range and number_of(id) > merge.rulings.highest
            ids[id] = merge.add({"source_task": None, **record}, keep_id=is_free)
    return merge, clashes


def _take_change(board: Board, merge: Merge, record: Record, ids: dict[str, str]) -> list[str]:
    id, ours = ids.get(record["id"], ""), board.log.own()
    if record["op"] == "repair":
        if any(each in ids for each in record["retired_ids"]):
            merge.change({**record, "id": f"P-{merge.rulings.highest}"}, ids)
        return []
    if record.get("question") == ERASED or ours.added.get(id, {}).get("erased"):
        return []
    if record["op"] == "erase":  # A file must not be able to destroy text here.
        if merge.change({**record, "op": "retire", "reason": "erased in another home"}, ids):
            return [
                f"{id} was erased there, and is retired here; to erase it: {board.log.command(f'erase {id}')}"
            ]
    elif (
        merge.change(record, ids) and record["op"] == "retire" and id in ours.added.keys() - ours.retirements
    ):
        return [f"{id} was retired there, and now here; to undo: {board.log.command(f'restore {id}')}"]
    return []


def _disagreements(merged: Rulings, new: Sequence[str]) -> list[str]:
    arrived = set(new)
    clients = {ruling.client for ruling in merged.active if ruling.id in arrived}
    pairs = {
        tuple(sorted((twin.id, ruling.id), key=number_of))
        for peers in map(merged.of, clients)
        for ruling in peers.active
        if ruling.id in arrived
        for twin in peers.twins(ruling.question)
        if twin.ruling != ruling.ruling
    }
    return [f"{one} and {other} answer one question differently; retire one" for one, other in sorted(pairs)]


def _words(add: Record) -> tuple[object, ...]:
    return add["question"], add["ruling"], add.get("client")


def _stamp(record: Record) -> Record:
    return {name: record[name] for name in ("id", "author", "surface", "created_at")}
