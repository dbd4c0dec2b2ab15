from typing import Annotated

import typer

from ..console import note, show, show_json
from ..suites import entry_of
from .options import Hermes, Json, Out


def evaluate(
    out: Out = None,
    hermes: Hermes = None,
    no_scenario: Annotated[bool, typer.Option("--no-scenario", help="Only score the corpora.")] = False,
    as_json: Json = False,
) -> None:
    """Score each job on the bundled corpora, and drive a real Hermes worker. Needs no API key."""
    from ..evaluation import SCENARIOS, digest, score_corpora
    from ..page import write_page
    from ..runs import new_run_folder
    from ..suites.scenario import Options, failures, run_scenarios

    folder = new_run_folder(out, "evaluate")
    note("Scoring the bundled corpora")
    runs = score_corpora(folder)
    if not no_scenario:
        options = Options(modes=("enforce",), hermes=hermes)
        runs["scenario"] = run_scenarios(SCENARIOS, folder / "scenario", options)
    failed = failures(runs["scenario"]) if "scenario" in runs else []
    if as_json:
        results = {name: entry_of(name).summary_json(run) for name, run in runs.items()}
        if played := runs.get("scenario"):
            results["scenario"] = {"run": str(played.folder), "failures": len(failed), "rows": played.rows}
        show_json(results)
    else:
        show(digest(runs))
        show(f"\nEvery question and its decision: {write_page(runs['match'])}")
    note(f"Runs written to {folder}")
    if failed:
        note("\n".join(f"FAILED {row['case_id']}: {row['reason']}" for row in failed))
        raise typer.Exit(1)
