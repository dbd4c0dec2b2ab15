"""Private files, written so that a crash leaves either the old content or the new."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import Any

# A link planted in the store would redirect our writes to some other file.
_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


NEWER = "written by a newer Upheld"


class StoreError(Exception):
    """A stored file cannot be read or written. The message names the file and the cause."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{path}: {cause}" if line is None else f"{path}:{line}: {cause}")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn the system's errors into ones that name `path`."""
    try:
        yield
    except OSError as error:
        cause = "is a symbolic link, which the store does not follow" if os.path.islink(path) else None  # noqa: PTH114
        raise StoreError(path, cause or error.strerror or str(error)) from error


def timestamp(moment: datetime) -> str:
    """A UTC time as it is stored. These sort as text."""
    return moment.strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def now() -> str:
    return timestamp(datetime.now(UTC))


def file_name(key: str) -> str:
    """A name for `key` that cannot leave its folder, or collide where letter case is ignored."""
    if _PLAIN_NAME.fullmatch(key):
        return key
    return "_" + hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:32]


def canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()


def parse_object(data: bytes) -> dict[str, Any] | None:
    """The JSON object in `data`, or None if it holds anything else."""
    try:
        value = json.loads(data.decode("utf-8-sig") if data[:1] == b"\xef" else data.decode())
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def refuse_newer(record: dict[str, Any], version: int, path: Path, line: int | None = None) -> None:
    found = record.get("v")
    if isinstance(found, int) and found > version:
        raise StoreError(path, f"{NEWER} (format {found}); upgrade to read it", line)


def make_folders(path: Path) -> None:
    """Those that `path` is to be in, for their owner alone."""
    for folder in reversed(list(takewhile(lambda parent: not parent.exists(), path.parents))):
        folder.mkdir(mode=0o700, exist_ok=True)
        if owner := _other_owner(folder.parent):
            with suppress(OSError):  # Some file systems have no owners, or do not trust root.
                os.chown(folder, *owner, follow_symlinks=False)


def open_private(path: Path, flags: int) -> int:
    """A descriptor on `path`, which is created for its folder's owner alone, along with its folders."""
    make_folders(path)
    descriptor = os.open(path, flags | os.O_CREAT | _OPEN_FLAGS, 0o600)
    # A file with another link is not one that we made, and is not ours to give away.
    if (owner := _other_owner(path.parent)) and os.fstat(descriptor).st_nlink == 1:
        with suppress(OSError):
            os.chown(descriptor, *owner)
    return descriptor


def _other_owner(folder: Path) -> tuple[int, int] | None:
    """The user and group, if root is writing in another user's folder, who would else be locked out."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return None
    found = folder.stat()
    return (found.st_uid, found.st_gid) if found.st_uid else None


def read_file(path: Path) -> bytes | None:
    """The file's bytes, or None if there is no such file."""
    with naming(path):
        try:
            descriptor = os.open(path, os.O_RDONLY | _OPEN_FLAGS)
        except FileNotFoundError:
            return None
        with os.fdopen(descriptor, "rb") as file:
            return file.read()


@contextmanager
def _opened(path: Path, flags: int) -> Iterator[int]:
    descriptor = open_private(path, flags)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _write_all(descriptor: int, data: bytes) -> None:
    """Unbuffered, so that no byte is written late, by a `close` after an error."""
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def append_line(path: Path, line: bytes, *, durable: bool) -> int:
    """Add a line and return the file's new size. The caller holds the file's lock."""
    with naming(path), _opened(path, os.O_RDWR | os.O_APPEND) as descriptor:
        if size := os.lseek(descriptor, 0, os.SEEK_END):
            os.lseek(descriptor, -1, os.SEEK_END)
            if os.read(descriptor, 1) != b"\n":  # An unfinished line must not swallow the new one.
                line = b"\n" + line
        try:
            _write_all(descriptor, line + b"\n")
            if durable:
                os.fsync(descriptor)
        except OSError:
            with suppress(OSError):  # What is reported as not stored should not take effect.
                os.ftruncate(descriptor, size)
            raise
        return size + len(line) + 1


def replace_file(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Replace the whole file in one step. The caller holds the file's lock.

    If it is not `durable`, nobody waits for the disk: it outlives the process, but perhaps not a power cut.
    """
    partial = path.with_name(f"{path.name}.partial")
    with naming(path):
        try:
            with _opened(partial, os.O_WRONLY | os.O_TRUNC) as descriptor:
                _write_all(descriptor, data)
                if durable:
                    os.fsync(descriptor)
            partial.replace(path)
        except OSError:
            with suppress(OSError):
                partial.unlink()
            raise
        if durable:
            _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    if sys.platform == "win32":  # Windows cannot open a folder.
        return
    # The file is already in place, and some file systems refuse to sync a folder.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
