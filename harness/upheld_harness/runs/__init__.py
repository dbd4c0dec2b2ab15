"""A run is a folder: `manifest.json`, `cases.parquet` and whatever its suite recorded."""

from .folder import Row, Run, new_run_folder, read_run, stream_cases, write_manifest, write_run
from .manifest import CorpusDigest, Manifest, file_digest, rows_digest

__all__ = [
    "CorpusDigest",
    "Manifest",
    "Row",
    "Run",
    "file_digest",
    "new_run_folder",
    "read_run",
    "rows_digest",
    "stream_cases",
    "write_manifest",
    "write_run",
]
