"""What a run says about where it came from."""

import hashlib
import heapq
import json
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from pydantic import BaseModel, JsonValue, ValidationError

import upheld

from ..errors import InputError, describe

SCHEMA_VERSION = 1

MANIFEST = "manifest.json"
CASES = "cases.parquet"
TIMINGS = "timings.json"
PAGE = "report.html"

canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=str).encode
"""A row as the line that its digest is made from."""


class CorpusDigest(BaseModel):
    name: str
    digest: str
    cases: int


class Manifest(BaseModel):
    """Holds no clock time, so that the same inputs give the same file."""

    schema_version: int = SCHEMA_VERSION
    suite: str
    upheld_version: str = upheld.__version__
    hermes_version: str | None = None
    corpora: list[CorpusDigest]
    plugin_digest: str
    """The plugin source that ran. Provenance only: drift is judged by the rows."""
    rows_digest: str
    seal: str | None = None
    """Ties `rows_digest` to the bytes of the cases' file. While it holds, no row needs digesting."""
    files: dict[str, str] = {}
    """Digest of each recorded file, such as a transcript, by its path inside the run."""
    settings: dict[str, JsonValue] = {}
    seed: int = 0
    sources: dict[str, str] = {}
    """Each corpus's path, by its name, if it lay under the folder in which the run was made."""


def read_manifest(folder: Path) -> Manifest:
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


def seal_of(parquet: bytes, rows_digest: str) -> str:
    digest = hashlib.sha256(parquet)
    digest.update(rows_digest.encode())
    return digest.hexdigest()


def rows_digest(rows: Iterable[Mapping[str, object]]) -> str:
    """Digest of the sorted canonical rows: pyarrow versions write the same rows as different bytes."""
    return _lines_digest(sorted(map(canonical, rows)))


def batches_digest(batches: Iterable[Iterable[Mapping[str, object]]]) -> str:
    """`rows_digest` of more rows than fit in memory. Each batch is sorted on disk, and they are merged."""
    with ExitStack() as stack:
        spilled = []
        for batch in batches:
            spill = stack.enter_context(tempfile.TemporaryFile("w+", encoding="ascii"))
            spill.writelines(f"{line}\n" for line in sorted(map(canonical, batch)))
            spill.seek(0)
            spilled.append(line[:-1] for line in spill)
        return _lines_digest(heapq.merge(*spilled))


def _lines_digest(lines: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for position, line in enumerate(lines):
        digest.update((f"\n{line}" if position else line).encode())
    return digest.hexdigest()


def file_digest(path: Path) -> str:
    """Digest of a text file, whichever line endings git checked it out with."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


@cache
def plugin_digest() -> str:
    """Taken once, as the plugin is imported once."""
    package = Path(upheld.__file__).parent
    sources = (path for path in package.rglob("*") if path.suffix in {".py", ".txt", ".json"})
    return rows_digest({path.relative_to(package).as_posix(): file_digest(path)} for path in sources)
