from typing import Annotated

import typer

from ..console import show, show_json
from .options import Json

_NAMES_HELP = "matcher, guards, claims, clients, backtest, dashboard or overhead. Default: all."


def bench(
    names: Annotated[list[str] | None, typer.Argument(help=_NAMES_HELP)] = None,
    scale: Annotated[float, typer.Option(min=0.001, max=100, help="Multiply the size of the inputs.")] = 1.0,
    as_json: Json = False,
) -> None:
    """Measure speed against the targets, on this machine."""
    from ..bench import results_table, run_benchmarks

    results = run_benchmarks(names or [], scale)
    if as_json:
        show_json(results.model_dump())
    else:
        show(results_table(results))
