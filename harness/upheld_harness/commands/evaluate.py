from typing import Annotated

import typer

from ..console import note, show, show_json
from .options import Hermes, Json, Out


def evaluate(
    out: Out = None,
    hermes: Hermes = None,
    no_scenario: Annotated[bool, typer.Option("--no-scenario", help="Only score the corpora.")] = False,
    as_json: Json = False,
) -> None:
    """Score each job on the bundled corpora, and drive a real Hermes worker. Needs no API key."""
    from ..bundled import bundled
    from ..corpus import read_corpora
    from ..output.scores import LEGEND
    from ..runs import new_run_folder
    from ..suites import labelled
    from ..suites.match import Plan, run_match, summary, summary_json
    from ..suites.scenario import DEFAULT_SCENARIO, Options, failures, run_scenarios, summary_table

    folder = new_run_folder(out, "evaluate")
    note("Scoring the bundled corpora")
    corpora = read_corpora(sorted(bundled("corpora").glob("questions-*.jsonl")))
    matched = run_match(
        corpora, Plan(("baseline", "bm25", "offline")), new_run_folder(folder / "match", "match")
    )
    results = {"match": summary_json(matched)}
    tables = [summary(matched, by_kind=False)]
    for name in labelled.SUITES:
        suite = labelled.load_suite(name)
        cases = labelled.read_cases(suite, sorted(bundled("corpora").glob(f"{name}-*.jsonl")))
        run = labelled.run_suite(suite, cases, list(suite.systems), new_run_folder(folder / name, name))
        results[name] = labelled.summary_json(run)
        tables.append(labelled.summary(run, by_kind=False))
    if not as_json:
        caveat = "The corpora are model-written and model-labelled. Only the held-out ones were not tuned on."
        show("\n\n".join([*(each.removesuffix(LEGEND).rstrip() for each in tables), LEGEND, caveat]))
    failed = []
    if not no_scenario:
        played = run_scenarios(
            [DEFAULT_SCENARIO], folder / "scenario", Options(modes=("enforce",), hermes=hermes)
        )
        failed = failures(played)
        results["scenario"] = {"run": str(played.folder), "failures": len(failed), "rows": played.rows}
        if not as_json:
            show(f"\n## Real Hermes: {DEFAULT_SCENARIO}\n\n{summary_table(played)}")
    if as_json:
        show_json(results)
    note(f"Runs written to {folder}")
    if failed:
        note("\n".join(f"FAILED {row['case_id']}: {row['reason']}" for row in failed))
        raise typer.Exit(1)
