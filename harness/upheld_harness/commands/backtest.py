from pathlib import Path
from typing import Annotated

import typer

from ..console import note
from ..errors import InputError
from . import options
from .finishing import finish, show_run
from .judging import write_unanswered

_PATHS_HELP = (
    "Hermes homes, databases, exports, Claude Code or Codex transcripts, or folders of them."
    " Default: your Hermes home."
)


def backtest(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", help=_PATHS_HELP)] = None,
    out: options.Out = None,
    rulings: Annotated[
        Path | None, typer.Option(help="Try these rulings instead of the history's own answers.")
    ] = None,
    encoding: options.Encoding = None,
    teach: Annotated[
        list[str] | None,
        typer.Option(metavar="RULE", help="Try this rule beside the installed ones. Repeatable."),
    ] = None,
    system: Annotated[
        str | None, typer.Option(metavar="NAME", help="offline (the default), judge or module:callable.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Report only from then on: 7d, 12h or 2027-01-31.")
    ] = None,
    board: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this board and its workers. Repeatable.")
    ] = None,
    setting: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="Use this in place of the installed setting. Repeatable."
        ),
    ] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Replay the bundled, made-up history.")] = False,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Keep the history's text out of the run.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=32, help="Processes that read sessions. Default: by their size.")
    ] = None,
    base_url: options.BaseUrl = None,
    model: options.Model = None,
    provider_env: options.ProviderEnv = None,
    max_tokens: options.MaxTokens = None,
    write_prompts: options.WritePrompts = None,
    replies: options.Replies = None,
    as_json: options.Json = False,
) -> None:
    """Show what the plugin would have decided on your own history. Only reads it."""
    import gc

    from ..asking import Asking
    from ..suites.backtest.request import Request
    from ..suites.backtest.run import private_files

    for_judge = bool(base_url or write_prompts or replies)
    system = system or ("judge" if for_judge else "offline")
    if for_judge != (system == "judge"):
        raise InputError("--system judge goes with --base-url and --model, or --replies, or --write-prompts")
    if bad := [pair for pair in setting or () if "=" not in pair]:
        raise InputError(f"--set takes KEY=VALUE, such as rulings.veto=enforce, not {bad[0]!r}")
    gc.set_threshold(50_000)  # A replay keeps most of what it makes, so frequent collections find nothing.
    request = Request(
        paths or [],
        sample=sample,
        rulings=rulings,
        encoding=encoding,
        teach=teach or [],
        system=system,
        asking=Asking([model] if model else [], replies, base_url, provider_env, max_tokens=max_tokens),
        since=since,
        boards=board or [],
        settings=dict(pair.split("=", 1) for pair in setting or ()),
        keep_text=not no_text,
        jobs=jobs,
    )
    if write_prompts:
        note("The prompts hold your history's questions and answers as they are, with no secret masked.")
        with private_files():
            write_unanswered(write_prompts, request.prompts(), {None: {}}, [rulings, replies], as_json)
        return
    run = request.run(out)
    show_run(run, None, as_json)
    finish(run, {}, confident=False)
