"""A match run as tables for people, and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...console import table
from ...runs import Row, Run
from ...scoring.scores import Scores, counted, has_outcome, score

RARE_REPEATS = 0.1

_RATES = {
    "precision": "Veto precision",
    "recall": "Recall",
    "false_veto_rate": "False vetoes",
    "top3_recall": "Top-3 recall",
}
LEGEND = "Each cell is the rate, then the count and its 95% Wilson interval."


def grouped(rows: Iterable[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column] or "(none)"].append(row)
    return dict(groups)


def _cells(scores: Scores) -> list[str]:
    return [str(getattr(scores, name)) for name in _RATES]


def scores_table(groups: Mapping[str, Sequence[Row]], first_column: str = "System") -> str:
    lines = []
    for name, rows in groups.items():
        scores = score(rows)
        rare = scores.precision_at(RARE_REPEATS)
        lines.append([name, *_cells(scores), "–" if rare is None else f"{rare:.0%}"])
    return table([first_column, *_RATES.values(), f"Precision if {RARE_REPEATS:.0%} are repeats"], lines)


def kinds_table(systems: Mapping[str, Sequence[Row]]) -> str:
    lines = [
        [kind, system, *_cells(score(rows))]
        for system, all_rows in systems.items()
        for kind, rows in grouped(counted(all_rows), "kind").items()
    ]
    return table(["Kind", "System", *_RATES.values()], sorted(lines, key=lambda line: line[0]))


def summary(run: Run, *, by_kind: bool = True) -> str:
    parts = []
    for corpus, rows in grouped(run.rows, "corpus").items():
        systems = grouped(rows, "system")
        parts.append(f"## {corpus}: {len(rows) // len(systems)} questions")
        if counted(rows):
            parts.append(scores_table(systems))
            if by_kind and any(row["kind"] for row in rows):
                parts.append(kinds_table(systems))
        parts += [remark for system, own in systems.items() if (remark := _remark(system, own))]
    if isinstance(usage := run.manifest.settings.get("usage"), dict):
        tokens = [
            f"{count:,} {name.replace('_', ' ')}" for name, count in usage.items() if isinstance(count, int)
        ]
        parts.append(f"Judge: {', '.join(tokens)}.")
    return "\n\n".join([*parts, *([LEGEND] if counted(run.rows) else [])])


def _remark(system: str, rows: Sequence[Row]) -> str:
    """What the table leaves out."""
    remarks = []
    if unlabelled := Counter(row["outcome"] for row in rows if not row["scored"] and row["status"] == "ok"):
        outcomes = ", ".join(f"{count} {outcome}" for outcome, count in unlabelled.most_common())
        remarks.append(f"{unlabelled.total()} questions have no label and are not scored ({outcomes}).")
    for status, failed in grouped((row for row in rows if row["status"] != "ok"), "status").items():
        cause = (failed[0]["reason"] or "").partition("\n")[0]
        fate = "keep the offline outcome" if has_outcome(failed[0]) else "are not scored"
        remarks.append(f"{len(failed)} rows have status {status} and {fate}. The first: {cause}")
    return f"{system}: {' '.join(remarks)}" if remarks else ""


def summary_json(run: Run) -> dict[str, Any]:
    def rates(rows: Sequence[Row]) -> dict[str, Any]:
        scores = score(rows)
        return {"cases": len(rows), **{name: getattr(scores, name).as_json() for name in _RATES}}

    results = [
        {
            "corpus": corpus,
            "system": system,
            **rates(rows),
            "precision_if_10_percent_repeat": score(rows).precision_at(RARE_REPEATS),
            "unscored": sum(not row["scored"] for row in rows),
            "statuses": Counter(row["status"] for row in rows),
            "outcomes": Counter(row["outcome"] for row in rows),
            "kinds": {kind: rates(own) for kind, own in grouped(rows, "kind").items()},
        }
        for corpus, of_corpus in grouped(run.rows, "corpus").items()
        for system, rows in grouped(of_corpus, "system").items()
    ]
    return {"run": str(run.folder), "results": results, "judge": run.manifest.settings.get("usage")}
