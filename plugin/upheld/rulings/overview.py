"""A board at a glance, for `/rulings status` and `/rulings list --json`."""

import json
from typing import Any

from ..text import one_line
from .board import Board
from .cards import MAX_VETOES
from .observations import Usage, Use
from .records import Rulings

# Front ends written for precedent-log test for this line and rely on these limits.
PROTOCOL = "precedent-log rulings v1"
_MAX_REPLY_BYTES = 64 * 1024
_MAX_ROWS = 50
_MAX_TEXT = 2000
_MAX_JOBS = 20


def protocol_reply(overview: dict[str, Any]) -> str:
    """The version line and one line of JSON. Oldest rows are dropped until it fits."""
    while True:
        reply = f"{PROTOCOL}\n{json.dumps(overview, separators=(',', ':'))}"
        if len(reply) <= _MAX_REPLY_BYTES:
            return reply
        overview = {**overview, "rows": overview["rows"][1:], "truncated": True}


def vetoed_at(use: Use) -> str | None:
    return use.vetoes[-1][0][:19] + "Z" if use.vetoes else None


def last_veto(rulings: Rulings, usage: Usage) -> dict[str, str | None] | None:
    id = next((id for id in reversed(usage.last_vetoed) if id in rulings.added), None)
    if id is None:
        return None
    return {"id": id, "title": rulings.added[id]["question"][:_MAX_TEXT], "at": vetoed_at(usage.of(id))}


def capped_ids(board: Board) -> set[str]:
    """The rulings under which some card has had all its vetoes."""
    cards, _ = board.vetoes.everywhere()
    return {veto.ruling_id for vetoes in cards if len(vetoes) >= MAX_VETOES for veto in vetoes}


def overview(board: Board) -> dict[str, Any]:
    rulings = board.log.read()
    if not rulings.added:
        return {"state": "empty", "board": board.name}
    usage, capped = board.observations.usage(), capped_ids(board)
    rows = [
        {
            "id": id,
            "title": add["question"][:_MAX_TEXT],
            "keys": add["keys"],
            "status": "retired" if id in rulings.retirements else "active",
            "ruling": add["ruling"][:_MAX_TEXT],
            "jobs": list(usage.of(id).jobs)[-_MAX_JOBS:],
            "cited_count": len(usage.of(id).jobs),
            "veto_count": usage.of(id).veto_count,
            "cap_reached": id in capped,
            "last_veto": vetoed_at(usage.of(id)),
        }
        for id, add in list(rulings.added.items())[-_MAX_ROWS:]
    ]
    return {
        "state": "ready",
        "board": board.name,
        "active": len(rulings.active),
        "total": len(rulings.added),
        "rows": rows,
        "last_veto": last_veto(rulings, usage),
        "truncated": len(rulings.added) > len(rows),
        "cap_reached": bool(capped),
    }


def status(board: Board) -> str:
    view = overview(board)
    last = view.get("last_veto")
    veto = f"last veto: {last['id']} {one_line(last['title'], 40)} at {last['at']}" if last else "no veto yet"
    lines = [
        f"rulings={view.get('active', 0)}; {veto}" + ("; veto cap reached" if view.get("cap_reached") else "")
    ]
    cards, errors = board.vetoes.everywhere()
    lines += [
        f"{veto.task_id} was vetoed under {veto.ruling_id} and has not finished. It"
        f" asked: {one_line(veto.reason, 500)}"
        for vetoes in cards
        for veto in vetoes
        if veto.pending
    ]
    return "\n".join([*lines, *map(str, errors)])
