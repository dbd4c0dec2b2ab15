from pathlib import Path
from typing import Annotated

import typer

from ..console import note, show, show_json
from .options import Json

_NAMES_HELP = (
    "matcher, guards, claims, clients, backtest, transcripts, dashboard, activity, overhead, worker or"
    " scoring."
    " Default: all."
)


def bench(
    names: Annotated[list[str] | None, typer.Argument(help=_NAMES_HELP)] = None,
    scale: Annotated[float, typer.Option(min=0.001, max=100, help="Multiply the size of the inputs.")] = 1.0,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if a target is missed.")] = False,
    hermes: Annotated[
        list[Path] | None, typer.Option(help="A host for the worker benchmark. Repeatable.")
    ] = None,
    transcripts: Annotated[
        list[Path] | None, typer.Option(help="Real transcripts for the benchmark of that name. Repeatable.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure speed against the targets, on this machine."""
    from ..bench import results_table, run_benchmarks

    results = run_benchmarks(names or [], scale, hermes or [], transcripts or [])
    if as_json:
        show_json(results.model_dump())
    else:
        show(results_table(results))
    if check and (missed := [each for each in results.measurements if not each.met]):
        note("\n".join(f"MISSED {each.name}: {each.measured}, not {each.target}" for each in missed))
        raise typer.Exit(1)
