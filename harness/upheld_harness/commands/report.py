from pathlib import Path
from typing import Annotated

import typer

from ..console import note, show, show_json
from ..errors import InputError
from .options import Json


def report(
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit 1 if anything has drifted.")
    ] = False,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="First make the runs again with today's code.")
    ] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="RUN", help="Write RUN/report.html instead: one page that loads nothing."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Fill each `<!-- table: evidence/NAME -->` in the Markdown pages under the current folder."""
    if html is not None:
        if check or rerun:
            raise InputError("--html writes one run's page, so it does not go with --check or --rerun")
        _write_page(html, as_json)
        return

    from ..report import find_drift, regenerate, rerun_evidence

    if check and rerun:
        raise InputError("--check changes nothing, so it does not go with --rerun")
    if rerun:
        rerun_evidence(Path())
    if check:
        drift = find_drift(Path())
        lines = drift or ["The tables, the evidence and the code agree."]
    else:
        drift, written = [], [str(path) for path in regenerate(Path())]
        lines = [f"Wrote {path}" for path in written] or ["Everything is up to date."]
    if as_json:
        show_json({"ok": not drift, "drift": drift} if check else {"written": written})
    else:
        show("\n".join(lines))
    if drift:
        note(
            "If the change is intended, `upheld report --rerun` brings the evidence"
            " and the tables up to date."
        )
        raise typer.Exit(1)


def _write_page(folder: Path, as_json: bool) -> None:
    from ..runs import read_run

    run = read_run(folder)

    from ..page import write_page  # After the run is read, so that a wrong path does not wait for matplotlib.

    path = write_page(run)
    show_json({"written": [str(path)]}) if as_json else show(f"Wrote {path}")
