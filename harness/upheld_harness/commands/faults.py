from typing import Annotated

import typer

from ..console import note, show, show_json
from .options import Json, Out


def faults(
    kills: Annotated[
        int, typer.Option(min=0, max=100_000, help="How many writes to kill, shared among the stores.")
    ] = 1000,
    seed: Annotated[int, typer.Option(help="Chooses where writes are killed and files are damaged.")] = 0,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Crowd, kill, starve and damage throwaway stores; exit 1 if one breaks its promise."""
    from ..runs import new_run_folder
    from ..suites.faults import Effort, failures, run_faults, summary, summary_json

    run = run_faults(new_run_folder(out, "faults"), Effort(kills=kills), seed)
    show_json(summary_json(run)) if as_json else show(summary(run))
    note(f"Run written to {run.folder}")
    if failures(run):
        raise typer.Exit(1)
