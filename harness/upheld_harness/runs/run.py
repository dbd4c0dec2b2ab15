"""A run in memory."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import InputError
from .manifest import CASES, Manifest, batches_digest, file_digest, read_manifest, rows_digest, seal_of
from .rows import COMMON_COLUMNS, RENAMED, RIGHT, Row, rightness

if TYPE_CHECKING:
    import pandas as pd

BATCH_ROWS = 20_000

_ALWAYS_SELECTED = ("corpus", "system", "status", "expected", "observed", "kind", "scored", "passed")


@dataclass(init=False, repr=False, eq=False)
class Run:
    """One row for each case and system, as a DataFrame in `frame` and as dictionaries in `rows`."""

    folder: Path
    manifest: Manifest

    def __init__(self, folder: Path, manifest: Manifest, rows: list[Row] | bytes) -> None:
        """`rows` may be the bytes of a Parquet file, of which only the columns in use are then unpacked."""
        self.folder, self.manifest = folder, manifest
        self._parquet = rows if isinstance(rows, bytes) else None
        if not isinstance(rows, bytes):
            self.rows = rows

    def __repr__(self) -> str:
        return f"<{self.manifest.suite} run in {self.folder}>"

    @cached_property
    def rows(self) -> list[Row]:
        with self._reading():
            rows: list[Row] = self._table(self.columns).to_pylist()
        return rows

    @cached_property
    def frame(self) -> "pd.DataFrame":
        """Every column, and `right`, which is missing where a row is not scored."""
        with self._reading():
            table = self._table(self.columns)
            frame: pd.DataFrame = table.to_pandas()
        for field in table.schema:
            if pa.types.is_list(field.type):
                frame[field.name] = table[field.name].to_pylist()
        return frame.assign(**{RIGHT: rightness(frame)})

    @cached_property
    def columns(self) -> list[str]:
        if self._parquet is None:
            return list(self.rows[0]) if self.rows else [column.name for column in COMMON_COLUMNS]
        with self._reading():
            return list(self._file().schema_arrow.names)

    def select(self, *names: str) -> "pd.DataFrame":
        """Like `frame`, with only these columns and those that `right` needs. Lists stay Arrow lists."""
        if missing := [name for name in names if name not in self.columns]:
            cause = f"lacks {missing[0]!r}, which every {self.manifest.suite} run has"
            raise InputError(cause, self.folder)
        more = [name for name in dict.fromkeys(names) if name not in self._core]
        return self._core.join(self._frame(more)) if more else self._core.copy(deep=False)

    def batches(self) -> Iterator[list[Row]]:
        """`rows`, some thousands at a time."""
        if self._parquet is None:
            yield self.rows
            return
        with self._reading():
            yield from (batch.to_pylist() for batch in self._file().iter_batches(BATCH_ROWS))

    def rows_at(self, positions: Sequence[int]) -> list[Row]:
        """Some of `rows`, in their order, without holding the others in memory."""
        if self._parquet is None:
            return [self.rows[position] for position in positions]
        rows: list[Row] = []
        start = 0
        with self._reading():
            for batch in self._file().iter_batches(BATCH_ROWS):
                inside = positions[bisect_left(positions, start) : bisect_left(positions, start + len(batch))]
                rows += batch.take(pa.array([each - start for each in inside], pa.int64())).to_pylist()
                start += len(batch)
        return rows

    def column_for(self, name: str) -> str:
        """The column that a person means: the corpus's own before the run's, in any letter case."""
        by_name = {column.lower(): column for column in self.columns}
        if found := by_name.get(RENAMED + name.lower()) or by_name.get(name.lower()):
            return found
        raise InputError(f"has no column {name}; it has {', '.join(self.columns)}", self.folder)

    def damage(self) -> list[str]:
        """Each way in which the folder no longer holds what its manifest describes."""
        found = []
        if not self._has_its_rows():
            found.append(f"{self.folder / CASES}: the rows do not match the manifest's digest")
        for name, digest in self.manifest.files.items():
            path = self.folder / name
            if not path.is_file() or file_digest(path) != digest:
                found.append(f"{path}: missing, or changed since the run")
        return found

    @cached_property
    def _core(self) -> "pd.DataFrame":
        frame = self._frame([name for name in self.columns if name in _ALWAYS_SELECTED])
        return frame.assign(**{RIGHT: rightness(frame)})

    def _frame(self, names: Sequence[str]) -> "pd.DataFrame":
        import pandas as pd

        with self._reading():
            frame: pd.DataFrame = self._table(names).to_pandas(
                types_mapper=lambda kind: pd.ArrowDtype(kind) if pa.types.is_list(kind) else None
            )
        return frame

    def _has_its_rows(self) -> bool:
        digest = self.manifest.rows_digest
        if self._parquet is None:
            return rows_digest(self.rows) == digest
        if seal_of(self._parquet, digest) == self.manifest.seal:
            return True
        with self._reading():
            return parquet_digest(self._file()) == digest

    def _file(self) -> Any:
        return pq.ParquetFile(pa.BufferReader(self._parquet))

    def _table(self, names: Sequence[str]) -> Any:
        if self._parquet is None:
            return pa.table({name: [row.get(name) for row in self.rows] for name in names})
        return self._file().read(names)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, OverflowError, pa.ArrowException) as error:
            raise InputError(f"not a readable Parquet file ({error})", self.folder / CASES) from None


def read_run(folder: Path | str) -> Run:
    """The run that is stored in `folder`."""
    folder = Path(folder).expanduser()
    manifest = read_manifest(folder)
    try:
        run = Run(folder, manifest, (folder / CASES).read_bytes())
    except OSError as error:
        raise InputError(f"not a readable Parquet file ({error.strerror})", folder / CASES) from None
    if missing := [column.name for column in COMMON_COLUMNS if column.name not in run.columns]:
        raise InputError(f"lacks the columns {', '.join(missing)}", folder / CASES)
    return run


def parquet_digest(file: Any) -> str:
    """`rows_digest` of an open Parquet file."""
    return batches_digest(batch.to_pylist() for batch in file.iter_batches(BATCH_ROWS))
