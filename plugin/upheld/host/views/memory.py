"""What the backend keeps between requests, so that a large store is read once and then only watched."""

import threading
import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

_Value = TypeVar("_Value")

_MAX_ENTRIES = 2000
_LIFE_PER_COST = 100
_MAX_LIFE_SECONDS = 60.0


class _Entry(NamedTuple):
    value: Any
    stamp: object
    expires: float


def stamp(*paths: Path) -> object:
    """A value that changes with these files, or with the names in these folders."""

    def of(path: Path) -> object:
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    return [of(path) for path in paths]


class Memory:
    """Keys hold paths, never a profile's or a session's state. Requests run on many threads."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._lock = threading.Lock()

    def kept(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        """One object for the key, for those that watch their own files."""
        entry = self._take(key) or _Entry(make(), None, 0)
        return self._put(key, entry)  # type: ignore[no-any-return]

    def recent(self, key: Hashable, stamp: object, read: Callable[[], _Value]) -> _Value:
        """A reading, taken again when its stamp changes.

        No stamp shows everything, such as a worker's death, so a reading also expires: a cheap one almost
        at once, and a costly one within a minute.
        """
        entry, started = self._take(key), time.monotonic()
        if entry is None or entry.stamp != stamp or entry.expires <= started:
            value, ended = read(), time.monotonic()
            entry = _Entry(value, stamp, ended + min((ended - started) * _LIFE_PER_COST, _MAX_LIFE_SECONDS))
        return self._put(key, entry)  # type: ignore[no-any-return]

    def _take(self, key: Hashable) -> _Entry | None:
        with self._lock:
            return self._entries.get(key)

    def _put(self, key: Hashable, entry: _Entry) -> Any:
        with self._lock:
            self._entries.pop(key, None)
            self._entries[key] = entry
            if len(self._entries) > _MAX_ENTRIES:
                del self._entries[next(iter(self._entries))]
        return entry.value
