"""Opening one of Hermes's SQLite files beside a running Hermes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


class DatabaseError(Exception):
    """A database cannot be read. The message names the file and the cause."""


class ChangedWhileRead(DatabaseError):
    """Hermes started and wrote to the file during an unlocked read. Reading again is safe."""


@contextmanager
def read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view of the database. Text that is not UTF-8 is read with replacement characters."""
    try:
        path = path.resolve()
        before = path.stat().st_mtime_ns
        # Even a read-only connection creates -wal and -shm files. With no -wal or journal, no Hermes has the
        # file open, so it is read as immutable, which creates nothing but also takes no lock.
        idle = not any(path.with_name(path.name + suffix).exists() for suffix in ("-wal", "-journal"))
        uri = f"{path.as_uri()}?mode=ro{'&immutable=1' if idle else ''}"
        with closing(sqlite3.connect(uri, uri=True, timeout=5)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.execute("BEGIN")
            yield connection
        if idle and path.stat().st_mtime_ns != before:
            raise ChangedWhileRead(f"{path}: changed while it was being read; try again")
    except sqlite3.Error as error:
        raise DatabaseError(f"{path}: {error}") from error
    except OSError as error:
        raise DatabaseError(f"{path}: {error.strerror}") from error
