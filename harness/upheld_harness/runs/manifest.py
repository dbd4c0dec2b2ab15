"""What a run says about where it came from."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import BaseModel, JsonValue

import upheld

SCHEMA_VERSION = 1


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
    files: dict[str, str] = {}
    """Digest of each recorded file, such as a transcript, by its path inside the run."""
    settings: dict[str, JsonValue] = {}
    seed: int = 0


def rows_digest(rows: Iterable[Mapping[str, object]]) -> str:
    """Digest of the sorted canonical rows: pyarrow versions write the same rows as different bytes."""
    return lines_digest(sorted(map(canonical, rows)))


def canonical(row: Mapping[str, object]) -> str:
    return json.dumps(row, sort_keys=True, separators=(",", ":"), default=str)


def lines_digest(lines: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for position, line in enumerate(lines):
        digest.update((f"\n{line}" if position else line).encode())
    return digest.hexdigest()


def file_digest(path: Path) -> str:
    """Digest of a text file, whichever line endings git checked it out with."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def plugin_digest() -> str:
    package = Path(upheld.__file__).parent
    sources = (path for path in package.rglob("*") if path.suffix in {".py", ".txt", ".json"})
    return rows_digest({path.relative_to(package).as_posix(): file_digest(path)} for path in sources)
