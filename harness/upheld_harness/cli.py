"""The `upheld` command. Exit codes: 0 done, 1 a check or gate failed, 2 bad input or usage."""

import io
import sys
from functools import cache
from typing import Annotated

import typer

from upheld import __version__

from .commands.backtest import backtest
from .commands.bench import bench
from .commands.capture import capture
from .commands.compare import compare
from .commands.evaluate import evaluate
from .commands.faults import faults
from .commands.guards import guards
from .commands.install import install, uninstall
from .commands.label import label
from .commands.labelled import labelled_command
from .commands.match import match
from .commands.report import report
from .commands.scenario import scenario
from .commands.sessions import sessions
from .commands.show import show
from .commands.threshold import threshold
from .commands.workers import workers
from .console import note
from .errors import InputError
from .suites import suite_names


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"upheld {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def new_app() -> typer.Typer:
    app = typer.Typer(
        help="Measure the decisions of the Upheld plugin for Hermes Agent.",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    own = {each.__name__: each for each in (match, guards, backtest, sessions, scenario, workers, faults)}
    suites = [own.get(name) or labelled_command(name) for name in suite_names()]
    for command in (
        evaluate,
        *suites,
        label,
        capture,
        compare,
        threshold,
        show,
        report,
        bench,
        install,
        uninstall,
    ):
        app.command()(command)
    return app


app = new_app()
# Reading every command's annotations takes longer than most commands do, so a process does it once.
_command_of = cache(typer.main.get_command)


def main() -> None:
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # An ASCII terminal should cost a character, not the results.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _command_of(app)(prog_name="upheld")
    except InputError as error:
        note(f"upheld: {error}")
        sys.exit(2)
    except OSError as error:
        note(f"upheld: {error.filename}: {error.strerror}" if error.filename else f"upheld: {error}")
        sys.exit(2)
