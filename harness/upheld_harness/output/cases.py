"""The table of cases, packed for the page's script, which draws one screenful at a time."""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence

from upheld.text import printable

from ..runs import Row
from ..scoring.scores import has_outcome

MAX_TEXT = 10_000
OURS = ("judge", "offline", "upheld", "enforce")
"""The systems that are the plugin. They come before those that it is compared with."""

# What most needs a look comes first.
_VERDICTS = ("error", "failed", "wrong", "differs", "unclear")
_AS_EXPECTED = ("right", "passed", "agrees", "unscored", "pass", "excluded")


def verdict(row: Row) -> str:
    if not has_outcome(row):
        return str(row["status"])
    if row.get("passed") is not None:
        return "passed" if row["passed"] else "failed"
    if row.get("scored"):
        return "right" if row["observed"] == row["expected"] else "wrong"
    if "agreement" in row:  # A history has no labels, so its decision stands in.
        return str(row["agreement"] or row.get("outcome") or row["observed"] or "unscored")
    return "unscored"


def step_anchor(row: Row) -> str:
    return "step-" + hashlib.sha256(f"{row['transcript']} {row['kind']}".encode()).hexdigest()[:12]


def clipped(text: str) -> str:
    more = len(text) - MAX_TEXT
    return f"{text[:MAX_TEXT]}… ({more:,} more characters are in the run)" if more > 0 else text


def packed(rows: Sequence[Row]) -> str:
    """Base64 of gzipped JSON: a list of texts for each column that holds any."""
    rank = dict.fromkeys(_AS_EXPECTED, 1) | {name: n - len(_VERDICTS) for n, name in enumerate(_VERDICTS)}
    rows = sorted(rows, key=lambda row: (rank.get(verdict(row), 0), row["system"] not in OURS))
    columns = {"verdict": [_cell(verdict(row)) for row in rows]}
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
