"""`upheld workers`"""

from pathlib import Path
from typing import Annotated

import typer

from ..console import note, show, show_json
from .options import BaseUrl, ExchangeFolder, Hermes, Json, Model, Out, ProviderEnv, RealProvider


def workers(
    trial: Annotated[Path | None, typer.Argument(help="A trial's file. Default: the bundled one.")] = None,
    out: Out = None,
    condition: Annotated[
        list[str] | None,
        typer.Option(
            help="no-plugin, document, prompt-only, upheld, meanwhile or judge-off. Repeatable. Default: all."
        ),
    ] = None,
    provider: RealProvider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    provider_env: ProviderEnv = None,
    exchange: ExchangeFolder = None,
    hermes: Hermes = None,
    hermes_home: Annotated[
        Path | None,
        typer.Option(help="Keep the homes in this new or empty folder, so that a run can resume."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --hermes-home.")] = False,
    timeout: Annotated[float, typer.Option(help="A reply may take half of these seconds.")] = 600,
    jobs: Annotated[int, typer.Option(min=1, help="Conditions that run at once.")] = 2,
    as_json: Json = False,
) -> None:
    """Let a real model work through a board, with and without Upheld. It runs commands on this machine."""
    from ..suites.scenario import Options
    from ..suites.workers import run_trial, summary, summary_json

    options = Options(
        hermes=hermes,
        hermes_home=hermes_home,
        provider=provider,
        model=model,
        base_url=base_url,
        provider_env=provider_env,
        exchange=exchange,
        timeout=timeout,
        jobs=jobs,
        resume=resume,
    )
    run = run_trial(trial, condition or [], out, options)
    show_json(summary_json(run)) if as_json else show(summary(run))
    note(f"The run and every exchange are in {run.folder}")
    if broken := [row for row in run.rows if row["status"] != "ok"]:
        note("\n".join(f"ERROR {row['case_id']} ({row['system']}): {row['reason']}" for row in broken))
        raise typer.Exit(1)
