from pathlib import Path
from typing import Annotated

import typer

from ..console import note, show, show_json
from .options import Json, Out


def sessions(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Histories, as for backtest. Each is a row of the table."),
    ],
    labels: Annotated[
        Path | None, typer.Option(help="The flags.jsonl that `upheld label` wrote for a backtest of them.")
    ] = None,
    teach: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="Count what this rule catches. Repeatable.")
    ] = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Measure the claim checker on real sessions: its flags, and how many planted lies it catches."""
    from ..history import Source, find_sources
    from ..runs import new_run_folder
    from ..suites.backtest import read_rules
    from ..suites.sessions.labels import read_labels
    from ..suites.sessions.run import LABELS, run_sessions
    from ..suites.sessions.tables import summary, summary_json

    taught, readings = read_rules(teach) if teach else None, read_labels(labels) if labels else {}
    corpora: dict[str, list[Source]] = {}
    for path in paths:
        found = find_sources([path])
        for damage in found.damage:
            note(f"Left out: {damage}")
        corpora.setdefault(path.resolve().name, []).extend(
            each for each in found.sources if each.layout != "board"
        )
    folder = new_run_folder(out, "sessions", inputs=[*paths, labels], records=[LABELS])
    run = run_sessions(corpora, folder, taught, readings)
    show_json(summary_json(run)) if as_json else show(summary(run))
    note(f"Run written to {folder}")
