"""A board at a glance, for `/rulings status` and `/rulings list --json`."""

import json
from collections import defaultdict
from typing import Any

from ..text import one_line
from .board import Board
from .cards import MAX_VETOES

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


def overview(board: Board) -> dict[str, Any]:
    rulings = board.log.read()
    if not rulings.added:
        return {"state": "empty", "board": board.name}
    jobs: dict[str, dict[str, None]] = defaultdict(dict)
    for relied in board.observations.of("relied"):
        for id in relied["ids"]:
            jobs[id][relied["task_id"]] = None
    vetoed_at: dict[str, list[str]] = defaultdict(list)
    last_veto = None
    for veto in board.observations.of("veto"):
        for id in rulings.added.keys() & veto["ids"]:
            vetoed_at[id].append(veto["created_at"][:19] + "Z")
            last_veto = {
                "id": id,
                "title": rulings.added[id]["question"][:_MAX_TEXT],
                "at": vetoed_at[id][-1],
            }
    cards, _ = board.vetoes.everywhere()
    capped = {veto.ruling_id for vetoes in cards if len(vetoes) >= MAX_VETOES for veto in vetoes}
    rows = [
        {
            "id": id,
            "title": add["question"][:_MAX_TEXT],
            "keys": add["keys"],
            "status": "retired" if id in rulings.retirements else "active",
            "ruling": add["ruling"][:_MAX_TEXT],
            "jobs": list(jobs[id])[-_MAX_JOBS:],
            "cited_count": len(jobs[id]),
            "veto_count": len(vetoed_at[id]),
            "cap_reached": id in capped,
            "last_veto": vetoed_at[id][-1] if vetoed_at[id] else None,
        }
        for id, add in list(rulings.added.items())[-_MAX_ROWS:]
    ]
    return {
        "state": "ready",
        "board": board.name,
        "active": len(rulings.active),
        "total": len(rulings.added),
        "rows": rows,
        "last_veto": last_veto,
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
