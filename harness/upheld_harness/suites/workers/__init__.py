"""The workers suite: a real model works through one board under several conditions."""

from .rows import rederive
from .run import run_trial
from .tables import summary, summary_json
from .trial import CONDITIONS

__all__ = ["CONDITIONS", "rederive", "run_trial", "summary", "summary_json"]
