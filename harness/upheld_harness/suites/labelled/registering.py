"""A labelled suite's entry in the registry."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ...output.parts import Plot
from ...runs import CorpusDigest, Run
from ..entry import Entry, Remaking
from ..functions import stored_encoding, stored_functions, stored_systems
from ..scored import scored_sections
from .cases import corpus_digest, read_named
from .run import run_suite
from .suite import Suite
from .tables import rubric_of, summary, summary_json

_LABELS_DRAWN = 10


def entry_for(suite: Suite[Any], baseline: str = "Baseline") -> Entry:
    """`baseline` is what a README calls the system of that name."""
    rubric = rubric_of(suite, {"baseline": baseline, "upheld": "Upheld"})
    behind = {"accuracy": ("See the wrong ones", {"verdict": "wrong"})}

    def remake(run: Run, files: Mapping[str, Path], systems: Sequence[str], folder: Path) -> Run:
        functions, encoding = stored_functions(run, systems), stored_encoding(run)
        cases = read_named(suite, files, encoding)
        kept = run.manifest.settings.get("only_columns")
        only = list(map(str, kept)) if isinstance(kept, list) else None
        return run_suite(
            suite,
            cases,
            systems,
            folder,
            functions=functions,
            sources=files,
            encoding=encoding,
            only_columns=only,
        )

    def digests(run: Run, files: Mapping[str, Path]) -> list[CorpusDigest]:
        return [corpus_digest(*each) for each in read_named(suite, files, stored_encoding(run)).items()]

    return Entry(
        f"{suite.name.title()} on labelled cases",
        summary,
        summary_json,
        lambda run: scored_sections(run, rubric, _by_label, behind),
        rubric,
        remaking=Remaking(
            digests,
            lambda run: stored_systems(run, suite.systems),
            remake,
        ),
    )


def _by_label(marks: pd.DataFrame) -> Plot:
    """The first system, on the commonest labels: where a label is a client's id, there may be hundreds."""
    from ...output import plots

    name = marks["name"].iloc[0]
    counts = marks[marks["name"] == name].groupby("expected")["accuracy"].agg(["sum", "count"])
    counts = counts.nlargest(_LABELS_DRAWN, "count")
    right, wrong = list(counts["sum"]), list(counts["count"] - counts["sum"])
    series = {"right": (plots.BLUE, right), "wrong": (plots.RED, wrong)}
    return plots.bars(f"How {name} did, by expected label.", "Cases", list(counts.index), series)
