"""What the plugin would have decided on a history that it never saw.

`run_backtest` replays the sources that `history.find_sources` found and writes a run. `summary` and
`summary_json` report on one. Each name is loaded when it is first used: the processes that read sessions
import this package too, and need none of pandas.

request, run           from arguments to a run
installed, scope       what a home really runs, and which sessions and rules are replayed
boards, questions      a board's blocks; `session_blocks` finds those that only sessions hold
replay, book, systems  each block's decision, the rulings that it met, and who decides
sessions               guards and claims
rows, findings         the run's rows, and what they amount to; `report`, `page` and `advice` show that
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .findings import summary_json
    from .guards import read_rules
    from .report import summary
    from .run import backtest_folder, run_backtest
    from .sample import sample_history
    from .trial import read_trial

__all__ = [
    "backtest_folder",
    "read_rules",
    "read_trial",
    "run_backtest",
    "sample_history",
    "summary",
    "summary_json",
]

_HOMES = {
    "backtest_folder": "run",
    "read_rules": "guards",
    "read_trial": "trial",
    "run_backtest": "run",
    "sample_history": "sample",
    "summary": "report",
    "summary_json": "findings",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
