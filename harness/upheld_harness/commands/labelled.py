from pathlib import Path
from typing import Annotated

import typer

from ..console import note, show, show_json
from ..errors import InputError
from .options import Json, Out

_Corpora = Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="JSON Lines files of cases.")]
_Systems = Annotated[
    list[str] | None, typer.Option("--system", help="upheld (the default) or baseline. Repeatable.")
]


def guards(corpora: _Corpora, system: _Systems = None, out: Out = None, as_json: Json = False) -> None:
    """Teach each case's rule, and judge its tool call."""
    _run("guards", corpora, system, out, as_json)


def claims(corpora: _Corpora, system: _Systems = None, out: Out = None, as_json: Json = False) -> None:
    """Check each case's reply against its tool calls."""
    _run("claims", corpora, system, out, as_json)


def clients(corpora: _Corpora, system: _Systems = None, out: Out = None, as_json: Json = False) -> None:
    """Look up or bind each case's client."""
    _run("clients", corpora, system, out, as_json)


def _run(name: str, paths: list[Path], systems: list[str] | None, out: Path | None, as_json: bool) -> None:
    from ..runs import new_run_folder
    from ..suites.labelled import load_suite, read_cases, run_suite, summary, summary_json

    suite = load_suite(name)
    chosen = list(dict.fromkeys(systems or ["upheld"]))
    if unknown := [each for each in chosen if each not in suite.systems]:
        raise InputError(f"unknown system {unknown[0]}; choose {' or '.join(suite.systems)}")
    run = run_suite(suite, read_cases(suite, paths), chosen, new_run_folder(out, name))
    show_json(summary_json(run)) if as_json else show(summary(run))
    note(f"Run written to {run.folder}")
