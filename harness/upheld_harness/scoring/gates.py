"""Floors and ceilings that a run has to meet."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from ..errors import InputError
from ..runs import Run, is_judge
from .rates import Rate, mark, rates_by
from .rubric import Rubric

_ERRORS = "errors"


def missed_gates(
    marks: pd.DataFrame,
    rubric: Rubric,
    bounds: Mapping[str, float],
    *,
    systems: Sequence[str] = (),
    confident: bool = False,
) -> list[str]:
    """A line for each bound, such as `min_precision`, that a system misses on a corpus.

    Rows that broke are not scored, so a system could pass by breaking on the hard cases. `max_errors` is
    therefore 0 unless it is given. With `confident`, the whole 95% interval has to be within the bound.
    """
    titles = {**rubric.titles, _ERRORS: "Errors and unusable replies"}
    bounds = {f"max_{_ERRORS}": 0, **bounds}
    for name, bound in bounds.items():
        if name[:4] not in ("min_", "max_") or name[4:] not in titles:
            raise InputError(f"no gate is named {name}; put min_ or max_ before {', '.join(titles)}")
        if not 0 <= bound <= 1:
            raise InputError(f"{name} is a share, so it lies between 0 and 1")
    gated = marks[marks["system"].isin(_gated(marks, rubric, systems))]
    gated = gated.assign(**{_ERRORS: mark(gated["status"] != "ok", gated["status"].notna())})
    return [
        f"{system} on {corpus}: {titles[name[4:]]} {miss}"
        for (corpus, system), found in rates_by(gated, titles, ["corpus", "system"]).items()
        for name, bound in bounds.items()
        for miss in _miss(found[name[4:]], name.startswith("min_"), bound, confident and name[4:] != _ERRORS)
    ]


def _gated(marks: pd.DataFrame, rubric: Rubric, systems: Sequence[str]) -> Sequence[str]:
    present = list(marks["system"].unique())
    if unknown := [name for name in systems if name not in present]:
        raise InputError(f"the run has no system {unknown[0]}; it has {', '.join(present)}")
    return systems or [name for name in present if name not in rubric.baselines] or present


def _miss(rate: Rate, is_floor: bool, bound: float, confident: bool) -> Iterator[str]:
    limit = f"the {'floor' if is_floor else 'ceiling'} of {100 * bound:g}%"
    if rate.value is None or rate.interval is None:
        yield f"has no case to be measured on, so nothing shows that it meets {limit}"
        return
    low, high = rate.interval if confident else (rate.value, rate.value)
    if low < bound if is_floor else high > bound:
        side = "below" if is_floor else "above"
        yield f"is {rate}, {'whose interval reaches ' if confident else ''}{side} {limit}"


def useless_systems(run: Run) -> list[str]:
    """A line for each system that broke on every case, and each judge that gave no usable reply."""
    frame = run.select(*(name for name in ["fate"] if name in run.columns))
    lines = []
    for system, own in frame.groupby("system", sort=False):
        asked = own[own["fate"].notna() & (own["fate"] != "too-long")] if is_judge(str(system)) else own
        if len(asked) and not (asked["status"] == "ok").any():
            what = "gave no usable reply in" if is_judge(str(system)) else "broke on all"
            lines.append(f"{system} {what} {len(asked):,} cases, so nothing of its own was scored")
    return lines
