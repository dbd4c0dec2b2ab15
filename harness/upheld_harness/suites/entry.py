"""What a suite tells the rest of the harness."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..output import Block, Section
from ..runs import CorpusDigest, Run
from ..scoring import Rubric


class Remaking(NamedTuple):
    """How to make a stored run again from its corpora, which are given by name."""

    digests: Callable[[Run, Mapping[str, Path]], Sequence[CorpusDigest]]
    systems: Callable[[Run], Sequence[str]]
    """Those of the run's systems that need nothing but the project's files."""
    run: Callable[[Run, Mapping[str, Path], Sequence[str], Path], Run]
    """Runs these systems as the run did, into a folder."""


@dataclass(frozen=True)
class Entry:
    title: str
    """Of the HTML page."""
    summary: Callable[..., str]
    """Of a run, for a terminal. With a rubric, it and `summary_json` also take `by`, a column to slice by."""
    summary_json: Callable[..., dict[str, Any]]
    sections: Callable[[Run], Iterable[Section]]
    """Of the HTML page."""
    rubric: Rubric | None = None
    """For a suite whose cases have labels."""
    views: Mapping[str, Callable[[Run], Iterable[Block]]] = field(default_factory=dict)
    """Further tables for a README, by their names after `show=`."""
    remaking: Remaking | None = None
    rederive: Callable[[Run], Sequence[dict[str, Any]]] | None = None
    """The rows again, from the files that the run recorded."""
    transcripts: Callable[[Run], Iterable[object]] = lambda run: ()

    def scoring(self, run: Run) -> Rubric:
        if self.rubric is None:
            raise InputError(f"a {run.manifest.suite} run has no labels to be scored by", run.folder)
        return self.rubric
