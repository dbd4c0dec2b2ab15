"""The tables of any run, whichever suite made it."""

from typing import Any

from .runs import Run
from .suites import backtest, faults, labelled, match
from .suites.scenario import summary_table

_SUITES = {"match": match, "backtest": backtest, "faults": faults, **dict.fromkeys(labelled.SUITES, labelled)}


def summary(run: Run) -> str:
    suite = _SUITES.get(run.manifest.suite)
    return str(suite.summary(run)) if suite else summary_table(run)


def summary_json(run: Run) -> dict[str, Any]:
    suite = _SUITES.get(run.manifest.suite)
    return dict(suite.summary_json(run)) if suite else {"run": str(run.folder), "cases": run.rows}
