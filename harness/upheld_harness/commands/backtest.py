from pathlib import Path
from typing import Annotated

import typer

from ..console import note, show, show_json
from ..errors import InputError
from .options import Json, Out

_PATHS_HELP = "Hermes homes, databases, exports, trajectories, or folders of them. Default: your Hermes home."


def backtest(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", help=_PATHS_HELP)] = None,
    out: Out = None,
    rulings: Annotated[
        Path | None, typer.Option(help="Try these rulings instead of the history's own answers.")
    ] = None,
    teach: Annotated[
        list[str] | None,
        typer.Option(metavar="RULE", help="Show what this rule would have caught. Repeatable."),
    ] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Replay the bundled, made-up history.")] = False,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Keep the history's text out of the run.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=32, help="Processes that read sessions. Default: by their size.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show what the plugin would have decided on your own history. Only reads it."""
    import gc
    from contextlib import ExitStack

    from ..history import find_sources
    from ..runs import read_run
    from ..suites.backtest import (
        backtest_folder,
        read_rules,
        read_trial,
        run_backtest,
        sample_history,
        summary,
        summary_json,
    )

    if sample and paths:
        raise InputError("--sample replays the bundled history, so it takes no path")
    gc.set_threshold(50_000)  # A replay keeps most of what it makes, so frequent collections find nothing.
    trial = read_trial(rulings) if rulings else None
    taught = read_rules(teach) if teach else None
    with ExitStack() as stack:
        found = find_sources([stack.enter_context(sample_history())] if sample else paths or [])
        folder = backtest_folder(out, found, [rulings])
        run_backtest(
            found, folder, trial=trial, taught=taught, keep_text=not no_text, sample=sample, jobs=jobs
        )
    run = read_run(folder)
    show_json(summary_json(run)) if as_json else show(summary(run))
    note(f"Run written to {folder}")
    if not no_text and any(row["outcome"] in ("veto", "suggest") for row in run.rows):
        note(f"To mark its decisions right or wrong: upheld label {folder}")
