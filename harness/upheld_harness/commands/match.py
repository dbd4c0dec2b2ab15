from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from . import options
from .finishing import finish, show_run
from .judging import write_unanswered

if TYPE_CHECKING:
    from ..corpus import Corpus

_SYSTEM_HELP = (
    "baseline, bm25, minilm, offline, judge or module:callable. Repeatable. Default: baseline and offline."
)
_SECONDS_HELP = "A reply that took longer counts as none. Default: the plugin's rulings.judge_seconds."


def match(
    corpus: Annotated[
        list[Path], typer.Argument(help="Questions as JSON Lines, CSV or Parquet, or a folder of them.")
    ],
    system: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_SYSTEM_HELP)] = None,
    out: options.Out = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Run this many questions of each corpus.")] = None,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Keep the corpus's text out of the run.")
    ] = False,
    encoding: options.Encoding = None,
    by: options.By = None,
    min_precision: options.MinPrecision = None,
    min_recall: options.MinRecall = None,
    min_stopped: options.MinStopped = None,
    max_false_vetoes: options.MaxFalseVetoes = None,
    max_sent_back: options.MaxSentBack = None,
    max_errors: options.MaxErrors = None,
    confident: options.Confident = False,
    base_url: options.BaseUrl = None,
    model: Annotated[
        list[str] | None, typer.Option(help="The judge's name at the provider. Repeat it to compare several.")
    ] = None,
    provider_env: options.ProviderEnv = None,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="Calls to the endpoint at a time.")] = 4,
    retries: Annotated[int, typer.Option(min=0, max=10, help="Retries of a call that failed.")] = 3,
    timeout: Annotated[float, typer.Option(min=0.01, help="Seconds to wait for each call.")] = 120,
    judge_seconds: Annotated[float | None, typer.Option(min=0.001, help=_SECONDS_HELP)] = None,
    max_tokens: options.MaxTokens = None,
    cache: Annotated[
        Path | None, typer.Option(help="The endpoint's cache. Default: in the run's folder.")
    ] = None,
    write_prompts: options.WritePrompts = None,
    replies: options.Replies = None,
    as_json: options.Json = False,
) -> None:
    """Score matchers on labelled questions."""
    from ..asking.gathering import Asking, drop_cache
    from ..asking.replies import REPLIES
    from ..corpus import read_corpora
    from ..runs import new_run_folder
    from ..suites.match import Plan, run_match
    from ..suites.match.judge import PLUGIN_SECONDS, judge_prompts

    systems = _systems(system, bool(base_url or write_prompts or replies))
    asking = Asking(model or [], replies, base_url, provider_env, jobs, retries, timeout, max_tokens, cache)
    judges, corpora = asking.recorded(), read_corpora(corpus, encoding)
    _check_column(corpora, by)
    inputs = [*(each.path for each in corpora), replies]
    plan = Plan(
        systems,
        sample,
        not no_text,
        judges=judges,
        judge_seconds=judge_seconds or PLUGIN_SECONDS,
        kept_columns=[by] if by else [],
    )
    prompts = judge_prompts(plan.sampled(corpora)) if base_url or write_prompts else {}
    if write_prompts:
        write_unanswered(write_prompts, prompts, judges, inputs, as_json)
        return
    records = [REPLIES] if "judge" in systems and not no_text else []
    folder = new_run_folder(out, "match", inputs=[*inputs, cache], records=records)
    if base_url:
        asking.ask(judges, prompts, folder)
    run = run_match(corpora, plan, folder)
    if no_text and not cache:
        drop_cache(folder)
    show_run(run, by, as_json)
    bounds = {
        "min_precision": min_precision,
        "min_recall": min_recall,
        "min_repeats_stopped": min_stopped,
        "max_false_veto_rate": max_false_vetoes,
        "max_others_sent_back": max_sent_back,
        "max_errors": max_errors,
    }
    finish(run, bounds, confident)


def _systems(named: list[str] | None, for_judge: bool) -> list[str]:
    from ..suites.match.run import load_system

    systems = list(dict.fromkeys(named or (["offline", "judge"] if for_judge else ["baseline", "offline"])))
    if for_judge != ("judge" in systems):
        raise InputError("--system judge goes with --base-url and --model, or --replies, or --write-prompts")
    for name in set(systems) - {"judge"}:
        load_system(name)  # A mistyped name should fail before any paid call.
    return systems


def _check_column(corpora: "list[Corpus]", by: str | None) -> None:
    from ..runs.rows import check_column
    from ..suites.match.run import COLUMNS

    check_column(by, (query.extras for corpus in corpora for query in corpus.queries), COLUMNS)
