"""Teach one sentence, then judge one call: the plugin beside a substring baseline."""

from ..labelled import Suite, flag_measures
from .case import GuardCase
from .systems import baseline, upheld

__all__ = ["SUITE", "GuardCase"]

SUITE = Suite(
    "guards", GuardCase, {"upheld": upheld, "baseline": baseline}, flag_measures("allow", "False blocks")
)
