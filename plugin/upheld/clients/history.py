"""Earlier versions of records: snapshots, by revision, to rebase on; history, by time, to restore from."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from ..storage import StoreError
from ..storage.files import read_file, replace_file
from .errors import NotebookError
from .library import BOOKKEEPING, SNAPSHOTS, Library
from .record import Record, parse_record
from .secrets import withheld

HISTORY_FILES = 50
SNAPSHOT_DAYS = 14

_REV = re.compile(r"[0-9a-f]{16}")
_HISTORY_NAME = re.compile(r"\d.*-[0-9a-f]{16}\.md")


def snapshot(library: Library, record: Record) -> None:
    """Keep the version that an agent was shown. Reading must still work where nothing can be written."""
    with suppress(NotebookError, StoreError, OSError):
        path = library.inside(f"{SNAPSHOTS}/{record.rev}.md")
        if path.exists():
            path.touch()
        else:
            with library.lock("_snapshots"):
                replace_file(path, _without_secrets(record))


def version(library: Library, id: str, rev: str) -> Record | None:
    """The record as it was at `rev`, if that is still kept."""
    if not _REV.fullmatch(rev):
        return None
    kept = [library.inside(f"{SNAPSHOTS}/{rev}.md"), *_history(library, id).glob(f"*-{rev}.md")]
    records = (parse_record(path.name, read_file(path) or b"") for path in kept)
    return next((record for record in records if record and record.entry.id == id), None)


def archive(library: Library, record: Record, now: datetime) -> Path:
    """Add the version that is about to be replaced. The caller holds the record's lock."""
    path = _history(library, record.entry.id) / f"{now.astimezone(UTC):%Y%m%dT%H%M%S%fZ}-{record.rev}.md"
    replace_file(path, _without_secrets(record))
    return path


def prune(library: Library, id: str, now: datetime) -> None:
    """The update has landed by now, so a failure here must not be reported as its own."""
    with suppress(NotebookError, OSError):
        files = [path for path in _history(library, id).iterdir() if _HISTORY_NAME.fullmatch(path.name)]
        # By digits alone, so that names whose times are punctuated differently still sort together.
        for path in sorted(files, key=lambda path: re.sub(r"\D", "", path.name[:-20]))[:-HISTORY_FILES]:
            path.unlink()
        for path in library.inside(SNAPSHOTS).glob("*.md"):
            if now.timestamp() - path.lstat().st_mtime > SNAPSHOT_DAYS * 86400:
                path.unlink()


def _history(library: Library, id: str) -> Path:
    return library.inside(f"{BOOKKEEPING}/history/{id}")


def _without_secrets(record: Record) -> bytes:
    """A secret that was typed into the file by hand must not outlive its removal."""
    lines = withheld(record.lines)
    return record.data if lines == record.lines else record.encode(lines)
