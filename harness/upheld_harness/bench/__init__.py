"""Speed targets. They are measured here, each beside a baseline from the same run, and never in a test."""

from .measure import Measurement
from .results import BENCHMARKS, Results, results_table, run_benchmarks

__all__ = ["BENCHMARKS", "Measurement", "Results", "results_table", "run_benchmarks"]
