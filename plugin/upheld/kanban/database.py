"""Opening one of Hermes's SQLite files beside a running Hermes."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path


class DatabaseError(Exception):
    """A database cannot be read. The message names the file and the cause."""


class ChangedWhileRead(DatabaseError):
    """Hermes started and wrote to the file during an unlocked read. Reading again is safe."""


@contextmanager
def read_only(path: Path, *, outside_hermes: bool = False) -> Iterator[sqlite3.Connection]:
    """One consistent view of the database. Text that is not UTF-8 is read with replacement characters.

    A reader normally notes its place in the `-shm` file. With `outside_hermes` it does not. That is unsafe
    in a process that also writes to the database, since SQLite shares that file between its connections.
    """
    try:
        path = path.resolve()
        before = path.stat().st_mtime_ns
        with ExitStack() as stack:
            uri, locked = _address(path, outside_hermes, stack)
            connection = stack.enter_context(closing(sqlite3.connect(uri, uri=True, timeout=5)))
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.execute("BEGIN")
            yield connection
        if not locked and path.stat().st_mtime_ns != before:
            raise ChangedWhileRead(f"{path}: changed while it was being read; try again")
    except sqlite3.Error as error:
        raise DatabaseError(f"{path}: {error}") from error
    except OSError as error:
        raise DatabaseError(f"{path}: {error.strerror}") from error


def _address(path: Path, outside_hermes: bool, stack: ExitStack) -> tuple[str, bool]:
    """A URI that creates no file beside the database, and whether reading through it takes a lock."""
    wal, shm, journal = (path.with_name(path.name + suffix) for suffix in ("-wal", "-shm", "-journal"))
    if not wal.exists() and not journal.exists():
        # No Hermes has the file open. Even a read-only connection would create -wal and -shm files.
        return f"{path.as_uri()}?mode=ro&immutable=1", False
    if wal.exists() and not shm.exists():
        # A backup. Its newest rows are in the log, which SQLite cannot read without making the -shm file.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for file in (path, wal):
            shutil.copyfile(file, folder / file.name)
        return f"{(folder / path.name).as_uri()}?mode=ro", False
    return f"{path.as_uri()}?mode=ro{'&readonly_shm=1' if outside_hermes else ''}", True
