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
    from ..match import summary, summary_json
    from ..runs import read_run
    from ..scenario import summary_table

    opened = read_run(run)
    for damage in opened.damage():
        console.note(f"Warning: {damage}")
    is_match = opened.manifest.suite == "match"
    if case is not None:
        rows = case_rows(opened, case)
        console.show_json(rows) if as_json else console.show(explain(rows))
    elif as_json:
        console.show_json(summary_json(opened) if is_match else {"run": str(run), "cases": opened.rows})
    else:
        console.show(summary(opened) if is_match else summary_table(opened))
