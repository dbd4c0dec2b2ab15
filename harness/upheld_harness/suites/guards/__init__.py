"""Teach one sentence, then judge one call: the plugin beside a substring baseline."""

from ..labelled import Suite, flag_measures
from .case import GuardCase
from .systems import baseline, upheld
from .teaching import Teacher

__all__ = ["SUITE", "GuardCase", "suite_with"]


def suite_with(model: Teacher | None) -> Suite[GuardCase]:
    """With the system `model` too, if one is given."""
    teachers = {"upheld": upheld, **({"model": model} if model else {})}

    def facts(system: str, case: GuardCase) -> dict[str, object]:
        return {"enforced": teachers[system].enforces(case)} if system in teachers else {}

    measures = flag_measures("allow", "False blocks")
    return Suite("guards", GuardCase, {**teachers, "baseline": baseline}, measures, facts)


SUITE = suite_with(None)
