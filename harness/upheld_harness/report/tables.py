"""Every generated table, by the name that marks its place in the README or in a report."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..bench import results_table
from ..console import table
from ..runs import Row
from ..scoring.comparison import Side, compare_runs
from ..suites import faults, labelled
from ..suites.match.tables import LEGEND, grouped, kinds_table, scores_table
from ..suites.scenario import summary_table
from .evidence import Evidence

_SYSTEMS = {
    "baseline": "Word matcher (precedent-log's, rebuilt)",
    "bm25": "BM25",
    "minilm": "MiniLM embeddings",
    "offline": "Upheld, offline",
}
_BASELINES = {"guards": "Substring match", "claims": "Exit codes alone", "clients": "Plain matching"}


class Table(NamedTuple):
    render: Callable[[Evidence], str]
    runs: tuple[str, ...]
    """The evidence that it shows, so that drift in a run can name its tables."""


def _systems(evidence: Evidence, split: str) -> dict[str, list[Row]]:
    # MiniLM has runs of its own, since making them again needs a download.
    return {
        label: evidence.rows(f"{split}-minilm" if system == "minilm" else split, system)
        for system, label in _SYSTEMS.items()
    }


def heldout_systems(evidence: Evidence) -> dict[str, list[Row]]:
    return {**_systems(evidence, "heldout"), "Upheld, strong judge": evidence.rows("judge-strong", "judge")}


def _judges(evidence: Evidence) -> str:
    parts = []
    for name in ("judge-strong", "judge-small"):
        run = evidence.run(name)
        judged, usage = evidence.rows(name, "judge"), run.manifest.settings.get("usage")
        counts = ", ".join(f"{n:,} {k.replace('_', ' ')}" for k, n in dict(usage).items() if n)  # type: ignore[arg-type]
        parts += [
            f"**{run.manifest.settings.get('model')}**: {len(judged)} held-out questions; {counts}.",
            scores_table({"Offline stage alone": evidence.rows(name, "offline"), "With this judge": judged}),
            table(["What became of the call", "Questions"], sorted(Counter(map(_fate, judged)).items())),
        ]
    return "\n\n".join(parts)


def _fate(row: Row) -> str:
    said = (row["reason"] or "").rpartition("\n")[2]
    if not said.startswith("judge: "):
        return "none was needed"
    if row["outcome"] == "veto":
        return "a veto"
    return "ignored: it failed a control question" if "control" in said else said.removeprefix("judge: ")


def _comparison(evidence: Evidence) -> str:
    run = evidence.run("heldout")
    return compare_runs(Side(run, ["baseline"]), Side(run, ["offline"]))[0].headline()


def _public(evidence: Evidence) -> str:
    groups = {
        f"{corpus}, {system}": rows
        for corpus, of_corpus in grouped(evidence.run("public").rows, "corpus").items()
        for system, rows in grouped(of_corpus, "system").items()
    }
    return scores_table(groups, "Corpus and system")


def _misses(evidence: Evidence) -> str:
    """Of the dev corpora only: reading the held-out misses would be the start of tuning on them."""
    rows = evidence.rows("dev", "offline")
    wrong = [row for row in rows if row["observed"] not in (None, row["expected"])]
    unranked = [row for row in rows if row["expected"] and row["expected"] not in row["candidates"]]
    headers = ["Case", "Kind", "Question"]
    return "\n\n".join(
        [
            "### Wrong vetoes",
            table(
                [*headers, "Vetoed by"],
                [[r["case_id"], r["kind"], r["text"], r["rulings"][0]] for r in wrong],
            ),
            "### The right ruling is not among the first three",
            table(
                [*headers, "Ruling"],
                [[r["case_id"], r["kind"], r["text"], r["rulings"][-1]] for r in unranked],
            ),
        ]
    )


def _labelled(suite: str, held_out: bool, evidence: Evidence) -> str:
    systems = {_BASELINES[suite]: "baseline", "Upheld": "upheld"}
    groups = {
        name: [row for row in evidence.rows(suite, system) if row["corpus"].endswith("-heldout") == held_out]
        for name, system in systems.items()
    }
    return labelled.scores_table(suite, groups)


def _labelled_kinds(suite: str, evidence: Evidence) -> str:
    rows = [row for row in evidence.run(suite).rows if row["corpus"].endswith("-heldout")]
    return labelled.kinds_table(grouped(rows, "system"))


def _labelled_tables(suite: str) -> dict[str, Table]:
    return {
        suite: Table(partial(_labelled, suite, True), (suite,)),
        f"{suite}-kinds": Table(partial(_labelled_kinds, suite), (suite,)),
        f"{suite}-dev": Table(partial(_labelled, suite, False), (suite,)),
    }


TABLES = {
    **{name: each for suite in labelled.SUITES for name, each in _labelled_tables(suite).items()},
    "heldout": Table(
        lambda evidence: f"{scores_table(heldout_systems(evidence))}\n\n{LEGEND}",
        ("heldout", "heldout-minilm", "judge-strong"),
    ),
    "heldout-kinds": Table(
        lambda evidence: kinds_table(
            {name: evidence.rows("heldout", name) for name in ("baseline", "offline")}
        ),
        ("heldout",),
    ),
    "comparison": Table(_comparison, ("heldout",)),
    "judges": Table(_judges, ("judge-strong", "judge-small")),
    "dev": Table(lambda evidence: scores_table(_systems(evidence, "dev")), ("dev", "dev-minilm")),
    "dev-misses": Table(_misses, ("dev",)),
    "public": Table(_public, ("public",)),
    "scenarios": Table(lambda evidence: summary_table(evidence.run("scenarios")), ("scenarios",)),
    "faults": Table(lambda evidence: faults.summary(evidence.run("faults")), ("faults",)),
    "speed": Table(lambda evidence: results_table(evidence.speed()), ()),
}

REPORTS = {
    "matcher.md": {
        "Held-out questions": "heldout",
        "Held-out questions by kind": "heldout-kinds",
        "The offline stage against the word matcher": "comparison",
        "Judges": "judges",
        "Dev questions, on which the offline stage was tuned": "dev",
        "Public intent data": "public",
    },
    **{
        f"{suite}.md": {
            "Held-out cases": suite,
            "Held-out cases by kind": f"{suite}-kinds",
            "Dev cases, on which it was tuned": f"{suite}-dev",
        }
        for suite in labelled.SUITES
    },
    "misses.md": {"The offline stage's misses on the dev corpora": "dev-misses"},
    "scenarios.md": {"Real-Hermes scenarios": "scenarios"},
    "speed.md": {"Speed": "speed"},
}
