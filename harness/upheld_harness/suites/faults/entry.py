"""The suite in the registry."""

from ..entry import Entry
from .page import sections
from .tables import summary, summary_json

ENTRY = Entry("Stores under faults", summary, summary_json, sections)
