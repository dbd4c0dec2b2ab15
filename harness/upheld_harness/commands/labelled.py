from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from . import options
from .finishing import finish, show_run

_ABOUT = {
    "claims": "Check each case's reply against its tool calls.",
    "clients": "Look up or bind each case's client.",
}
_SYSTEM_HELP = "upheld (the default), baseline or module:callable. Repeatable."


def labelled_command(name: str) -> Callable[..., None]:
    def command(
        corpora: Annotated[
            list[Path], typer.Argument(metavar="CORPUS...", help="JSON Lines files of cases.")
        ],
        system: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_SYSTEM_HELP)] = None,
        out: options.Out = None,
        encoding: options.Encoding = None,
        by: options.By = None,
        min_accuracy: options.MinAccuracy = None,
        min_precision: options.MinPrecision = None,
        min_recall: options.MinRecall = None,
        max_false_alarms: options.MaxFalseAlarms = None,
        max_errors: options.MaxErrors = None,
        confident: options.Confident = False,
        as_json: options.Json = False,
    ) -> None:
        from ..corpus import named_files
        from ..runs import new_run_folder
        from ..runs.rows import check_column
        from ..suites.labelled.cases import SUFFIXES, read_named
        from ..suites.labelled.run import COLUMNS, load_suite, load_system, run_suite

        suite, files = load_suite(name), named_files(corpora, SUFFIXES)
        systems = list(dict.fromkeys(system or ["upheld"]))
        for each in systems:
            load_system(suite, each)
        bounds = {
            "min_accuracy": min_accuracy,
            "min_precision": min_precision,
            "min_recall": min_recall,
            "max_false_alarm_rate": max_false_alarms,
            "max_errors": max_errors,
        }
        for gate, bound in bounds.items():
            if bound is not None and gate[4:] not in ("accuracy", "errors", *suite.measures):
                raise InputError(f"the {name} suite does not measure {gate[4:].replace('_', ' ')}")
        cases = read_named(suite, files, encoding)
        check_column(by, (case.extras for own in cases.values() for case in own), COLUMNS)
        folder = new_run_folder(out, name, inputs=files.values())
        run = run_suite(suite, cases, systems, folder, sources=files, encoding=encoding)
        show_run(run, by, as_json)
        finish(run, bounds, confident)

    command.__name__, command.__doc__ = name, _ABOUT.get(name, f"Score the {name} suite on labelled cases.")
    return command
