"""The suite in the registry."""

from ..entry import Entry
from .page import sections, transcripts
from .rows import rederive
from .summary import summary_table

ENTRY = Entry(
    "Scenarios in real Hermes",
    summary_table,
    lambda run: {"run": str(run.folder), "cases": run.rows},
    sections,
    rederive=rederive,
    transcripts=transcripts,
)
