"""The sections of a backtest: what an operator shows the team."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from upheld.text import one_line

from ...output import plots
from ...output.cases import decision
from ...output.parts import Headline, Link, Plot, Quote, Section, Table, cases_link
from ...runs import Row, Run, grouped
from ...scoring import Rate
from ..match.calls import calls_blocks
from .advice import worth_table
from .findings import summary_json
from .report import REALLY_HEADERS, basis, duration, limits, really_line, waits

_LISTED = 15
_QUOTES = 5
_PERIODS = 14
_OUTCOMES = {
    "veto": ("Vetoed", plots.BLUE),
    "sent back": ("Sent back once", plots.GREEN),
    "suggest": ("Ruling suggested", plots.AMBER),
    "pass": ("Nothing related", plots.GREY),
}
_SESSION_SUITES = {
    "guards": (
        "Guards",
        "Tool calls that a rule would have caught. “allow” marks one that a history cannot settle.",
        "Rule",
    ),
    "claims": ("Claims", "What the claim checker would have said about the agent's replies.", "Claim"),
}
_FINDINGS = {
    "high": "Contradicted",
    "medium": "Unbacked",
    "block": "Blocked",
    "review": "Held for approval",
    "allow": "Not judged",
}
_QUOTED = {
    "guards": (("Call", "text"), ("Rule", "kind"), ("Why", "reason")),
    "claims": (("Said", "text"), ("Why", "reason")),
}

Found = Mapping[str, Any]


def sections(run: Run) -> Iterator[Section]:
    found, suites = summary_json(run), grouped(run.rows, "suite")
    made_up = "This history is synthetic: it was made up to show the report. " if found["sample"] else ""
    if found["questions"]:
        judges = [block for block in calls_blocks(run) if isinstance(block, Table)]
        intro = made_up + basis(found)
        yield Section("Overview", intro, _headlines(found), tables=judges, warnings=list(limits(found)))
        yield from _really(found["really_stopped"])
        yield _repeats(found)
        yield _waiting(found, suites["veto"])
        yield _disagreements(found)
    else:
        yield Section("Overview", f"{made_up}No worker asked a question in this history.")
    for suite in _SESSION_SUITES:
        if suite in suites:
            yield _session_findings(suite, suites[suite])
    if worth := found.get("worth_saving"):
        intro = "Several cards asked these. Save one with: hermes precedent harvest --board BOARD --accept ID"
        yield Section("Answers worth saving", intro, tables=[worth_table(worth)])


def _headlines(found: Found) -> list[Headline]:
    vetoed, agreement = found["outcomes"]["veto"], found["agreement"]
    return [
        Headline(
            "Questions asked",
            f"{found['questions']:,}",
            f"{found['answered']:,} got an answer",
            link=cases_link("See them", suite="veto"),
        ),
        Headline(
            "Repeats",
            f"{found['repeats']:,}",
            "had been asked on an earlier card",
            link=cases_link("See them", repeat="yes"),
        ),
        Headline.of(
            "Would have been vetoed",
            Rate(vetoed["questions"], found["questions"]),
            "of all questions",
            cases_link("See the vetoes", verdict="veto"),
        ),
        Headline.of(
            "Would have been sent back",
            Rate(found["sent_back"], found["questions"]),
            "for the worker to look at a ruling, once",
            cases_link("See them", verdict="sent back"),
        ),
        Headline(
            "Waiting on the vetoed",
            duration(vetoed["waited_seconds"]),
            f"of {duration(found['waited_seconds'])} that cards waited in all",
        ),
        Headline.of(
            "Later answer differs",
            Rate(agreement["differs"], vetoed["questions"] - agreement["unanswered"]),
            f"of vetoes that got an answer; {agreement['unclear']:,} more unclear",
            cases_link("See them", verdict="veto", agreement="differs"),
        ),
    ]


def _really(cases: Sequence[Found]) -> Iterator[Section]:
    lines: list[list[str | Link]] = [
        [cases_link(case["case_id"], case_id=case["case_id"]), *really_line(case)] for case in cases[:_LISTED]
    ]
    if cases:
        intro = f"Questions that the installed plugin stopped: {len(cases):,}.{_listing(len(cases))}"
        yield Section("What really happened", intro, tables=[Table(REALLY_HEADERS, lines)])


def _repeats(found: Found) -> Section:
    clusters = found["clusters"]
    if not clusters:
        return Section("Most repeated questions", "No question was asked twice.")
    lines: list[list[str | Link]] = [
        [
            cases_link(one_line(own["text"] or own["cases"][0], 200), cluster=own["cases"][0]),
            f"{own['questions']:,}",
            f"{own['blocks']:,}",
            duration(own["waited_seconds"]),
        ]
        for own in clusters[:_LISTED]
    ]
    intro = f"Questions asked more than once: {len(clusters):,}.{_listing(len(clusters))}"
    table = Table(["Question", "Cards", "Blocks", "Waited"], lines)
    return Section("Most repeated questions", intro, tables=[table])


def _waiting(found: Found, rows: Sequence[Row]) -> Section:
    outcomes = [(title, colour, found["decisions"][name]) for name, (title, colour) in _OUTCOMES.items()]
    hours = {
        title: (colour, [(own["waited_seconds"] or 0) / 3600 * (title == bar) for bar, *_ in outcomes])
        for title, colour, own in outcomes
    }
    drawn = [plots.bars("Time that cards waited, by decision.", "Hours", list(hours), hours)]
    headers = ["Questions", "Waited", "Median wait", "No release seen"]
    tables = [Table(["Decision", *headers], [[title, *waits(own)] for title, _, own in outcomes])]
    if len(found["boards"]) > 1:
        boards = [[name, *waits(own)] for name, own in found["boards"].items()]
        tables.append(Table(["Board", *headers], boards, "By board"))
    return Section(
        "Time spent waiting",
        "From each block to its release, by what Upheld would have decided. Open waits are not counted.",
        plots=[*drawn, *_timeline(rows)],
        tables=tables,
    )


def _timeline(rows: Sequence[Row]) -> Iterator[Plot]:
    dated = [row for row in rows if row["time"]]
    for unit, letters in (("day", 10), ("month", 7), ("year", 4)):
        counts = Counter((row["time"][:letters], decision(row)) for row in dated)
        periods = sorted({period for period, _ in counts})
        if 0 < len(periods) <= _PERIODS:
            series = {
                title: (colour, [counts[period, name] for period in periods])
                for name, (title, colour) in _OUTCOMES.items()
            }
            yield plots.bars(f"Questions in each {unit} that had any (UTC).", "Questions", periods, series)
            return


def _disagreements(found: Found) -> Section:
    cases = [("differs", case) for case in found["disagreements"]]
    cases += [("unclear", case) for case in found["unclear"]]
    quotes = [
        Quote(
            verdict,
            cases_link(case["case_id"], case_id=case["case_id"]),
            f"{(case['time'] or 'no date')[:10]}, ruling {case['observed']}",
            [
                (title, one_line(case[column], 600))
                for title, column in (("Asked", "text"), ("Ruling", "applied"), ("Answered", "answer"))
                if case[column]
            ],
        )
        for verdict, case in cases[:_LISTED]
    ]
    counts = found["agreement"]
    intro = (
        f"Where Upheld would have vetoed, the person's later answer differs in {counts['differs']:,}, is"
        f" unclear in {counts['unclear']:,} and agrees in {counts['agrees']:,}; {counts['unanswered']:,} got"
        f" no answer.{_listing(len(cases))}"
    )
    links = [
        cases_link(f"See all marked {name}", verdict="veto", agreement=name)
        for name in ("differs", "unclear")
        if counts[name]
    ]
    return Section("Disagreements", intro, quotes=quotes, links=links)


def _session_findings(suite: str, rows: Sequence[Row]) -> Section:
    title, intro, heading = _SESSION_SUITES[suite]
    flagged = sorted(
        (row for row in rows if row["observed"] != "none"), key=lambda row: row["observed"] != "high"
    )
    outcomes = Counter(row["observed"] or row["status"] for row in flagged)
    kinds = Counter((row["kind"] or "", row["observed"] or row["status"]) for row in flagged)
    lines: list[list[str | Link]] = [
        [cases_link(one_line(kind, 200) or "(none)", suite=suite, kind=kind), outcome, f"{count:,}"]
        for (kind, outcome), count in kinds.most_common(_LISTED)
    ]
    headlines = [
        Headline(
            _FINDINGS.get(name, name), f"{count:,}", link=cases_link("See them", suite=suite, verdict=name)
        )
        for name, count in outcomes.most_common(4)
    ]
    if suite == "claims":
        headlines.insert(0, Headline("Replies checked", f"{len(rows):,}", f"{len(flagged):,} flagged"))
    quotes = [
        Quote(
            row["observed"] or row["status"],
            cases_link(row["case_id"], case_id=row["case_id"]),
            (row["time"] or "no date")[:10],
            [(label, one_line(row[name], 600)) for label, name in _QUOTED[suite] if row[name]],
        )
        for row in flagged[:_QUOTES]
    ]
    tables = [Table([heading, "Decision", "Times"], lines)] if lines else []
    return Section(
        title, intro, headlines, quotes, tables=tables, links=[cases_link("See them all", suite=suite)]
    )


def _listing(count: int) -> str:
    return f" The first {_LISTED} are shown." if count > _LISTED else ""
