"""The sections of a run whose cases have labels: one for each corpus."""

from collections.abc import Iterator, Mapping, Sequence

from ..output import plots
from ..output.cases import OURS, verdict
from ..output.parts import Headline, Plot, Section, cases_link, table_from
from ..runs import Row, Run
from ..scoring.scores import counted, curve
from ..suites import labelled
from ..suites.labelled.tables import measures, rate
from ..suites.match import Rate, score
from ..suites.match import tables as match_tables
from ..suites.match.tables import LEGEND, grouped


def sections(run: Run) -> Iterator[Section]:
    for corpus, rows in grouped(run.rows, "corpus").items():
        by_system = grouped(rows, "system")
        order = [name for name in dict.fromkeys([*OURS, *by_system]) if name in by_system]
        systems = {name: by_system[name] for name in order}
        if counted(rows):
            yield _section(run.manifest.suite, corpus, systems)
        else:
            links = [cases_link("See its cases", corpus=corpus)]
            yield Section(corpus, "No case here has both a label and an outcome to score.", links=links)


def _section(suite: str, corpus: str, systems: Mapping[str, Sequence[Row]]) -> Section:
    rates = {name: _rates(suite, rows) for name, rows in systems.items()}
    first, rows = next(iter(systems.items()))
    drawn = [plots.intervals("Each system's rates, with their 95% intervals.", rates)]
    if suite == "match":
        scores, kinds = match_tables.scores_table(systems), match_tables.kinds_table(systems)
        drawn.append(_curves(systems))
    else:
        scores, kinds = labelled.scores_table(suite, systems), labelled.kinds_table(systems)
        drawn.append(_labels(first, rows))
    to_wrong = cases_link(f"See what {first} got wrong", corpus=corpus, system=first, verdict="wrong")
    left_out = len(rows) - len(counted(rows))
    return Section(
        corpus,
        f"Headline figures are for {first}, on {len(rows) - left_out:,} cases."
        + (f" Another {left_out:,} have no label or no outcome, and are not scored." if left_out else "")
        + f" {LEGEND}",
        headlines=[Headline.of(title, own, _beside(rates, title)) for title, own in rates[first].items()],
        plots=drawn,
        tables=[
            table_from(scores),
            *([table_from(kinds, "By kind")] if any(r["kind"] for r in rows) else []),
        ],
        links=[to_wrong] if any(verdict(row) == "wrong" for row in rows) else [],
    )


def _rates(suite: str, rows: Sequence[Row]) -> dict[str, Rate]:
    if suite != "match":
        return {measure.title: rate(measure, rows) for measure in measures(suite).values()}
    scores = score(rows)
    return {
        "Veto precision": scores.precision,
        "Recall": scores.recall,
        "False vetoes": scores.false_veto_rate,
        "Top-3 recall": scores.top3_recall,
    }


def _beside(rates: Mapping[str, Mapping[str, Rate]], title: str) -> str:
    others = ((name, own[title].value) for name, own in list(rates.items())[1:])
    return " · ".join(f"{name} {value:.1%}" for name, value in others if value is not None)


def _curves(systems: Mapping[str, Sequence[Row]]) -> Plot:
    lines = {}
    for name, rows in systems.items():
        scores = score(rows)
        lines[name] = (scores.recall, scores.precision, [] if name == "judge" else curve(rows))
    return plots.curves("A marker is the system as configured; a line sweeps its threshold.", lines)


def _labels(system: str, rows: Sequence[Row]) -> Plot:
    """The commonest labels only: where a label is a client's id, there may be hundreds."""
    labels = sorted(grouped(counted(rows), "expected").items(), key=lambda label: -len(label[1]))[:10]
    right = [sum(row["observed"] == row["expected"] for row in own) for _, own in labels]
    wrong = [len(own) - count for (_, own), count in zip(labels, right, strict=True)]
    series = {"right": (plots.BLUE, right), "wrong": (plots.RED, wrong)}
    return plots.bars(f"How {system} did, by expected label.", "Cases", [name for name, _ in labels], series)
