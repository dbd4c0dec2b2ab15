"""What the plugin would have decided on a history that it never saw.

`run_backtest` replays the sources that `history.find_sources` found and writes a run. `summary` and
`summary_json` report on one.
"""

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
