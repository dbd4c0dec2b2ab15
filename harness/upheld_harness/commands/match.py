from pathlib import Path
from typing import Annotated

import typer

from ..console import note, show, show_json
from ..errors import InputError
from .options import BaseUrl, Json, Model, Out, ProviderEnv

_SYSTEM_HELP = (
    "baseline, bm25, minilm, offline, judge or module:callable. Repeatable. Default: baseline and offline."
)


def match(
    corpus: Annotated[
        list[Path], typer.Argument(help="Questions as JSON Lines, CSV or Parquet, or a folder of them.")
    ],
    system: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_SYSTEM_HELP)] = None,
    out: Out = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Run this many questions of each corpus.")] = None,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Keep the corpus's text out of the run.")
    ] = False,
    base_url: BaseUrl = None,
    model: Model = None,
    provider_env: ProviderEnv = None,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="Calls to the endpoint at a time.")] = 4,
    retries: Annotated[int, typer.Option(min=0, max=10, help="Retries of a call that failed.")] = 3,
    timeout: Annotated[float, typer.Option(min=0.01, help="Seconds to wait for each call.")] = 120,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="Limit the length of each reply.")] = None,
    cache: Annotated[
        Path | None, typer.Option(help="The endpoint's cache. Default: in the run's folder.")
    ] = None,
    write_prompts: Annotated[
        Path | None, typer.Option(help="Write the judge's unanswered prompts as {id, messages}, and stop.")
    ] = None,
    replies: Annotated[
        Path | None, typer.Option(help="Take the judge's replies from {id, text} lines.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score matchers on labelled questions."""
    from dataclasses import replace

    from ..corpus import read_corpora
    from ..runs import new_run_folder
    from ..suites.match import Plan, run_match, summary, summary_json
    from ..suites.match import replies as files
    from ..suites.match.endpoint import Endpoint, ask_all
    from ..suites.match.plugin import judge_prompts
    from ..suites.match.run import load_system

    for_judge = bool(base_url or write_prompts or replies)
    systems = list(dict.fromkeys(system or (["offline", "judge"] if for_judge else ["baseline", "offline"])))
    if for_judge != ("judge" in systems):
        raise InputError("--system judge goes with --base-url and --model, or --replies, or --write-prompts")
    if base_url and not model:
        raise InputError("--base-url needs --model")
    for name in set(systems) - {"judge"}:
        load_system(name)  # A mistyped name should fail before any paid call.

    corpora = read_corpora(corpus)
    plan = Plan(systems, sample, not no_text, model, files.read_replies(replies) if replies else {})
    prompts = judge_prompts(plan.sampled(corpora)) if base_url or write_prompts else {}
    unanswered = {id: messages for id, messages in prompts.items() if id not in plan.replies}
    if write_prompts:
        if write_prompts.resolve() in {path.resolve() for path in (*corpus, *filter(None, [replies]))}:
            raise InputError("--write-prompts would overwrite an input", write_prompts)
        files.write_prompts(write_prompts, unanswered)
        if as_json:
            show_json({"prompts": len(unanswered), "file": str(write_prompts)})
        note(f"Wrote {len(unanswered)} prompts to {write_prompts}")
        return

    folder = new_run_folder(out, "match")
    if base_url and model:
        endpoint = Endpoint(base_url, model, provider_env, jobs, retries, timeout, max_tokens)
        note(f"Asking {model} about {len(unanswered)} questions. To resume, run again with --out {folder}")
        answered, cached = ask_all(endpoint, unanswered, cache or folder / "cache.jsonl")
        note(f"{cached} of the replies came from the cache.")
        plan = replace(plan, replies={**plan.replies, **answered})
    run = run_match(corpora, plan, folder)
    if as_json:
        show_json(summary_json(run))
    else:
        show(summary(run))
    if failed := sum(row["status"] != "ok" for row in run.rows):
        note(f"Warning: {failed} of {len(run.rows)} rows have an error or are excluded.")
    note(f"Run written to {folder}")
