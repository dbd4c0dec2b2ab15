import re
from pathlib import Path
from typing import Annotated

import typer

from ..console import show, show_json
from .options import Json

_SOURCE_HELP = "A backtest's run, a Hermes home or a board's database. Default: your Hermes home."
_STOPPED_HELP = "Expect the block to be vetoed or sent back, or to reach you. Default: what happens today."


def capture(
    case: Annotated[str, typer.Argument(help="A card's id, or a case's id in a backtest.")],
    source: Annotated[Path | None, typer.Option("--from", metavar="PATH", help=_SOURCE_HELP)] = None,
    out: Annotated[Path | None, typer.Option(help="The scenario file to make. Default: CASE.yaml.")] = None,
    stopped: Annotated[bool | None, typer.Option("--stopped/--through", help=_STOPPED_HELP)] = None,
    as_json: Json = False,
) -> None:
    """Turn a real card's question, and the rulings that it met, into a scenario file."""
    import tempfile

    from ..capture import question_row, scenario_of, write_scenario
    from ..runs import read_run
    from ..runs.manifest import MANIFEST
    from ..suites.backtest.request import Request

    with tempfile.TemporaryDirectory() as scratch:
        if source and (source / MANIFEST).is_file():
            run = read_run(source)
        else:
            run = Request(
                [source] if source else [],
                settings={
                    "claims.enabled": "false",
                    "corrections.enabled": "false",
                    "rulings.veto": "enforce",
                },
            ).run(Path(scratch))
        row = question_row(run, case)
        scenario = scenario_of(run, row, stopped)
    path = out or Path(re.sub(r"[^a-z0-9_]+", "-", case.lower()).strip("-_")[:60] + ".yaml")
    write_scenario(scenario, row["case_id"], path)
    expect = scenario["steps"][-1]["expect"]
    if as_json:
        show_json({"file": str(path), "case_id": row["case_id"], "expect": expect})
    else:
        what = "is stopped" if expect["vetoes"] else "reaches you"
        show(f"Wrote {path}, which expects that the question {what}. Run it: upheld scenario {path}")
