"""The suite in the registry."""

from functools import partial

from ..entry import Entry
from .run import relabelled
from .tables import claims_blocks, rules_blocks, sections, summary, summary_json

ENTRY = Entry(
    "Claims and rules on real sessions",
    summary,
    summary_json,
    sections,
    views={
        "claims": claims_blocks,
        "projects": partial(claims_blocks, by_corpus=True),
        "rules": rules_blocks,
    },
    rederive=relabelled,
)
