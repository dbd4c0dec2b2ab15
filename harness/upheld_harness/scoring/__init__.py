"""Figures derived from rows, for any suite.

A suite's `Rubric` turns a run into *marks*: a DataFrame with a column for each measure, which holds 1 for a
hit, 0 for a miss and NaN for a row that the measure is not about. Everything else here reads marks.

rates       a rate with its interval, and the rates of any grouping
rubric      what a suite measures
vetoes      the measures of a veto
thresholds  curves, operating points and calibration
comparison  systems on the same cases, with paired tests
gates       floors and ceilings
"""

from .rates import Rate, mark, rates, rates_by
from .rubric import SLICE, Rubric

__all__ = ["SLICE", "Rate", "Rubric", "mark", "rates", "rates_by"]
