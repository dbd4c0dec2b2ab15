"""One lock for threads and processes alike, on POSIX and on Windows."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .files import StoreError, naming, open_private

# Newer hosts block every tool for a minute once a hook has taken 30 s.
WAIT_SECONDS = 5.0

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

else:
    import fcntl

    def _try_lock(descriptor: int) -> bool:
        # flock on a fresh descriptor also separates threads; lockf would not.
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the lock file at `path`. The system releases it if the process dies."""
    with naming(path):
        descriptor = open_private(path, os.O_RDWR)
    try:
        deadline = time.monotonic() + WAIT_SECONDS
        with naming(path):
            while not _try_lock(descriptor):
                if time.monotonic() > deadline:
                    raise StoreError(path, f"another process has held this lock for {WAIT_SECONDS:.0f} s")
                time.sleep(0.002)
        yield
    finally:
        os.close(descriptor)
