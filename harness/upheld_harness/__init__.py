"""Measure a matcher, your own or the Upheld plugin's, on labelled cases or on your history.

    run = evaluate(cases, ["offline", my_matcher])
    run.frame                          # one row for each case and system
    require(run, min_precision=0.95)

docs/python.md has more. Each name is loaded when it is first used, so that `upheld --help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._released import keep_released_paths

if TYPE_CHECKING:
    from .api.reading import calibration, choose_threshold, compare, require, scores, summary, sweep
    from .api.running import backtest_history, evaluate
    from .errors import InputError
    from .runs import Run, read_run

__all__ = [
    "InputError",
    "Run",
    "backtest_history",
    "calibration",
    "choose_threshold",
    "compare",
    "evaluate",
    "read_run",
    "require",
    "scores",
    "summary",
    "sweep",
]

_HOMES = {
    "InputError": "errors",
    "Run": "runs",
    "read_run": "runs",
    "evaluate": "api.running",
    "backtest_history": "api.running",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES.get(name, 'api.reading')}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


keep_released_paths()
