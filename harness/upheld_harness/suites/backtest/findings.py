"""What a backtest found, as JSON. The report and the page are made from this."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...output.cases import decision
from ...runs import Row, Run, grouped
from ..match.calls import calls_json
from .advice import next_steps
from .session_report import sessions_json

OUTCOMES = ("veto", "suggest", "pass")
DECISIONS = ("veto", "sent back", "suggest", "pass")
"""As `OUTCOMES`, with the blocks that are sent back apart from the other suggestions."""

_CASE_FIELDS = ("case_id", "time", "observed", "text", "applied", "answer")
_AGREEMENTS = ("differs", "unclear", "agrees", "unanswered")


def summary_json(run: Run) -> dict[str, Any]:
    rows = [row for row in run.rows if row["suite"] == "veto"]
    vetoes = [row for row in rows if row["outcome"] == "veto"]
    sent_back = [row for row in rows if row.get("sent_back")]
    clusters = list(grouped(rows, "cluster").values())
    repeated = (own for own in clusters if len(own) > 1 or own[0]["blocks"] > 1)
    found = {
        "run": str(run.folder),
        "system": "offline",
        "disagreements": [_case(row) for row in vetoes if row["agreement"] == "differs"],
        "unclear": [_case(row) for row in vetoes if row["agreement"] == "unclear"],
        "agreement": _agreement(vetoes),
        **_totals(rows),
        "repeats": len(rows) - len(clusters),
        "sent_back": len(sent_back),
        "sent_back_agreement": _agreement(sent_back),
        "advisory": sum(row.get("passage") == "advisory" for row in rows),
        "clients": len({row.get("client") for row in rows} - {None}),
        "failed": [_case(row) | {"reason": row["reason"]} for row in rows if row["status"] != "ok"],
        "judges": calls_json(run),
        "really_stopped": [
            _case(row) | {"really": row["really"], "decision": decision(row)}
            for row in rows
            if row.get("really")
        ],
        "outcomes": {name: _totals([row for row in rows if row["outcome"] == name]) for name in OUTCOMES},
        "decisions": {name: _totals([row for row in rows if decision(row) == name]) for name in DECISIONS},
        "boards": {board: _board(own) for board, own in grouped(rows, "board").items()},
        "clusters": [
            {**_totals(own), "text": own[0]["text"], "cases": [row["case_id"] for row in own]}
            for own in sorted(repeated, key=lambda own: (-len(own), -own[0]["blocks"]))
        ],
        **sessions_json(run),
        **run.manifest.settings,
    }
    return found | {"next": next_steps(found)}


def _case(row: Row) -> dict[str, Any]:
    return {name: row[name] for name in _CASE_FIELDS}


def _agreement(rows: Sequence[Row]) -> dict[str, int]:
    counts = Counter(row["agreement"] or "unanswered" for row in rows)
    return {name: counts[name] for name in _AGREEMENTS}


def _board(rows: Sequence[Row]) -> dict[str, Any]:
    outcomes = {name: sum(row["outcome"] == name for row in rows) for name in OUTCOMES}
    return {**_totals(rows), **outcomes, "sent_back": sum(bool(row.get("sent_back")) for row in rows)}


def _totals(rows: Sequence[Row]) -> dict[str, Any]:
    waits = [row["waited_seconds"] for row in rows if row["waited_seconds"] is not None]
    return {
        "questions": len(rows),
        "blocks": sum(row["blocks"] for row in rows),
        "answered": sum(row["answered"] for row in rows),
        "not_released": sum(not row["released"] for row in rows),
        "waited_seconds": sum(waits) if waits else None,
        "median_wait_seconds": statistics.median(waits) if waits else None,
    }
