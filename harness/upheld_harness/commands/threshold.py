from typing import Annotated

import typer

from ..console import show, show_json
from .options import Json

_COST_HELP = "Choose the cheapest threshold, if a wrong veto costs as much as answering this many repeats."
_ERROR_HELP = "Choose the most recall at which at most this share of vetoes is wrong, with 95% confidence."


def threshold(
    run: Annotated[str, typer.Argument(help="A match run: RUN, or RUN:SYSTEM.")],
    cost: Annotated[float | None, typer.Option(help=_COST_HELP)] = None,
    repeats: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="For --cost: real questions that are repeats. Default: 0.1."),
    ] = None,
    max_error: Annotated[float | None, typer.Option(metavar="SHARE", help=_ERROR_HELP)] = None,
    as_json: Json = False,
) -> None:
    """Sweep a matcher's threshold, show its calibration, and choose where to veto."""
    from ..choosing import choose_point, rated_marks
    from ..comparing import read_choice
    from ..output import markdown
    from ..output.thresholds import threshold_blocks, thresholds_json
    from ..scoring.thresholds import calibration, sweep

    opened, systems = read_choice(run)
    marks = rated_marks(opened, systems[0] if len(systems) == 1 else None)
    system, points, bands = marks["system"].iloc[0], sweep(marks), calibration(marks)
    choice = choose_point(points, cost, repeats, max_error)
    if as_json:
        show_json({"run": str(opened.folder), "system": system, **thresholds_json(points, bands, choice)})
    else:
        show(markdown([f"## {system}", *threshold_blocks(points, bands, choice)]))
    if max_error is not None and choice and choice.point is None:
        raise typer.Exit(1)
