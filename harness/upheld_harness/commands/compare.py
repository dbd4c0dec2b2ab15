from typing import Annotated

import typer

from ..console import note, show, show_json
from .options import Json


def compare(
    a: Annotated[str, typer.Argument(help="The earlier run: RUN, or RUN:SYSTEM.")],
    b: Annotated[str, typer.Argument(help="The later run: RUN, or RUN:SYSTEM.")],
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression", help="Exit 1 if B has more wrong vetoes than A, or fewer cases right."
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """Compare two runs on the cases that they share."""
    from ..scoring.comparison import compare_runs, read_side

    comparisons = compare_runs(read_side(a), read_side(b))
    if as_json:
        show_json({"comparisons": [comparison.as_json() for comparison in comparisons]})
    else:
        show("\n\n".join(f"{comparison.headline()}\n\n{comparison.flips()}" for comparison in comparisons))
    regressions = [f"Regression in {each.b}: {what}" for each in comparisons for what in each.regressions]
    if fail_on_regression and regressions:
        note("\n".join(regressions))
        raise typer.Exit(1)
