"""The suite in the registry."""

from ..entry import Entry
from .page import sections
from .report import summary, summary_json

ENTRY = Entry("What Upheld would have done", summary, summary_json, sections)
