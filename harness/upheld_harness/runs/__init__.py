"""A run is a folder: `manifest.json`, `cases.parquet` and whatever its suite recorded.

run       a run in memory, as rows or as a DataFrame
rows      what one row means: whether it has an outcome, and whether that is right
folder    where a run may go, and replacing an earlier one in one step
writing   rows and a manifest, into a folder
manifest  where a run came from, and its digests
"""

from .folder import check_target, new_run_folder, staged
from .manifest import CorpusDigest, Manifest, file_digest, rows_digest
from .rows import Row, grouped, is_judge
from .run import Run, read_run
from .writing import stream_cases, write_manifest, write_run

__all__ = [
    "CorpusDigest",
    "Manifest",
    "Row",
    "Run",
    "check_target",
    "file_digest",
    "grouped",
    "is_judge",
    "new_run_folder",
    "read_run",
    "rows_digest",
    "staged",
    "stream_cases",
    "write_manifest",
    "write_run",
]
