"""Suites in which each case has one right label: guards, claims and clients.

A job's package defines a `Suite` named `SUITE`. Reading, running, scoring and reporting are the same for all.
"""

from ._released import kinds_table, scores_table
from .cases import read_cases
from .registering import entry_for
from .run import SUITES, load_suite, run_suite
from .suite import Case, Measure, Suite, Verdict, flag_measures
from .tables import summary, summary_json

__all__ = [
    "SUITES",
    "Case",
    "Measure",
    "Suite",
    "Verdict",
    "entry_for",
    "flag_measures",
    "kinds_table",
    "load_suite",
    "read_cases",
    "run_suite",
    "scores_table",
    "summary",
    "summary_json",
]
