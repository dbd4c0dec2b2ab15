"""What a backtest found, with the disagreements first."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from upheld.text import one_line

from ...console import table
from ...runs import Row, Run
from .run import DAMAGE
from .session_report import sessions_json, sessions_report

_LISTED = 10
_CASE_FIELDS = ("case_id", "time", "observed", "text", "applied", "answer")
_OUTCOMES = {
    "veto": "Would have vetoed",
    "suggest": "Would have suggested a ruling",
    "pass": "Nothing related",
}


def summary_json(run: Run) -> dict[str, Any]:
    rows = [row for row in run.rows if row["suite"] == "veto"]
    vetoes = [row for row in rows if row["outcome"] == "veto"]
    agreement = Counter(row["agreement"] or "unanswered" for row in vetoes)
    clusters: dict[str, list[Row]] = defaultdict(list)
    boards: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        clusters[row["cluster"]].append(row)
        boards[row["board"]].append(row)
    repeated = (own for own in clusters.values() if len(own) > 1 or own[0]["blocks"] > 1)
    return {
        "run": str(run.folder),
        "disagreements": [_case(row) for row in vetoes if row["agreement"] == "differs"],
        "unclear": [_case(row) for row in vetoes if row["agreement"] == "unclear"],
        "agreement": {name: agreement[name] for name in ("differs", "unclear", "agrees", "unanswered")},
        **_totals(rows),
        "outcomes": {name: _totals([row for row in rows if row["outcome"] == name]) for name in _OUTCOMES},
        "boards": {
            board: {
                **_totals(own),
                **{name: sum(row["outcome"] == name for row in own) for name in _OUTCOMES},
            }
            for board, own in boards.items()
        },
        "clusters": [
            {**_totals(own), "text": own[0]["text"], "cases": [row["case_id"] for row in own]}
            for own in sorted(repeated, key=lambda own: (-len(own), -own[0]["blocks"]))
        ],
        **sessions_json(run),
        **run.manifest.settings,
    }


def _case(row: Row) -> dict[str, Any]:
    return {name: row[name] for name in _CASE_FIELDS}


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


def summary(run: Run) -> str:
    found = summary_json(run)
    parts = ["This history is synthetic: it was made up to show the report."] if found["sample"] else []
    if found["questions"]:
        parts += [*_disagreements(found), *_questions(found), *_clusters(found["clusters"])]
    else:
        parts.append("No worker asked a question through `kanban_block` in this history.")
    return "\n\n".join([*parts, *sessions_report(found), *_reading(found)])


def _disagreements(found: Mapping[str, Any]) -> Iterator[str]:
    counts = found["agreement"]
    yield "## Where the later answer differs from the ruling"
    if not (vetoes := sum(counts.values())):
        yield "Upheld would have vetoed nothing, so no answer can differ."
        return
    yield (
        f"Upheld would have vetoed {_count(vetoes, 'question')}. The person's later answer differs in"
        f" {counts['differs']:,}, is unclear in {counts['unclear']:,} and agrees in {counts['agrees']:,};"
        f" {counts['unanswered']:,} got no answer."
    )
    for verdict, cases in (("DIFFERS", found["disagreements"]), ("Unclear", found["unclear"])):
        for case in cases[:_LISTED]:
            lines = [
                f"{verdict}: {case['case_id']}, {(case['time'] or 'no date')[:10]}, ruling {case['observed']}"
            ]
            texts = (("asked", case["text"]), ("ruling", case["applied"]), ("answered", case["answer"]))
            yield "\n".join(
                [*lines, *(f"  {name + ':':9} {one_line(text, 300)}" for name, text in texts if text)]
            )
        if len(cases) > _LISTED:
            yield f"{verdict}: {len(cases) - _LISTED:,} more, which --json lists."


def _questions(found: Mapping[str, Any]) -> Iterator[str]:
    yield "## Questions"
    given = found["rulings"]
    basis = (
        f"Each was tried against {given['file']} ({_count(given['count'], 'ruling')}), whatever its date."
        if given
        else "Each saw only the answers given before it on its board."
    )
    yield (
        f"Workers asked {_count(found['questions'], 'question')} in {_count(found['blocks'], 'block')};"
        f" {found['answered']:,} got an answer. {basis} No model judged them."
    )
    yield table(
        ["Decision", "Questions", "Really waited", "Median wait", "No release seen"],
        (
            (
                _OUTCOMES[name],
                own["questions"],
                duration(own["waited_seconds"]),
                duration(own["median_wait_seconds"]),
                own["not_released"],
            )
            for name, own in found["outcomes"].items()
        ),
    )
    if len(found["boards"]) > 1:
        yield table(
            ["Board", "Questions", "Would have vetoed", "Would have suggested"],
            ((name, own["questions"], own["veto"], own["suggest"]) for name, own in found["boards"].items()),
        )


def _clusters(clusters: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    if not clusters:
        return
    yield "## Repeats"
    yield table(
        ["Question", "Cards", "Blocks", "Really waited"],
        (
            (
                one_line(own["text"] or own["cases"][0], 80),
                own["questions"],
                own["blocks"],
                duration(own["waited_seconds"]),
            )
            for own in clusters[:_LISTED]
        ),
    )
    if len(clusters) > _LISTED:
        yield f"{len(clusters) - _LISTED:,} more, which --json lists."


def _reading(found: Mapping[str, Any]) -> Iterator[str]:
    yield "## What was read"
    sessions, damage = found["sessions"], found["damage"]
    lines = [
        f"Sources: {_counts(Counter(source['layout'] for source in found['sources']))}.",
        f"Sessions: {sessions['sessions']:,} ({sessions['subagents']:,} of subagents), with"
        f" {sessions['events']:,} messages, calls and results.",
    ]
    for title, counts in (
        ("Left out", sessions["skipped"]),
        ("Blocks that ask nothing", found["not_questions"]),
    ):
        lines += [f"{title}: {_counts(counts)}."] if counts else []
    lines.append(f"Damaged rows and files: {damage['count']:,}.")
    lines += [f"  {each}" for each in damage["first"]]
    if damage["count"] > len(damage["first"]):
        lines.append(f"  The run's {DAMAGE} names them all.")
    yield "\n".join(lines)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({number:,})" for name, number in counts.items())


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    for unit, size, least in (("days", 86400, 2), ("h", 3600, 1), ("min", 60, 1)):
        if seconds >= size * least:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds:.0f} s"
