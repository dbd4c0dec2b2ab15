"""Keeping a catalog true to the disk, which people edit behind our back, without reading it all each time."""

# Paths are strings here: building a Path takes longer than the `stat` that it is wanted for.
# ruff: noqa: PTH118

import os
import stat
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from ..storage import StoreError
from ..storage.files import read_file
from .catalog import Catalog, Identity, Skipped, identity, local_folder
from .record import MAX_BYTES, Entry, parse_record

GLANCE = 200
"""How many files and folders a glance checks. A smaller library is checked whole."""
MAX_DEPTH = 64
RECENT_SECONDS = 1.0

# A second change within one tick of the file system's clock would leave the same stamp.
_TICK_NS = 20_000_000
_UNSETTLED = (-1,)
_JUNCTION = 0xA0000003

_Stamp = tuple[int, ...] | None


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


class Scanner:
    def __init__(self, root: Path, home: Path, signal: str) -> None:
        """`signal` is a path in the library that every write by a tool changes."""
        self._root, self._home, self._signal = os.path.join(root, ""), home, signal
        self._lock = threading.Lock()
        self._stamps: dict[str, _Stamp] = {}
        self._files: dict[str, Entry | Skipped | None] = {}
        self._folders: dict[str, Identity | None] = {}
        self._watched: list[str] = []
        self._cursor = 0
        self._checked_at = 0.0
        self._catalog: Catalog | None = None

    def catalog(self) -> Catalog:
        """After checking everything."""
        with self._lock:
            if self._catalog is None or self._changed(self._watched):
                self._catalog = self._scan()
            self._checked_at = time.monotonic()
            return self._catalog

    def recent(self) -> Catalog:
        """In a large library that has just been checked, after checking only for the tools' writes."""
        with self._lock:
            will_do = len(self._watched) > GLANCE and time.monotonic() - self._checked_at < RECENT_SECONDS
            if will_do and self._catalog is not None and not self._changed(["", self._signal]):
                return self._catalog
        return self.catalog()

    def glance(self, ids: Iterable[str]) -> Catalog:
        """After checking the records `ids`, the tools' writes, and the next part of the rest in turn."""
        with self._lock:
            if self._catalog is not None:
                known = self._catalog.by_id
                part = self._watched[self._cursor : self._cursor + GLANCE]
                self._cursor = self._cursor + GLANCE if self._cursor + GLANCE < len(self._watched) else 0
                if not self._changed(
                    ["", self._signal, *(known[id].path for id in ids if id in known), *part]
                ):
                    return self._catalog
            self._catalog = self._scan()
            return self._catalog

    def _changed(self, paths: Iterable[str]) -> bool:
        stamps, folders = self._stamps, self._folders
        return any(
            _stamp(self._status(path)) != stamps[path] if path in stamps else identity(path) != folders[path]
            for path in paths
        )

    def _status(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(self._root + path)
        except OSError:
            return None

    def _scan(self) -> Catalog:
        settled = time.time_ns() - _TICK_NS
        stamps: dict[str, _Stamp] = {}
        files: dict[str, Entry | Skipped | None] = {}
        pending = ["", self._signal]
        while pending:
            path = pending.pop()
            status = self._status(path)
            changed = max(status.st_mtime_ns, status.st_ctime_ns) if status else 0
            recent = settled < changed < time.time_ns() + _TICK_NS
            stamps[path] = _UNSETTLED if recent else _stamp(status)
            if status is None or path == self._signal:
                continue
            if is_link(status):
                files[path] = Skipped(path, "symlink", "a symbolic link, which is not followed")
            elif stat.S_ISDIR(status.st_mode):
                try:
                    pending += self._children(path)
                except OSError as error:
                    files[path] = Skipped(path or ".", "unreadable", error.strerror or str(error))
            elif stat.S_ISREG(status.st_mode):
                same = self._stamps.get(path) == _stamp(status) and path in self._files
                files[path] = self._files[path] if same else self._read(path, status.st_size)
        entries = [found for found in files.values() if isinstance(found, Entry)]
        local = (local_folder(location, self._home) for entry in entries for location in entry.locations)
        self._folders = {folder: identity(folder) for folder in local if folder}
        self._stamps, self._files, self._watched = stamps, files, [*stamps, *self._folders]
        if self._cursor >= len(self._watched):
            self._cursor = 0
        skipped = (found for found in files.values() if isinstance(found, Skipped))
        return Catalog(entries, skipped, self._folders, self._home)

    def _children(self, folder: str) -> list[str]:
        if folder.count("/") >= MAX_DEPTH:
            raise OSError(f"nested deeper than {MAX_DEPTH} folders")
        with os.scandir(self._root + folder) as listing:
            return [f"{folder}/{each.name}" if folder else each.name for each in listing if _matters(each)]

    def _read(self, path: str, size: int) -> Entry | Skipped | None:
        if size > MAX_BYTES:
            return Skipped(path, "oversized", "larger than 1 MiB, so it is not read")
        try:
            record = parse_record(path, read_file(Path(self._root + path)) or b"")
        except StoreError as error:
            return Skipped(path, "unreadable", str(error).rpartition(": ")[2])
        return record.entry if record else None


def _matters(child: os.DirEntry[str]) -> bool:
    """Markdown files and visible folders, and links that look like either, so that they can be reported."""
    is_markdown, is_hidden = child.name.lower().endswith(".md"), child.name.startswith(".")
    if child.is_symlink():  # A DirEntry raises on a link that loops, which would hide the whole folder.
        return not is_hidden and (is_markdown or identity(child.path) is not None)
    return not is_hidden if child.is_dir() else is_markdown


def _stamp(status: os.stat_result | None) -> _Stamp:
    return status and (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
