"""A match run as tables for people, and as JSON."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ...output import Block, Table
from ...output.scores import results_json
from ...runs import Run
from ...scoring import Rate, Rubric
from ...scoring.vetoes import TITLES, Scores, veto_marks
from ..scored import scored_summary
from .calls import calls_blocks, calls_json

RARE_REPEATS = 0.1

_HEADLINES = ("precision", "recall", "false_veto_rate", "top3_recall")


def _mark(run: Run) -> pd.DataFrame:
    newer = [name for name in ("sent_back", "shown") if name in run.columns]
    return veto_marks(run.select("scored", "outcome", "candidates", "confidence", *newer))


RUBRIC = Rubric(
    TITLES,
    _mark,
    tables=(
        _HEADLINES,
        ("repeats_sent_back", "others_sent_back", "repeats_stopped", "right_ruling_shown", "unrelated_shown"),
    ),
    sliced=("precision", "recall", "false_veto_rate", "repeats_stopped", "others_sent_back"),
    compared=("accuracy", "precision", "recall", "false_veto_rate", "repeats_stopped"),
    baselines=("baseline", "bm25", "minilm"),
    labels={
        "baseline": "Word matcher (precedent-log's, rebuilt)",
        "bm25": "BM25",
        "minilm": "MiniLM embeddings",
        "offline": "Upheld, offline",
        "judge": "Upheld, judge",
    },
    derived={
        f"Precision if {RARE_REPEATS:.0%} are repeats": lambda found: Scores.of(found).precision_at(
            RARE_REPEATS
        )
    },
    noun="questions",
)


def summary(run: Run, *, by_kind: bool = True, by: str | None = None) -> str:
    return scored_summary(run, RUBRIC, by, by_kind, calls_blocks(run))


def summary_json(run: Run, *, by: str | None = None) -> dict[str, Any]:
    results = results_json(run, RUBRIC, by)
    for own in results:
        scores = Scores(*(Rate(own[name]["count"], own[name]["total"]) for name in _HEADLINES))
        own["precision_if_10_percent_repeat"] = scores.precision_at(RARE_REPEATS)
    usage = run.manifest.settings.get("usage")
    return {"run": str(run.folder), "results": results, "judge": usage, "judges": calls_json(run)}


def misses(run: Run) -> Iterator[Block]:
    """The cases themselves, so it is for corpora that may be tuned on."""
    marks = RUBRIC.marks(run)
    cases = run.select("case_id", "kind", "text", "rulings")
    lists = (
        ("Wrong vetoes:", "precision", 0),
        ("The right ruling is not among the first three:", "top3_recall", -1),
    )
    for title, measure, position in lists:
        missed = cases[marks[measure] == 0].fillna({"kind": "", "text": ""})
        lines = [
            [case, kind, text, rulings[position] if len(rulings) else ""]
            for case, kind, text, rulings in zip(
                missed["case_id"], missed["kind"], missed["text"], missed["rulings"], strict=True
            )
        ]
        yield from (title, Table(["Case", "Kind", "Question", "Ruling"], lines) if lines else "None.")
