from pathlib import Path
from typing import Annotated

import typer

from .. import console
from .options import Json


def show(
    run: Annotated[Path, typer.Argument(help="A run's folder.")],
    case: Annotated[str | None, typer.Argument(help="A case's id. Without it, the run's tables.")] = None,
    as_json: Json = False,
) -> None:
    """Print a run's tables, or explain one of its decisions."""
    from ..explain import case_rows, explain
    from ..runs import read_run
    from ..summaries import summary, summary_json

    opened = read_run(run)
    for damage in opened.damage():
        console.note(f"Warning: {damage}")
    if case is None:
        console.show_json(summary_json(opened)) if as_json else console.show(summary(opened))
    else:
        rows = case_rows(opened, case)
        console.show_json(rows) if as_json else console.show(explain(rows))
