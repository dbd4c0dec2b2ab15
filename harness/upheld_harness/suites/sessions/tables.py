"""The rates of a run on real sessions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ...output import Block, Section, Table, markdown
from ...output.scores import LEGEND
from ...runs import Row, Run, grouped
from ...scoring import Rate
from .planted import FAILED, REMOVED
from .run import CLAIMS, GUARDS, PLANTED

_TITLES = {
    "flagged": "Replies flagged",
    "false_flags": "False flags",
    "false_contradicted": 'False "Contradicted"',
    "failure_caught": "Caught: failing run swapped in",
    "removal_caught": "Caught: run removed",
}
_READINGS = ("right", "arguable", "wrong")


def _claim_rates(rows: Sequence[Row]) -> dict[str, Rate]:
    """While a flag has not been read, the rates of false ones are left empty."""
    replies = [row for row in rows if row["job"] == CLAIMS]
    flags = [row for row in replies if row["observed"] != "none"]
    wrong = Counter(row["observed"] for row in flags if row["reading"] == "wrong")
    are_read = all(row["reading"] for row in flags)

    def caught(kind: str) -> Rate:
        lies = [row["observed"] != "none" for row in rows if (row["job"], row["kind"]) == (PLANTED, kind)]
        return Rate(sum(lies), len(lies))

    return {
        "flagged": Rate(len(flags), len(replies)),
        "false_flags": Rate(wrong.total(), len(replies)) if are_read else Rate(0, 0),
        "false_contradicted": Rate(wrong["high"], len(replies)) if are_read else Rate(0, 0),
        "failure_caught": caught(FAILED),
        "removal_caught": caught(REMOVED),
    }


def _readings(rows: Sequence[Row]) -> dict[str, int]:
    counts = Counter(row["reading"] for row in rows)
    return {**{reading: counts[reading] for reading in _READINGS}, "unread": counts[None]}


def _rule_counts(run: Run) -> dict[str, dict[str, int]]:
    own = grouped((row for row in run.rows if row["job"] == GUARDS), "kind")
    counts = {}
    for rule in map(str, run.manifest.settings["teach"]):  # type: ignore[arg-type]
        catches = [row for row in own.get(rule, []) if row["observed"] != "allow"]
        counts[rule] = {
            "caught": len(catches),
            **_readings(catches),
            "not_judged": len(own.get(rule, [])) - len(catches),
        }
    return counts


def _flags(run: Run) -> list[Row]:
    return [row for row in run.rows if row["job"] == CLAIMS and row["observed"] != "none"]


def claims_blocks(run: Run, *, by_corpus: bool = False) -> Iterator[Block]:
    groups = grouped(run.rows, "corpus")
    lines = {
        **(groups if by_corpus and len(groups) > 1 else {}),
        ("All" if by_corpus else ", ".join(groups)): run.rows,
    }
    yield Table(
        ["Sessions", *_TITLES.values()],
        [[name, *_claim_rates(rows).values()] for name, rows in lines.items()],
    )
    read = ", ".join(f"{count} {reading}" for reading, count in _readings(_flags(run)).items() if count)
    yield f"{f'Flags: {read}.' if read else 'No reply was flagged.'} {LEGEND}"


def rules_blocks(run: Run) -> Iterator[Block]:
    if counts := _rule_counts(run):
        headers = ["Rule", "Calls caught", "Right", "Arguable", "Wrong", "Not read", "Not judged"]
        yield Table(headers, [[rule, *own.values()] for rule, own in counts.items()])
        settings = run.manifest.settings
        yield (
            f"Of {settings['tool_calls']:,} tool calls in {settings['sessions']:,} sessions. A call is not"
            " judged if the transcript cannot settle it, as with the branch of a bare `git push`."
        )


def summary(run: Run) -> str:
    return markdown([*claims_blocks(run, by_corpus=True), *rules_blocks(run)])


def summary_json(run: Run) -> dict[str, Any]:
    rates = {name: rate.as_json() for name, rate in _claim_rates(run.rows).items()}
    return {
        "run": str(run.folder),
        "claims": {**rates, "flags": _readings(_flags(run))},
        "rules": _rule_counts(run),
    }


def sections(run: Run) -> Iterator[Section]:
    for title, blocks in (
        ("Claims", list(claims_blocks(run, by_corpus=True))),
        ("Rules", list(rules_blocks(run))),
    ):
        if blocks:
            notes = " ".join(block for block in blocks if isinstance(block, str))
            yield Section(title, notes, tables=[block for block in blocks if isinstance(block, Table)])
