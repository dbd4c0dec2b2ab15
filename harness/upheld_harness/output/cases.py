"""The table of cases, packed for the page's script, which draws one screenful at a time."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Mapping, Sequence

from upheld.text import printable

from ..runs import Row, is_judge

MAX_TEXT = 10_000

# What most needs a look comes first.
_VERDICTS = ("error", "failed", "wrong veto", "wrong", "differs", "unclear", "missed", "veto", "high")
_AS_EXPECTED = ("right", "passed", "agrees", "unscored", "pass", "excluded", "none")


def is_ours(system: str) -> bool:
    """Whether the system is the plugin. Those come before the ones that it is compared with."""
    return is_judge(system) or system in ("offline", "upheld", "enforce")


def verdict(row: Row) -> str:
    if row["status"] != "ok" and not is_judge(row["system"]):
        return str(row["status"])
    if row.get("passed") is not None:
        return "passed" if row["passed"] else "failed"
    if row.get("scored"):
        return _scored_verdict(row)
    if "agreement" in row:  # A history has no labels, so its decision stands in.
        return str(decision(row) or row["observed"] or "unscored")
    return "unscored"


def _scored_verdict(row: Row) -> str:
    if row["observed"] == row["expected"]:
        return "right"
    if "outcome" not in row:
        return "wrong"
    return "missed" if row["observed"] is None else "wrong veto"


def decision(row: Row) -> str | None:
    """What became of a question: `veto`, `sent back`, `suggest` or `pass`."""
    return "sent back" if row.get("sent_back") else row.get("outcome")


def right_answer(row: Row) -> str | None:
    """In words, for a question with a label."""
    if not (row.get("scored") and "outcome" in row):
        return None
    if row["expected"] is None:
        return "No veto: no ruling settles it, so it should reach the person."
    worded = (
        line for line in row.get("rulings") or () if re.match(rf"\W*{re.escape(row['expected'])}\b", line)
    )
    return f"A veto under {next(worded, row['expected']).lstrip('- ')}"


def step_anchor(row: Row) -> str:
    return "step-" + hashlib.sha256(f"{row['transcript']} {row['kind']}".encode()).hexdigest()[:12]


def clipped(text: str) -> str:
    more = len(text) - MAX_TEXT
    return f"{text[:MAX_TEXT]}… ({more:,} more characters are in the run)" if more > 0 else text


def packed(rows: Sequence[Row], labels: Mapping[str, str]) -> str:
    """Base64 of gzipped JSON: a list of texts for each column that holds any. `labels` name the systems."""
    rank = dict.fromkeys(_AS_EXPECTED, 1) | {name: n - len(_VERDICTS) for n, name in enumerate(_VERDICTS)}
    rows = sorted(
        rows,
        key=lambda row: (
            min(rank.get(verdict(row), 0), rank.get(row.get("agreement") or "", 1)),
            not is_ours(row["system"]),
        ),
    )
    derived: dict[str, Sequence[object]] = {
        "verdict": list(map(verdict, rows)),
        "decision": [decision(row) if row.get("scored") else None for row in rows],
        "repeat": [row["cluster"] != row["case_id"] if row.get("cluster") else None for row in rows],
        "right_answer": list(map(right_answer, rows)),
        "decided_by": [labels.get(row["system"]) for row in rows],
    }
    columns = {name: list(map(_cell, own)) for name, own in derived.items() if any(own) or name == "verdict"}
    for name in rows[0] if rows else ():
        if any(cells := [_cell(row[name]) for row in rows]):
            columns.setdefault(name, cells)
    if "transcript" in columns:
        columns["transcript"] = [step_anchor(row) for row in rows]
    return base64.b64encode(gzip.compress(json.dumps(columns).encode(), 6, mtime=0)).decode()


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return str(round(value, 3)).removesuffix(".0")
    text = clipped("\n".join(map(str, value)) if isinstance(value, list) else str(value))
    return text if text.isprintable() else printable(text)
