"""Reading corpora as people save them: JSON Lines, a spreadsheet's CSV, or Parquet."""

from .files import named_files
from .jsonl import read_json_lines
from .questions import Corpus, Query, read_corpora

__all__ = ["Corpus", "Query", "named_files", "read_corpora", "read_json_lines"]
