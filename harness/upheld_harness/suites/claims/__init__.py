"""The claims suite: one turn's tool calls, a reply, and the worst flag that the reply deserves."""

from ..labelled import Suite, flag_measures
from .baseline import exit_code_checker
from .case import ClaimCase
from .plugin import upheld

__all__ = ["SUITE", "ClaimCase"]

SUITE = Suite(
    "claims",
    ClaimCase,
    {"upheld": upheld, "baseline": exit_code_checker},
    flag_measures("none", "False flags"),
)
