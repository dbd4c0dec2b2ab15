"""The suite in the registry."""

from collections.abc import Iterable

from ...output import Section
from ...runs import Run
from ..entry import Entry
from .findings import summary_json
from .report import summary


def sections(run: Run) -> Iterable[Section]:
    from . import page  # It brings matplotlib, which a summary does not need.

    return page.sections(run)


ENTRY = Entry("What Upheld would have done", summary, summary_json, sections)
