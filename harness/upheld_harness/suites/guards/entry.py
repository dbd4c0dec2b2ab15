"""The suite in the registry."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...output import Section, Table, markdown
from ...runs import Run
from ..labelled import entry_for
from . import SUITE
from .rules import rule_blocks, rule_rates

_BY_CASE = entry_for(SUITE, baseline="Substring match")


def _summary(run: Run, **options: Any) -> str:
    return "\n\n".join(filter(None, [_BY_CASE.summary(run, **options), markdown(rule_blocks(run))]))


def _summary_json(run: Run, **options: Any) -> dict[str, Any]:
    rules = [
        {"corpus": corpus, "system": system, **{name: rate.as_json() for name, rate in rates.items()}}
        for (corpus, system), rates in rule_rates(run).items()
    ]
    return _BY_CASE.summary_json(run, **options) | ({"rules": rules} if rules else {})


def _sections(run: Run) -> Iterator[Section]:
    blocks = list(rule_blocks(run))
    if tables := [block for block in blocks if isinstance(block, Table)]:
        yield Section("By rule", str(blocks[-1]), tables=tables)
    yield from _BY_CASE.sections(run)


ENTRY = replace(
    _BY_CASE, summary=_summary, summary_json=_summary_json, sections=_sections, views={"rules": rule_blocks}
)
