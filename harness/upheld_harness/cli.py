"""The `upheld` command. Exit codes: 0 done, 1 a check or gate failed, 2 bad input or usage."""

import io
import sys

import typer

from .commands.backtest import backtest
from .commands.bench import bench
from .commands.compare import compare
from .commands.evaluate import evaluate
from .commands.faults import faults
from .commands.install import install
from .commands.label import label
from .commands.labelled import claims, clients, guards
from .commands.match import match
from .commands.report import report
from .commands.scenario import scenario
from .commands.show import show
from .console import note
from .errors import InputError

app = typer.Typer(
    help="Measure the decisions of the Upheld plugin for Hermes Agent.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_SUITES = (evaluate, match, guards, claims, clients, backtest, label, scenario, faults)
for command in (*_SUITES, compare, show, report, bench, install):
    app.command()(command)


def main() -> None:
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # An ASCII terminal should cost a character, not the results.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="upheld")
    except InputError as error:
        note(f"upheld: {error}")
        sys.exit(2)
    except OSError as error:
        note(f"upheld: {error.filename}: {error.strerror}" if error.filename else f"upheld: {error}")
        sys.exit(2)
