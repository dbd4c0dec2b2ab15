"""Rates with their intervals, derived from rows."""

from .scores import Rate, Scores, score

__all__ = ["Rate", "Scores", "score"]
