"""Reading corpora as people save them: JSON Lines, a spreadsheet's CSV, Parquet or a DataFrame."""

from .files import named_files
from .jsonl import read_json_lines
from .questions import Corpus, Query, frame_corpus, read_corpora, read_corpus

__all__ = ["Corpus", "Query", "frame_corpus", "named_files", "read_corpora", "read_corpus", "read_json_lines"]
