"""`upheld scenario`"""

from pathlib import Path
from typing import Annotated

import typer

from ..console import note, show, show_json, table
from .options import BaseUrl, ExchangeFolder, Json, Model, Out, ProviderEnv, RealProvider


def scenario(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME|PATH]...", help="Bundled scenarios, files or folders. Default: all."),
    ] = None,
    out: Out = None,
    mode: Annotated[
        list[str] | None,
        typer.Option(help="enforce, advisory or no-plugin. Repeatable. Default: all; one on a second host."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A plugin setting, such as rulings.restore=false."),
    ] = None,
    hermes: Annotated[
        list[Path] | None,
        typer.Option(help="A hermes executable. Repeatable. Default: the one beside upheld, then PATH."),
    ] = None,
    gateway: Annotated[
        bool, typer.Option("--gateway", help="Let a real `hermes gateway` start the workers.")
    ] = False,
    hermes_home: Annotated[
        Path | None, typer.Option(help="Keep the throwaway homes in this folder, which must be new or empty.")
    ] = None,
    provider: RealProvider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    provider_env: ProviderEnv = None,
    exchange: ExchangeFolder = None,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, help="Cap each reply of a real provider. Default: its own cap.")
    ] = None,
    repeats: Annotated[int, typer.Option(min=1, max=1000, help="Attempts per scenario and mode.")] = 1,
    timeout: Annotated[float, typer.Option(help="Seconds allowed to each worker, chat or command.")] = 300,
    jobs: Annotated[int, typer.Option(min=1, help="Attempts that run at once.")] = 2,
    fail_fast: Annotated[
        bool, typer.Option("--fail-fast", help="End each attempt at its first failed step.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Keep the attempts in --out that passed, if nothing has changed.")
    ] = False,
    list_only: Annotated[
        bool, typer.Option("--list", help="Check and list the scenarios; run none.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Drive real Hermes workers and chats through scenarios, with a scripted or a real provider."""
    from ..suites.scenario import (
        Options,
        failures,
        find_scenarios,
        parse_settings,
        run_scenarios,
        summary_table,
        unscored,
    )

    if list_only:
        found = find_scenarios(names or [])
        if as_json:
            show_json([{"name": s.name, "modes": s.modes, "about": s.about} for s in found])
        else:
            show(
                table(["Scenario", "Modes", "About"], [(s.name, ", ".join(s.modes), s.about) for s in found])
            )
        return
    options = Options(
        modes=tuple(mode or Options.modes),
        settings=parse_settings(settings or []),
        hermes=hermes[0] if hermes else None,
        other_hosts=hermes[1:] if hermes else (),
        one_mode_on_others=not mode,
        gateway=gateway,
        max_tokens=max_tokens,
        resume=resume,
        hermes_home=hermes_home,
        provider=provider,
        model=model,
        base_url=base_url,
        provider_env=provider_env,
        exchange=exchange,
        repeats=repeats,
        timeout=timeout,
        jobs=jobs,
        fail_fast=fail_fast,
    )
    run = run_scenarios(names or [], out, options)
    failed = failures(run)
    if as_json:
        show_json({"run": str(run.folder), "failures": len(failed), "rows": run.rows})
    else:
        show(summary_table(run))
        for row in failed:
            verdict = "ERROR" if row["status"] == "error" else "FAILED"
            show(f"{verdict} {row['case_id']} ({row['system']}): {row['reason']}")
    note(f"The run and its transcripts are in {run.folder}")
    if why := unscored(run):
        note(f"Nothing was scored: {why}")
    if failed or why:
        raise typer.Exit(1)
