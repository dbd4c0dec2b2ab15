"""Reading and writing a run's folder."""

import heapq
import json
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import JsonValue, ValidationError

from ..errors import InputError, describe
from .manifest import (
    SCHEMA_VERSION,
    CorpusDigest,
    Manifest,
    canonical,
    file_digest,
    lines_digest,
    plugin_digest,
    rows_digest,
)

Row = dict[str, Any]

MANIFEST = "manifest.json"
CASES = "cases.parquet"
TIMINGS = "timings.json"
BATCH_ROWS = 20_000

_COMMON_COLUMNS = [
    *(
        pa.field(name, pa.string(), nullable=False)
        for name in ("suite", "corpus", "case_id", "system", "status")
    ),
    *(pa.field(name, pa.string()) for name in ("expected", "observed", "reason", "kind")),
]


@dataclass(frozen=True)
class Run:
    folder: Path
    manifest: Manifest
    rows: list[Row]

    def damage(self) -> list[str]:
        """Each way in which the folder no longer holds what its manifest describes."""
        found = []
        if rows_digest(self.rows) != self.manifest.rows_digest:
            found.append(f"{self.folder / CASES}: the rows do not match the manifest's digest")
        for name, digest in self.manifest.files.items():
            path = self.folder / name
            if not path.is_file() or file_digest(path) != digest:
                found.append(f"{path}: missing, or changed since the run")
        return found


def new_run_folder(out: Path | None, suite: str) -> Path:
    """Make the folder that a run will go into, before the work starts, so that a bad path costs nothing."""
    if out is None:
        stem = f"{suite}-{time.strftime('%Y%m%d-%H%M%S')}"
        names = (Path("runs", stem if n == 1 else f"{stem}-{n}") for n in count(1))
        out = next(path for path in names if not path.exists())
    elif (out / MANIFEST).exists():
        _read_manifest(out)  # Another program's manifest.json must not be overwritten.
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be used as the run's folder ({error.strerror})", out) from None
    return out


def write_run(
    folder: Path,
    suite: str,
    rows: Sequence[Row],
    *,
    columns: Sequence[Any],
    corpora: Sequence[CorpusDigest],
    settings: Mapping[str, JsonValue],
    files: Sequence[Path] = (),
    timings: Mapping[str, JsonValue] | None = None,
    hermes_version: str | None = None,
    seed: int = 0,
) -> Run:
    """Write a run. `columns` are the suite's own Arrow fields; `files` already lie inside `folder`."""
    cases = pa.Table.from_pylist(list(rows), schema=_schema(columns))
    stored = cases.to_pylist()
    digest = rows_digest(stored)
    if _stored_digest(folder / CASES) != digest:
        partial = folder / f"{CASES}.partial"
        pq.write_table(cases, partial, compression="zstd")
        partial.replace(folder / CASES)
    manifest = write_manifest(
        folder,
        suite,
        digest,
        corpora=corpora,
        settings=settings,
        files=files,
        timings=timings,
        hermes_version=hermes_version,
        seed=seed,
    )
    return Run(folder, manifest, stored)


def stream_cases(folder: Path, rows: Iterable[Row], *, columns: Sequence[Any]) -> str:
    """Write rows as they come, holding one batch at a time. Returns their digest, for `write_manifest`."""
    schema, remaining = _schema(columns), iter(rows)
    partial = folder / f"{CASES}.partial"
    try:
        with pq.ParquetWriter(partial, schema, compression="zstd") as writer:
            while batch := list(islice(remaining, BATCH_ROWS)):
                writer.write_table(pa.Table.from_pylist(batch, schema=schema))
        digest = _cases_digest(partial)
        if _stored_digest(folder / CASES) != digest:
            partial.replace(folder / CASES)
    finally:
        partial.unlink(missing_ok=True)
    return digest


def write_manifest(
    folder: Path,
    suite: str,
    digest: str,
    *,
    corpora: Sequence[CorpusDigest],
    settings: Mapping[str, JsonValue],
    files: Sequence[Path] = (),
    timings: Mapping[str, JsonValue] | None = None,
    hermes_version: str | None = None,
    seed: int = 0,
) -> Manifest:
    """Finish a run whose cases, with this digest, are written."""
    manifest = Manifest(
        suite=suite,
        hermes_version=hermes_version,
        seed=seed,
        corpora=list(corpora),
        plugin_digest=plugin_digest(),
        rows_digest=digest,
        files={path.relative_to(folder).as_posix(): file_digest(path) for path in sorted(files)},
        settings=dict(settings),
    )
    (folder / "report.html").unlink(missing_ok=True)  # It shows the rows, and the text, of an earlier run.
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
    if timings is not None:
        finished = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        record = {"schema_version": SCHEMA_VERSION, "finished_at": finished, **timings}
        (folder / TIMINGS).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    return manifest


def read_run(folder: Path) -> Run:
    return Run(folder, _read_manifest(folder), _read_rows(folder / CASES))


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        fields = json.loads(path.read_bytes())
        version = fields.get("schema_version") if isinstance(fields, dict) else None
        if isinstance(version, int) and version > SCHEMA_VERSION:
            raise InputError(
                f"written by a newer Upheld (schema version {version}); upgrade to read it", path
            )
        return Manifest.model_validate(fields)
    except OSError:
        raise InputError(f"not a run: it has no readable {MANIFEST}", folder) from None
    except ValidationError as error:
        raise InputError(f"not a run's manifest ({describe(error)})", path) from None
    except (ValueError, RecursionError) as error:
        raise InputError("not valid JSON", path, getattr(error, "lineno", None)) from None


def _read_rows(path: Path) -> list[Row]:
    try:
        cases = pq.ParquetFile(path).read()
        rows: list[Row] = cases.to_pylist()
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"not a readable Parquet file ({error})", path) from None
    missing = [column.name for column in _COMMON_COLUMNS if column.name not in cases.column_names]
    if missing:
        raise InputError(f"lacks the columns {', '.join(missing)}", path)
    return rows


def _schema(columns: Sequence[Any]) -> Any:
    return pa.schema([*_COMMON_COLUMNS, *columns])


def _cases_digest(path: Path) -> str:
    """`rows_digest` of a Parquet file. Each batch is sorted on disk, and the batches are merged."""
    with ExitStack() as stack:
        batches = []
        for batch in stack.enter_context(pq.ParquetFile(path)).iter_batches(BATCH_ROWS):
            spill = stack.enter_context(tempfile.TemporaryFile("w+", encoding="ascii"))
            spill.writelines(f"{line}\n" for line in sorted(map(canonical, batch.to_pylist())))
            spill.seek(0)
            batches.append(line[:-1] for line in spill)
        return lines_digest(heapq.merge(*batches))


def _stored_digest(path: Path) -> str | None:
    try:
        return _cases_digest(path)
    except (OSError, ValueError, pa.ArrowException):
        return None
