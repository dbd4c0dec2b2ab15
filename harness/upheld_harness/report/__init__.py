"""From `evidence/` to `reports/` and the README, and the check that none of them has drifted."""

from .drift import find_drift
from .pages import regenerate
from .rerun import rerun_evidence

__all__ = ["find_drift", "regenerate", "rerun_evidence"]
