"""Writing a run's rows and its manifest."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import JsonValue

from .folder import staged
from .manifest import (
    CASES,
    MANIFEST,
    SCHEMA_VERSION,
    TIMINGS,
    CorpusDigest,
    Manifest,
    file_digest,
    plugin_digest,
    seal_of,
)
from .rows import COMMON_COLUMNS, Row
from .run import BATCH_ROWS, Run, parquet_digest, read_run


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
    records: Mapping[str, str] | None = None,
    sources: Mapping[str, Path | None] | None = None,
) -> Run:
    """Write a run, or leave the earlier one as it was.

    `columns` are the suite's own Arrow fields. `files` already lie inside `folder`, while `records` are
    texts to write there, by name. `sources` are the corpora's files, by the corpora's names.
    """
    with staged(folder) as staging:
        digests = {path.relative_to(folder).as_posix(): file_digest(path) for path in sorted(files)}
        for name, text in (records or {}).items():
            (staging / name).write_text(text, encoding="utf-8", newline="\n")
            digests[name] = file_digest(staging / name)
        manifest = Manifest(
            suite=suite,
            hermes_version=hermes_version,
            seed=seed,
            corpora=list(corpora),
            plugin_digest=plugin_digest(),
            rows_digest=stream_cases(staging, rows, columns=columns),
            files=digests,
            settings=dict(settings),
            sources=_below_here(sources or {}),
        )
        _finish(staging, manifest, timings)
    return read_run(folder)


def stream_cases(folder: Path, rows: Iterable[Row], *, columns: Sequence[Any]) -> str:
    """Write rows as they come, holding one batch at a time. Returns their digest, for `write_manifest`."""
    schema, remaining = pa.schema([*COMMON_COLUMNS, *columns]), iter(rows)
    partial = folder / f"{CASES}.partial"
    try:
        with pq.ParquetWriter(partial, schema, compression="zstd") as writer:
            while batch := list(islice(remaining, BATCH_ROWS)):
                writer.write_table(pa.Table.from_pylist(batch, schema=schema))
        with pq.ParquetFile(partial) as file:
            digest = parquet_digest(file)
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
    _finish(folder, manifest, timings)
    return manifest


def _finish(folder: Path, manifest: Manifest, timings: Mapping[str, JsonValue] | None) -> None:
    manifest.seal = seal_of((folder / CASES).read_bytes(), manifest.rows_digest)
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
    if timings is not None:
        finished = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        record = {"schema_version": SCHEMA_VERSION, "finished_at": finished, **timings}
        (folder / TIMINGS).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


def _below_here(sources: Mapping[str, Path | None]) -> dict[str, str]:
    """A run gets committed, so it holds no path that only this machine has."""
    here = Path.cwd().resolve()
    paths = {name: path.parent.resolve() / path.name for name, path in sources.items() if path}
    relative = {name: path.relative_to(here) for name, path in paths.items() if path.is_relative_to(here)}
    return {name: path.as_posix() for name, path in relative.items() if path.as_posix().isprintable()}
