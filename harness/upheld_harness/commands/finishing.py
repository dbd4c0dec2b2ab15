"""How a command that scored something ends."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import typer

from ..console import note, show, show_json

if TYPE_CHECKING:
    from ..runs import Run


def show_run(run: "Run", by: str | None, as_json: bool) -> None:
    from ..suites import entry_of

    entry = entry_of(run.manifest.suite)
    if by:
        entry.scoring(run)
    sliced = {"by": by} if by else {}
    show_json(entry.summary_json(run, **sliced)) if as_json else show(entry.summary(run, **sliced))


def finish(run: "Run", bounds: Mapping[str, float | None], confident: bool) -> None:
    """Exit 1 if a gate is missed, or if a system gave nothing that could be scored."""
    from ..scoring.gates import missed_gates, useless_systems
    from ..suites import entry_of

    note(f"Run written to {run.folder}")
    statuses = run.select()["status"]
    if failed := int((statuses != "ok").sum()):
        note(f"Warning: {failed} of {len(statuses)} rows have an error, had no usable reply or are excluded.")
    problems = useless_systems(run)
    if given := {name: bound for name, bound in bounds.items() if bound is not None}:
        rubric = entry_of(run.manifest.suite).scoring(run)
        problems += missed_gates(rubric.marks(run), rubric, given, confident=confident)
    if problems:
        note("\n".join(f"FAILED {problem}" for problem in problems))
        raise typer.Exit(1)
