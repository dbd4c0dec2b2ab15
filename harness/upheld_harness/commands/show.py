from pathlib import Path
from typing import Annotated

import typer

from .. import console
from .finishing import show_run
from .options import By, Json


def show(
    run: Annotated[Path, typer.Argument(help="A run's folder.")],
    case: Annotated[str | None, typer.Argument(help="A case's id. Without it, the run's tables.")] = None,
    by: By = None,
    as_json: Json = False,
) -> None:
    """Print a run's tables, or explain one of its decisions."""
    from ..explain import case_rows, explain
    from ..runs import read_run

    opened = read_run(run)
    for damage in opened.damage():
        console.note(f"Warning: {damage}")
    if case is None:
        show_run(opened, by, as_json)
    else:
        rows = case_rows(opened, case)
        console.show_json(rows) if as_json else console.show(explain(rows))
