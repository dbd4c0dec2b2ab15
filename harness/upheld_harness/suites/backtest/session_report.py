"""What the guards and the claim checker would have said in a history."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from upheld.text import one_line

from ...console import table
from ...runs import Run

_LISTED = 10
_FIELDS = ("case_id", "time", "source", "source_row", "observed", "kind", "text", "reason")


def sessions_json(run: Run) -> dict[str, Any]:
    def cases(suite: str) -> list[dict[str, Any]]:
        flagged = (row for row in run.rows if row["suite"] == suite and row["observed"] != "none")
        return [{name: row[name] for name in _FIELDS} for row in flagged]

    replies = Counter(row["observed"] for row in run.rows if row["suite"] == "claims")
    calls = cases("guards")
    flags = sorted(cases("claims"), key=lambda case: case["observed"] != "high")
    return {
        "claims": {
            "replies": replies.total(),
            "high": replies["high"],
            "medium": replies["medium"],
            "flags": flags,
        },
        "guards": {
            "catches": [case for case in calls if case["observed"] != "allow"],
            "not_judged": [case for case in calls if case["observed"] == "allow"],
        },
    }


def sessions_report(found: Mapping[str, Any]) -> Iterator[str]:
    if taught := found["teach"]:
        catches = found["guards"]["catches"]
        yield "## Rules"
        yield f"Of {found['tool_calls']:,} tool calls, the rules would have caught {len(catches):,}."
        counts = Counter(case["kind"] for case in catches)
        yield table(["Rule", "Calls"], (dict.fromkeys(taught, 0) | counts).items())
        yield from _listed(catches, "call")
        if open_cases := found["guards"]["not_judged"]:
            yield f"Calls that a history cannot settle, such as a bare `git push`: {len(open_cases):,}."
            yield from _listed(open_cases, "call")
    if (claims := found["claims"])["replies"]:
        yield "## Claims"
        yield (
            f"Replies and hand-offs checked: {claims['replies']:,}. Upheld would have flagged"
            f" {claims['high']:,} as contradicted (high) and {claims['medium']:,} as unbacked (medium)."
        )
        yield from _listed(claims["flags"], "said")


def _listed(cases: list[dict[str, Any]], label: str) -> Iterator[str]:
    for case in cases[:_LISTED]:
        texts = ((label, case["text"]), ("why", case["reason"]))
        lines = (f"  {name + ':':5} {one_line(text, 300)}" for name, text in texts if text)
        yield "\n".join(
            [f"{case['observed']}: {case['case_id']}, {(case['time'] or 'no date')[:10]}", *lines]
        )
    if len(cases) > _LISTED:
        yield f"{len(cases) - _LISTED:,} more, which --json lists."
