"""Every job on the bundled corpora, and the one screen that sums it up."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from .bundled import bundled
from .corpus import read_corpora
from .output import Block, Table, markdown
from .output.parts import Cell
from .runs import Run, new_run_folder
from .scoring import Rate, rates
from .suites import entry_of, labelled
from .suites.match import Plan, run_match
from .suites.scenario import DEFAULT_SCENARIO

SCENARIOS = ("real-blocks", DEFAULT_SCENARIO)

_REAL_SHAPED = "questions-realistic-heldout"
_VETO_MEASURES = {
    "false_veto_rate": "Wrongly vetoed",
    "repeats_stopped": "Repeats stopped",
    "others_sent_back": "Others sent back once",
}
_JOBS = {"guards": "Guards", "claims": "Claim checks", "clients": "Client look-ups"}


def score_corpora(folder: Path) -> dict[str, Run]:
    """A run for each suite, by its name. The real-shaped questions come first."""
    files = sorted(
        bundled("corpora").glob("questions-*.jsonl"), key=lambda path: (path.stem != _REAL_SHAPED, path)
    )
    plan = Plan(("baseline", "bm25", "offline"))
    runs = {"match": run_match(read_corpora(files), plan, new_run_folder(folder / "match", "match"))}
    for name in labelled.SUITES:
        suite = labelled.load_suite(name)
        cases = labelled.read_cases(suite, sorted(bundled("corpora").glob(f"{name}-*.jsonl")))
        runs[name] = labelled.run_suite(
            suite, cases, list(suite.systems), new_run_folder(folder / name, name)
        )
    return runs


def digest(runs: Mapping[str, Run]) -> str:
    return markdown(_blocks(runs))


def _blocks(runs: Mapping[str, Run]) -> Iterator[Block]:
    yield "The veto without a model, on held-out questions. A repeat is one that a saved answer settles."
    systems = {"offline": "Upheld", "baseline": "A word matcher"}
    lines: list[list[Cell]] = [
        [label, *_rates(runs["match"], _REAL_SHAPED, name, *_VETO_MEASURES)]
        for name, label in systems.items()
    ]
    yield Table(["System", *_VETO_MEASURES.values()], lines)
    yield (
        "Without a model, Upheld vetoes only exact repeats, and sends a close match back for the worker to"
        " check.\nAs installed, your own model decides. That needs a key, so its figures are in the README."
    )
    yield "The other jobs, as the share of held-out cases decided rightly:"
    lines = [
        [
            title,
            *(_rates(runs[name], f"{name}-heldout", each, "accuracy")[0] for each in ("upheld", "baseline")),
        ]
        for name, title in _JOBS.items()
    ]
    yield Table(["Job", "Upheld", "A plain baseline"], lines)
    yield (
        "In brackets: the count and its 95% interval. All these cases are model-written and model-labelled.\n"
        "On other people's rules and sessions, guards and claim checks do much worse: see the README."
    )
    if played := runs.get("scenario"):
        passed = sum(row["passed"] is True for row in played.rows)
        yield (
            f"Real Hermes {played.manifest.hermes_version}: {passed} of {len(played.rows)} steps passed."
            " Its model was scripted, which proves integration, never judgement."
        )


def _rates(run: Run, corpus: str, system: str, *measures: str) -> list[Rate]:
    marks = entry_of(run.manifest.suite).scoring(run).marks(run)
    return list(rates(marks[(marks["corpus"] == corpus) & (marks["system"] == system)], measures).values())
