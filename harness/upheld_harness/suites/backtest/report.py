"""What a backtest found, with the disagreements first."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from upheld.text import one_line

from ...output import Block, Table, markdown
from ...runs import Run
from ..match.calls import calls_blocks
from .advice import advice_blocks
from .findings import summary_json
from .run import DAMAGE
from .session_report import sessions_report
from .verdicts import verdicts_report

DECISION_TITLES = {
    "veto": "Would have vetoed",
    "sent back": "Would have sent back once",
    "suggest": "Would have suggested a ruling",
    "pass": "Nothing related",
}

_LISTED = 10
_NOW = {"veto": "vetoes it", "sent back": "sends it back"}


def summary(run: Run) -> str:
    found = summary_json(run)
    blocks: list[Block] = ["This history is synthetic: it was made up to show the report."] * found["sample"]
    if found["questions"]:
        blocks += [*_disagreements(found), *_questions(found), *calls_blocks(run)]
        blocks += [*_really(found["really_stopped"]), *_clusters(found["clusters"])]
    else:
        blocks += ["No worker asked a question through `kanban_block` in this history.", *limits(found)]
    return markdown(
        [*blocks, *verdicts_report(found), *sessions_report(found), *_reading(found), *advice_blocks(found)]
    )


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


def basis(found: Mapping[str, Any]) -> str:
    """What each question was tried against, and by what."""
    if given := found["rulings"]:
        rulings = (
            f"Each was tried against {given['file']} ({_count(given['count'], 'ruling')}), whatever its date."
        )
    else:
        saved = "rulings saved and the " if found.get("installed") else ""
        rulings = f"Each saw only the {saved}answers given before it on its board."
    deciders = {
        "offline": "No model judged them.",
        "judge": f"The judge was {found.get('model') or 'a model'}.",
    }
    return f"{rulings} {deciders.get(found['system']) or 'The matcher was ' + found['system'] + '.'}"


def limits(found: Mapping[str, Any]) -> Iterator[str]:
    """What narrowed the replay, or changed it."""
    if found.get("since"):
        yield f"Reported since {found['since']}. Earlier answers still count as rulings."
    if found.get("only_boards"):
        yield f"Only these boards, and their workers' sessions: {', '.join(found['only_boards'])}."
    if found["clients"]:
        yield f"Answers on a client's cards hold only for that client ({_count(found['clients'], 'client')})."
    for profile, changed in found.get("profiles", {}).items():
        settings = ", ".join(f"{name}={str(value).lower()}" for name, value in changed.items())
        yield f"Settings of the profile {profile}: {settings}."
    if found["advisory"]:
        yield f"Let through only because the veto is advisory: {_count(found['advisory'], 'question')}."
    if failed := found["failed"]:
        first = f" The first: {failed[0]['reason'].splitlines()[0]}" if failed[0]["reason"] else ""
        yield f"Warning: {found['system']} failed on {_count(len(failed), 'question')}.{first}"


def _questions(found: Mapping[str, Any]) -> Iterator[Block]:
    yield "## Questions"
    yield (
        f"Workers asked {_count(found['questions'], 'question')} in {_count(found['blocks'], 'block')};"
        f" {found['repeats']:,} repeated an earlier card's, and {found['answered']:,} got an answer."
        f" {basis(found)}"
    )
    yield from limits(found)
    lines = [[DECISION_TITLES[name], *waits(own)] for name, own in found["decisions"].items()]
    yield Table(["Decision", "Questions", "Really waited", "Median wait", "No release seen"], lines)
    if found["sent_back"]:
        counts = found["sent_back_agreement"]
        yield (
            f"Of those sent back, the later answer agrees with the ruling in {counts['agrees']:,}"
            f" and differs in {counts['differs']:,}. A worker that blocks again goes through."
        )
    if len(found["boards"]) > 1:
        yield Table(
            ["Board", "Questions", "Would have vetoed", "Sent back", "Only suggested"],
            [
                [name, own["questions"], own["veto"], own["sent_back"], own["suggest"] - own["sent_back"]]
                for name, own in found["boards"].items()
            ],
        )


def waits(totals: Mapping[str, Any]) -> list[str]:
    times = [duration(totals["waited_seconds"]), duration(totals["median_wait_seconds"])]
    return [f"{totals['questions']:,}", *times, f"{totals['not_released']:,}"]


def really_line(case: Mapping[str, Any]) -> list[str]:
    """The question, its date, what really happened to it and what the replay does with it."""
    now = _NOW.get(case["decision"], "lets it through")
    return [one_line(case["text"] or "", 80), (case["time"] or "")[:10], case["really"], now]


REALLY_HEADERS = ("Case", "Question", "Date", "Really", "This replay")


def _really(cases: Sequence[Mapping[str, Any]]) -> Iterator[Block]:
    if not cases:
        return
    counts = Counter(case["really"] for case in cases)
    yield "## What really happened"
    yield (
        f"The installed plugin vetoed {_count(counts['vetoed'], 'question')} and sent back"
        f" {counts['sent back']:,}. They are among those above, and `hermes precedent vetoes` lists them."
    )
    yield Table(REALLY_HEADERS, [[case["case_id"], *really_line(case)] for case in cases[-_LISTED:]])


def _clusters(clusters: Sequence[Mapping[str, Any]]) -> Iterator[Block]:
    if not clusters:
        return
    yield "## Repeats"
    yield Table(
        ["Question", "Cards", "Blocks", "Really waited"],
        [
            (
                one_line(own["text"] or own["cases"][0], 80),
                own["questions"],
                own["blocks"],
                duration(own["waited_seconds"]),
            )
            for own in clusters[:_LISTED]
        ],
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
