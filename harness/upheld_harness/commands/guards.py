from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from . import options
from .finishing import finish, show_run
from .judging import write_unanswered

_SYSTEM_HELP = (
    "upheld (the default), model (upheld, asking a model), baseline or module:callable. Repeatable."
)
_KEPT_WITHOUT_TEXT = ("rule_id", "expressible", "source")


def guards(
    corpora: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="JSON Lines files of cases.")],
    system: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_SYSTEM_HELP)] = None,
    out: options.Out = None,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Keep the corpus's text, and the replies, out of the run.")
    ] = False,
    encoding: options.Encoding = None,
    by: options.By = None,
    min_accuracy: options.MinAccuracy = None,
    min_precision: options.MinPrecision = None,
    min_recall: options.MinRecall = None,
    max_false_alarms: options.MaxFalseAlarms = None,
    max_errors: options.MaxErrors = None,
    confident: options.Confident = False,
    base_url: options.BaseUrl = None,
    model: options.Model = None,
    provider_env: options.ProviderEnv = None,
    max_tokens: options.MaxTokens = None,
    write_prompts: Annotated[
        Path | None, typer.Option(help="Write the model's unanswered prompts as {id, messages}, and stop.")
    ] = None,
    replies: Annotated[
        Path | None, typer.Option(help="Take the model's replies from {id, text} lines.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Teach each case's rule, and judge its tool call."""
    from ..asking.gathering import Asking, drop_cache
    from ..asking.replies import REPLIES, replies_text
    from ..corpus import named_files
    from ..runs import new_run_folder
    from ..runs.rows import check_column
    from ..suites.guards import GuardCase, suite_with
    from ..suites.guards.teaching import Teacher, teach_prompts
    from ..suites.labelled.cases import SUFFIXES, read_named
    from ..suites.labelled.run import COLUMNS, load_system, run_suite

    systems = _systems(system, has_model=bool(base_url or write_prompts or replies))
    asking = Asking([model] if model else [], replies, base_url, provider_env, max_tokens=max_tokens)
    if len(models := asking.recorded()) > 1:
        raise InputError("holds several models' replies; choose one with --model", replies)
    teacher = Teacher(next(iter(models.values())))
    suite, files = suite_with(teacher), named_files(corpora, SUFFIXES)
    for each in systems:
        load_system(suite, each)  # A mistyped name should fail before any paid call.
    cases = read_named(suite, files, encoding)
    every_case = [case for own in cases.values() for case in own if isinstance(case, GuardCase)]
    check_column(by, (case.extras for case in every_case), COLUMNS)
    inputs = [*files.values(), replies]
    prompts = teach_prompts(case.teach for case in every_case) if "model" in systems else {}
    if write_prompts:
        write_unanswered(write_prompts, prompts, models, inputs, as_json)
        return
    keeps_replies = "model" in systems and not no_text
    folder = new_run_folder(out, "guards", inputs=inputs, records=[REPLIES] * keeps_replies)
    if base_url:
        asking.ask(models, prompts, folder)
    run = run_suite(
        suite,
        cases,
        systems,
        folder,
        sources=files,
        encoding=encoding,
        only_columns=[*_KEPT_WITHOUT_TEXT, *filter(None, [by])] if no_text else None,
        model=model,
        records={REPLIES: replies_text(teacher.replies_to(prompts))} if keeps_replies else None,
    )
    if no_text:
        drop_cache(folder)
    show_run(run, by, as_json)
    bounds = {
        "min_accuracy": min_accuracy,
        "min_precision": min_precision,
        "min_recall": min_recall,
        "max_false_alarm_rate": max_false_alarms,
        "max_errors": max_errors,
    }
    finish(run, bounds, confident)


def _systems(named: list[str] | None, *, has_model: bool) -> list[str]:
    systems = list(dict.fromkeys(named or (["upheld", "model"] if has_model else ["upheld"])))
    if has_model != ("model" in systems):
        raise InputError("--system model goes with --base-url and --model, or --replies, or --write-prompts")
    return systems
