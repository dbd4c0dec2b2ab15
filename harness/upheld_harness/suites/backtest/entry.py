"""The suite in the registry."""

from ..entry import Entry
from .findings import summary_json
from .page import sections
from .report import summary

ENTRY = Entry("What Upheld would have done", summary, summary_json, sections)
