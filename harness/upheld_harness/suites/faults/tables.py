"""A fault run's tables."""

from collections.abc import Sequence
from typing import Any

from ...output import Table, markdown
from ...runs import Row, Run, grouped

_WHOLE = "opens with every acknowledged write"
_NAMED = "file kept; nothing lost, or a message"
_FAULTS = {
    "concurrent": ("{processes} processes at once", "no write lost, no id reused, no third veto"),
    "killed": ("SIGKILL inside a write", _WHOLE),
    "full-disk": ("Full disk (injected)", f"a message; {_WHOLE}"),
    "read-only": ("Read-only folder (injected)", f"a message; {_WHOLE}"),
    "truncated": ("File truncated", _NAMED),
    "garbled": ("File garbled", _NAMED),
    "newer": ("File of a newer version", _NAMED),
}
_COUNTS = ("trials", "failures", "unnoticed")


def failures(run: Run) -> list[str]:
    """A line for each fault and store that failed, or whose trials broke."""
    return [
        f"{row['case_id']}: {row['failures']} of {row['trials']} failed, such as {row['reason']}"
        if row["status"] == "ok"
        else f"{row['case_id']}: could not be tried: {row['reason']}"
        for row in run.rows
        if not row["passed"]
    ]


def totals(rows: Sequence[Row]) -> dict[str, int]:
    return {name: sum(row[name] for row in rows) for name in _COUNTS}


def faults_table(run: Run) -> Table:
    lines = []
    for fault, rows in grouped(run.rows, "kind").items():
        title, promise = _FAULTS.get(fault, (fault, ""))
        counts, broken = totals(rows), sum(row["status"] != "ok" for row in rows)
        failed = f"{counts['failures']:,}" + (f", and {broken} stores not tried" if broken else "")
        stores = sum(row["trials"] > 0 for row in rows)
        title = title.replace("{processes}", str(run.manifest.settings.get("processes")))
        lines.append((title, promise, stores, f"{counts['trials']:,}", failed, f"{counts['unnoticed']:,}"))
    return Table(("Fault", "What must hold", "Stores", "Trials", "Failures", "Unnoticed"), lines)


def caption(run: Run) -> str:
    text = f"Seed {run.manifest.seed}."
    if stores := dict.fromkeys(row["store"] for row in run.rows if row["unnoticed"]):
        text += (
            " Unnoticed: the damaged file lost some of its own text with no message, which can happen only"
            f" in logs that no decision reads and in Markdown that people edit ({', '.join(stores)})."
        )
    return text


def summary(run: Run) -> str:
    parts = [markdown([faults_table(run)]), caption(run), "\n".join(f"- {line}" for line in failures(run))]
    return "\n\n".join(filter(None, parts))


def summary_json(run: Run) -> dict[str, Any]:
    fields = ("store", "status", *_COUNTS, "reason")
    return {
        "run": str(run.folder),
        "seed": run.manifest.seed,
        "ok": not failures(run),
        **totals(run.rows),
        "faults": {
            fault: {**totals(rows), "stores": [{name: row[name] for name in fields} for row in rows]}
            for fault, rows in grouped(run.rows, "kind").items()
        },
    }
