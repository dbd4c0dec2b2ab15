"""The suite in the registry."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd
from pydantic import BaseModel, ValidationError

from ...asking.gathering import Asking
from ...asking.replies import REPLIES
from ...corpus import Corpus, read_corpus
from ...errors import InputError, describe
from ...output import Section, Table
from ...output.parts import Plot
from ...runs import Run
from ...scoring.thresholds import curves
from ..entry import Entry, Remaking
from ..functions import stored_encoding, stored_functions, stored_systems
from ..scored import scored_sections
from .calls import calls_blocks
from .judge import PLUGIN_SECONDS
from .run import Plan, run_match
from .tables import RUBRIC, misses, summary, summary_json

_BEHIND = {
    "precision": ("See the wrong vetoes", {"verdict": "wrong veto"}),
    "recall": ("See the missed repeats", {"verdict": "missed"}),
    "repeats_stopped": ("See the repeats that were not vetoed", {"verdict": "missed"}),
    "false_veto_rate": ("See them", {"verdict": "wrong veto", "expected": ""}),
}


class _Settings(BaseModel):
    sample: int | None = None
    text: bool = True
    model: str | None = None
    judge_seconds: float = PLUGIN_SECONDS
    kept_columns: list[str] = []


def _sections(run: Run) -> Iterator[Section]:
    yield from scored_sections(run, RUBRIC, _curves, _BEHIND, _lead)
    if tables := [block for block in calls_blocks(run) if isinstance(block, Table)]:
        intro = (
            "What became of each call. After an unusable reply the offline outcome stands, as in a worker."
        )
        yield Section("Judges", intro, tables=tables)


def _lead(marks: pd.DataFrame) -> tuple[Sequence[str], str] | None:
    """Precision and recall count only vetoes, so they say next to nothing of a system that sends back."""
    if marks["repeats_sent_back"].sum() <= marks["recall"].sum():
        return None
    return ("false_veto_rate", "repeats_stopped", "others_sent_back", "right_ruling_shown"), (
        "It sent back more repeats than it vetoed. A question that is sent back is refused once, for the"
        " worker to check against the ruling. Precision and recall, below, count only vetoes."
    )


def _curves(marks: pd.DataFrame) -> Plot:
    from ...output import plots

    return plots.curves("A marker is the system as configured; a line sweeps its threshold.", curves(marks))


def _corpora(run: Run, files: Mapping[str, Path]) -> list[Corpus]:
    return [read_corpus(path, name, stored_encoding(run)) for name, path in files.items()]


def _remakeable(run: Run) -> list[str]:
    # MiniLM is left out because it needs a download.
    return stored_systems(run, ["baseline", "bm25", "offline", *["judge"] * (REPLIES in run.manifest.files)])


def _remake(run: Run, files: Mapping[str, Path], systems: Sequence[str], folder: Path) -> Run:
    try:
        stored = _Settings.model_validate(run.manifest.settings)
    except ValidationError as error:
        raise InputError(f"the manifest's settings are damaged ({describe(error)})", run.folder) from None
    asking = Asking(
        [stored.model] if stored.model else [], run.folder / REPLIES if "judge" in systems else None
    )
    plan = Plan(
        systems,
        stored.sample,
        stored.text,
        judges=asking.recorded(),
        judge_seconds=stored.judge_seconds,
        functions=stored_functions(run, systems),
        kept_columns=stored.kept_columns,
    )
    return run_match(_corpora(run, files), plan, folder)


ENTRY = Entry(
    "Matching questions to rulings",
    summary,
    summary_json,
    _sections,
    RUBRIC,
    views={"judges": calls_blocks, "misses": misses},
    remaking=Remaking(
        lambda run, files: [corpus.digest for corpus in _corpora(run, files)], _remakeable, _remake
    ),
)
