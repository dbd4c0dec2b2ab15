"""The suite in the registry."""

from ..entry import Entry
from .rows import rederive
from .tables import cards_table, sections, summary, summary_json

ENTRY = Entry(
    "A real model as the worker",
    summary,
    summary_json,
    sections,
    views={"cards": cards_table},
    rederive=rederive,
)
