"""Making a run from Python."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from upheld.rulings.matching import AskModel

from ..asking import REPLIES, Asking, Judges, ask_function
from ..corpus import frame_corpus, named_files, read_corpora
from ..corpus.frames import FRAME, frame_rows
from ..errors import InputError
from ..runs import Run, new_run_folder
from ..suites.functions import Function
from ..suites.labelled import load_suite, run_suite
from ..suites.labelled.cases import SUFFIXES, parse_cases, read_named
from ..suites.match import Plan, run_match
from ..suites.match.judge import judge_prompts
from ..suites.match.run import load_system

PathLike = str | os.PathLike[str]
Cases = PathLike | Sequence[PathLike] | pd.DataFrame
System = str | Function
Systems = System | Iterable[System] | Mapping[str, Function]


def evaluate(
    cases: Cases,
    systems: Systems | None = None,
    *,
    suite: str = "match",
    rulings: pd.DataFrame | None = None,
    judge: AskModel | Mapping[str, AskModel] | PathLike | None = None,
    sample: int | None = None,
    encoding: str | None = None,
    out: PathLike | None = None,
) -> Run:
    """Run systems on labelled cases, as `upheld match`, `guards`, `claims` and `clients` do.

    cases     a file, a folder, a list of those, or a DataFrame with the same columns
    systems   names such as "offline", functions, or functions by name. Default: the baseline and the plugin
    rulings   for questions in a DataFrame, their rulings, unless those are rows of the same frame
    judge     a function from chat messages to the reply's text, several by name, or a file of replies
    out       where to keep the run. Without it, the run's folder lasts until Python exits
    """
    if rulings is not None and not isinstance(cases, pd.DataFrame):
        raise InputError("`rulings` goes with questions in a DataFrame; a file holds its own rulings")
    if suite != "match":
        if any(each is not None for each in (rulings, judge, sample)):
            raise InputError("`rulings`, `judge` and `sample` are for the match suite")
        names, functions = named_systems(["baseline", "upheld"] if systems is None else systems)
        return _evaluate_labelled(suite, cases, names, functions, encoding, out)
    names, functions = named_systems(["baseline", "offline"] if systems is None else systems)
    if judge is None and "judge" in names:
        raise InputError("the system `judge` needs `judge=`: a function, or a file of replies")
    names += ["judge"] if judge is not None and "judge" not in names else []
    for name in {*names} - {"judge", *functions}:
        load_system(name)
    if isinstance(cases, pd.DataFrame):
        corpora = [frame_corpus(cases, rulings)]
    else:
        corpora = read_corpora(paths_of(cases), encoding)
    replies = Path(judge) if isinstance(judge, str | os.PathLike) else None
    inputs = [*(corpus.path for corpus in corpora), replies]
    folder = new_run_folder(folder_for(out), "match", inputs=inputs, records=[REPLIES] if judge else [])
    judges: Judges = Asking(replies=replies).recorded()
    if callable(judge) or isinstance(judge, Mapping):
        prompts = judge_prompts(Plan(names, sample).sampled(corpora))
        asks = judge if isinstance(judge, Mapping) else {_name_of(judge): judge}
        judges = {model: ask_function(ask, prompts) for model, ask in asks.items()}
    return run_match(corpora, Plan(names, sample, judges=judges, functions=functions), folder)


def _evaluate_labelled(
    name: str,
    cases: Cases,
    systems: list[str],
    functions: dict[str, Function],
    encoding: str | None,
    out: PathLike | None,
) -> Run:
    suite = load_suite(name)
    if isinstance(cases, pd.DataFrame):
        rows = ({name: cell for name, cell in row.items() if cell is not None} for row in frame_rows(cases))
        files, corpora = {}, {FRAME.name: parse_cases(suite, enumerate(rows, 1), FRAME)}
    else:
        files = named_files(paths_of(cases), SUFFIXES)
        corpora = read_named(suite, files, encoding)
    folder = new_run_folder(folder_for(out), name, inputs=files.values())
    return run_suite(suite, corpora, systems, folder, functions=functions, sources=files, encoding=encoding)


def backtest_history(
    history: PathLike | Sequence[PathLike] = (),
    system: System = "offline",
    *,
    sample: bool = False,
    judge: AskModel | None = None,
    rulings: PathLike | None = None,
    teach: str | Sequence[str] = (),
    since: str | date | None = None,
    board: str | Sequence[str] = (),
    settings: Mapping[str, object] | None = None,
    keep_text: bool = True,
    out: PathLike | None = None,
) -> Run:
    """Replay a history, by default your Hermes home, as `upheld backtest` does with the flags of these names.

    `system` may be a matcher of your own, and `judge` a function from chat messages to the reply's text.
    """
    from ..suites.backtest.request import Request

    if (system == "judge" and not judge) or (judge and system not in ("offline", "judge")):
        raise InputError("`judge=` and the system `judge` go together")
    [name], functions = named_systems("judge" if judge else system)
    request = Request(
        paths_of(history),
        sample=sample,
        rulings=Path(rulings) if rulings else None,
        teach=[teach] if isinstance(teach, str) else teach,
        system=name,
        function=functions.get(name),
        asking=Asking([_name_of(judge)] if judge else []),
        judge=judge,
        since=str(since) if since else None,
        boards=[board] if isinstance(board, str) else board,
        settings={key: str(value) for key, value in (settings or {}).items()},
        keep_text=keep_text,
        jobs=1,  # Further processes would import the caller's script, and run it again.
    )
    return request.run(folder_for(out))


def named_systems(systems: Systems) -> tuple[list[str], dict[str, Function]]:
    """Every system's name, and the functions among them. A function is named after itself."""
    if isinstance(systems, Mapping):
        listed = list(systems.items())
    else:
        given = [systems] if isinstance(systems, str) or callable(systems) else list(systems)
        listed = [(_name_of(each), each) for each in given]
    if wrong := [each for _, each in listed if not (isinstance(each, str) or callable(each))]:
        raise InputError(f"a system is a name or a function, not a {type(wrong[0]).__name__}")
    if not listed:
        raise InputError("no system was given")
    names = list(dict.fromkeys(each for _, each in listed if isinstance(each, str)))
    order: list[str] = []
    functions: dict[str, Function] = {}
    for name, each in listed:
        if isinstance(each, str):
            order.append(each)
            continue
        # `judge` is taken in any case, since a judge's failed rows are scored differently.
        taken = {*names, *functions, "judge"}
        own = next(
            new for n in range(1, len(taken) + 2) if (new := name if n == 1 else f"{name}-{n}") not in taken
        )
        functions[own] = each
        order.append(own)
    return list(dict.fromkeys(order)), functions


def _name_of(system: str | Callable[..., Any]) -> str:
    if isinstance(system, str):
        return system
    function = getattr(system, "func", system)  # A partial is named after what it wraps.
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def paths_of(given: PathLike | Sequence[PathLike]) -> list[Path]:
    listed = [given] if isinstance(given, str | os.PathLike) else list(given)
    if not all(isinstance(each, str | os.PathLike) for each in listed):
        raise InputError("expected a path, a list of paths or a DataFrame")
    return [Path(each).expanduser() for each in listed]


def folder_for(out: PathLike | None) -> Path:
    return Path(tempfile.mkdtemp(prefix="run-", dir=_scratch())) if out is None else Path(out).expanduser()


@cache
def _scratch() -> str:
    folder = tempfile.mkdtemp(prefix="upheld-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
