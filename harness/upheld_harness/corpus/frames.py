"""Cases from Parquet or from a DataFrame, as plain fields."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..console import note
from ..errors import InputError
from .decoding import MAX_FILE_BYTES
from .jsonl import Fields

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 5_000_000
FRAME = Path("cases")
"""What a DataFrame is called, as a corpus and in errors."""


def parquet_rows(data: bytes, path: Path) -> Iterator[Fields]:
    try:
        table = _unpacked(pq.ParquetFile(pa.BufferReader(data)), path)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"not a readable Parquet file ({error})", path) from None
    columns = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        try:
            columns[name] = column.to_pylist()
        except (ValueError, OverflowError, KeyError, pa.ArrowException) as error:
            note(f"{path}: the column `{name}` cannot be read, and is left out ({error})")
    for cells in zip(*columns.values(), strict=True):
        # pandas stores a missing value as NaN, the one value that differs from itself.
        yield {name: cell if cell == cell else None for name, cell in zip(columns, cells, strict=True)}


def _unpacked(file: Any, path: Path) -> Any:
    """A value that repeats is stored once, so the sizes that a file states say little about its rows."""
    too_large = InputError(
        f"unpacks to more than {MAX_FILE_BYTES >> 20} MB or {MAX_ROWS:,} rows; split it", path
    )
    stated = sum(file.metadata.row_group(number).total_byte_size for number in range(file.num_row_groups))
    if stated > MAX_FILE_BYTES or file.metadata.num_rows > MAX_ROWS:
        raise too_large
    batches, size = [], 0
    for batch in file.iter_batches(max(1, min(10_000, MAX_FILE_BYTES // max(stated, 1)))):
        batches.append(batch)
        if (size := size + batch.nbytes) > MAX_FILE_BYTES:
            raise too_large
    return pa.Table.from_batches(batches, file.schema_arrow)


def frame_rows(frame: "pd.DataFrame") -> Iterator[Fields]:
    """Without a column `id`, the index stands in for it."""
    names = [str(name) for name in frame.columns]
    if frame.columns.has_duplicates:
        raise InputError(f"two columns are named `{frame.columns[frame.columns.duplicated()][0]}`")
    has_ids = "id" in (name.strip().lower() for name in names)
    cells = frame.astype(object).where(frame.notna(), None)
    for index, *row in cells.itertuples(name=None):
        plain = (cell.tolist() if hasattr(cell, "tolist") else cell for cell in row)
        yield ({} if has_ids else {"id": str(index)}) | dict(zip(names, plain, strict=True))
