from typing import Annotated

import typer

from ..console import note, show, show_json
from ..errors import InputError
from .options import Json

_RUNS_HELP = "RUN, or RUN:SYSTEM. Two are compared as earlier and later; any other number makes one table."


def compare(
    runs: Annotated[list[str], typer.Argument(metavar="RUN...", help=_RUNS_HELP)],
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression", help="Exit 1 if B has more wrong vetoes than A, or fewer cases right."
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """Compare runs, or the systems of one, on the cases that they share."""
    from ..comparing import paired, ranked, read_choice
    from ..output import markdown
    from ..output.comparisons import difference_blocks, flip_blocks, ranking_blocks

    if fail_on_regression and len(runs) != 2:
        raise InputError("--fail-on-regression takes two runs: the earlier, and the later")
    choices = [read_choice(each) for each in runs]
    if len(choices) != 2:
        ranking = ranked(choices)
        show_json(ranking.as_json()) if as_json else show(markdown(ranking_blocks(ranking)))
        return
    pairs = paired(*choices)
    if as_json:
        show_json({"comparisons": [pair.as_json() for pair in pairs]})
    else:
        show(markdown(block for pair in pairs for block in (*difference_blocks(pair), *flip_blocks(pair))))
    regressions = [f"Regression in {pair.b.name}: {what}" for pair in pairs for what in pair.regressions]
    if fail_on_regression and regressions:
        note("\n".join(regressions))
        raise typer.Exit(1)
