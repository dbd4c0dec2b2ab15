"""The match suite: labelled questions, run through the plugin's matcher and those it is compared with."""

from ...scoring import Rate
from ...scoring.vetoes import Scores, score
from .run import Plan, run_match
from .tables import summary, summary_json

__all__ = ["Plan", "Rate", "Scores", "run_match", "score", "summary", "summary_json"]
