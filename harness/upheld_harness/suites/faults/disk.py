"""Stepping in at the system calls that change the disk, by wrapping their functions in `os`.

Errors are injected here because no real one can be aimed at a single call, and because root ignores
permissions. The wrapping holds for the whole process, so only a forked child uses it.
"""

import errno
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from random import Random
from typing import Any, NamedTuple

CALLS = (
    "open",
    "write",
    "fsync",
    "ftruncate",
    "mkdir",
    "rename",
    "replace",
    "unlink",
    "rmdir",
    "chmod",
    "chown",
    "utime",
)

_NEED_SPACE = ("open", "write", "fsync", "mkdir", "rename", "replace")


class Call(NamedTuple):
    name: str
    args: tuple[Any, ...]
    real: Callable[..., Any]

    def run(self) -> Any:
        return self.real(*self.args)

    def run_part(self, share: float) -> Any:
        """Of a `write`: only the first bytes reach the file."""
        descriptor, data = self.args
        return self.real(descriptor, data[: int(len(data) * share)])

    def error(self, number: int) -> OSError:
        path = () if isinstance(self.args[0], int) else (os.fspath(self.args[0]),)
        return OSError(number, os.strerror(number), *path)


Handler = Callable[[Call], Any]


@contextmanager
def intercepted(handle: Handler) -> Iterator[None]:
    """Give each call to `handle`, which makes it or does not. Opening a file to read it is left alone."""
    originals = {name: getattr(os, name) for name in CALLS}

    def wrapper(name: str, *args: Any, **named: Any) -> Any:
        call = Call(name, args, partial(originals[name], **named))
        is_reading = name == "open" and not args[1] & (os.O_WRONLY | os.O_RDWR)
        return call.run() if is_reading else handle(call)

    for name in CALLS:
        setattr(os, name, partial(wrapper, name))
    try:
        yield
    finally:
        for name, original in originals.items():
            setattr(os, name, original)


def listing(names: list[str]) -> Handler:
    def handle(call: Call) -> Any:
        names.append(call.name)
        return call.run()

    return handle


def dawdling(random: Random) -> Handler:
    """Pauses let other processes in where a race could be, however few cores there are."""

    def handle(call: Call) -> Any:
        if random.random() < 0.25:
            time.sleep(random.random() / 1000)
        return call.run()

    return handle


def killing(at: int, share: float) -> Handler:
    """SIGKILL in the call numbered `at`: after that share of a `write`, and before or after any other."""
    numbers = count()

    def handle(call: Call) -> Any:
        if next(numbers) != at:
            return call.run()
        try:
            if call.name == "write":
                call.run_part(share)
            elif share >= 0.5:
                call.run()
        finally:
            os.kill(os.getpid(), signal.SIGKILL)

    return handle


def filling(at: int, share: float) -> Handler:
    """The disk is full from the call numbered `at` on. If that is a `write`, a share of it still fits."""
    numbers = count()

    def handle(call: Call) -> Any:
        number = next(numbers)
        if number == at and call.name == "write":
            return call.run_part(share)
        opens_old_file = call.name == "open" and os.path.lexists(call.args[0])
        if number < at or call.name not in _NEED_SPACE or opens_old_file:
            return call.run()
        raise call.error(errno.ENOSPC)

    return handle


def freezing(at: int, share: float) -> Handler:
    """Nothing can be changed, or cleaned up, from the call numbered `at` on."""
    numbers = count()

    def handle(call: Call) -> Any:
        if next(numbers) < at:
            return call.run()
        raise call.error(errno.EROFS)

    return handle
