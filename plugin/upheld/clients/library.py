"""The library's folder, in the layout that Engagements uses. Every write goes through `Library.inside`."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..storage import StoreError, locked
from ..storage.files import naming, read_file, replace_file
from .catalog import Catalog
from .errors import NotebookError, malformed
from .record import Entry, Record, parse_record
from .scanner import Scanner, is_link

FORMAT = 1
BOOKKEEPING = ".engagements"
SNAPSHOTS = f"{BOOKKEEPING}/snapshots"
WHOLE_LIBRARY = "_library"
"""The name of the lock that creating a record takes. No id has an underscore."""

_MARKER = f"{BOOKKEEPING}/library.yaml"
_FORMAT_LINE = re.compile(rb"""(?:^|[{,\xbf])\s*["']?format["']?\s*:\s*["']?(\d{1,9})""", re.MULTILINE)


@lru_cache(maxsize=8)
def _scanner(root: Path, home: Path) -> Scanner:
    return Scanner(root, home, SNAPSHOTS)


class Library(NamedTuple):
    root: Path
    home: Path
    """What `~` means in a location."""

    def catalog(self) -> Catalog:
        self._check_format()
        return _scanner(self.root, self.home).catalog()

    def glance(self, *ids: str) -> Catalog:
        """For hooks: its cost does not grow with the library, but a hand edit may show some calls later."""
        self._check_format()
        return _scanner(self.root, self.home).glance(ids)

    def recent(self) -> Catalog:
        """For a run of questions: in a large library, a hand edit may take a second to show."""
        self._check_format()
        return _scanner(self.root, self.home).recent()

    def read(self, entry: Entry) -> Record:
        """The record as it is on disk now. Raises if it is malformed."""
        if entry.problems:
            raise entry.error()
        record = parse_record(entry.path, read_file(self.inside(entry.path)) or b"")
        if record and record.entry.problems:
            raise record.entry.error()
        if record is None or record.entry.id != entry.id:
            raise NotebookError("not_found", f"{entry.path} no longer holds {entry.id}; look it up again")
        return record

    def inside(self, relative: str) -> Path:
        """The path, once it is known not to leave the library through `..` or a link."""
        path = self.root
        for part in relative.split("/"):
            above, path = path, path / part
            try:
                leaves = part == ".." or path.parent != above or is_link(path.lstat())
            except (FileNotFoundError, NotADirectoryError):
                leaves = False
            if leaves:
                message = f"{path} is a link or lies outside the library, so it is not used"
                raise NotebookError("outside_root", message, path=relative)
        return path

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """The same files that Engagements locks, so both plugins can share a library."""
        with ExitStack() as stack:
            try:
                stack.enter_context(locked(self.inside(f"{BOOKKEEPING}/locks/{name}.lock")))
            except StoreError as error:
                raise NotebookError("io_error" if error.__cause__ else "lock_timeout", str(error)) from error
            yield

    def initialise(self) -> bool:
        """Make the folder a library, unless it is one. Says whether it had to."""
        self._check_format()
        if self.inside(_MARKER).exists():
            return False
        from uuid import uuid4

        with self.lock(WHOLE_LIBRARY):
            if not self.inside(_MARKER).exists():
                replace_file(self.inside(_MARKER), f"format: {FORMAT}\nlibrary_id: {uuid4()}\n".encode())
        return True

    def replace(self, record: Record, data: bytes) -> bool:
        """Write over `record`, unless its file has changed since it was read. The caller holds its lock."""
        path = self.inside(record.entry.path)
        staged = path.with_name(f".{record.entry.id}.staged")
        with naming(path):
            status = path.stat()
            if not status.st_mode & stat.S_IWUSR:
                raise NotebookError("io_error", f"{record.entry.path} is read-only")
            try:
                replace_file(staged, data)
                with suppress(OSError, AttributeError):  # A library that a group shares stays shared.
                    os.chown(staged, -1, status.st_gid)
                staged.chmod(stat.S_IMODE(status.st_mode))
                # An editor takes no lock, so look again after the slow part, at the last moment.
                if read_file(self.inside(record.entry.path)) != record.data:
                    return False
                staged.replace(path)
            finally:
                staged.unlink(missing_ok=True)
        return True

    def _check_format(self) -> None:
        try:
            marker = read_file(self.root / _MARKER)
        except StoreError as error:
            raise NotebookError("io_error", str(error)) from error
        if marker is None:
            return
        if not (found := _FORMAT_LINE.search(marker)):
            raise malformed(_MARKER, 1, f"has no `format: {FORMAT}` line; add one, or delete the file")
        if int(found[1]) > FORMAT:
            line = marker.count(b"\n", 0, found.start(1)) + 1
            raise malformed(_MARKER, line, f"the library has format {int(found[1])}; upgrade to read it")
