"""A forked process that reports back. A fork takes milliseconds; a new interpreter would take a hundred."""

import gc
import os
import pickle
import signal
import tempfile
import warnings
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

PATIENCE_SECONDS = 600
"""A child that hangs ends itself after this long."""

_Report = TypeVar("_Report")


class ChildError(Exception):
    """A child raised or died. That is a broken trial, not a result."""


class _Raised(NamedTuple):
    message: str


class Child(Generic[_Report]):
    """Runs `work` at once. Whatever that has yielded reaches the parent, even if the child is then killed."""

    def __init__(self, work: Callable[[], Iterable[_Report]]) -> None:
        # A file, since a full pipe would hold a child up until the parent got round to it.
        self._reports = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        with warnings.catch_warnings():  # The other threads are Arrow's, and no child uses Arrow.
            warnings.simplefilter("ignore", DeprecationWarning)
            self._pid = os.fork()
        if not self._pid:
            self._run(work)

    def wait(self, *, killed: bool = False) -> list[_Report]:
        """The reports. Raises unless the child finished or, with `killed`, died of SIGKILL."""
        with self._reports as file:
            try:
                code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            except KeyboardInterrupt:
                os.kill(self._pid, signal.SIGINT)
                os.waitpid(self._pid, 0)
                raise
            end = file.tell()  # The offset is shared with the child.
            file.seek(0)
            reports = []
            while file.tell() < end:
                reports.append(pickle.load(file))
        if reports and isinstance(reports[-1], _Raised):
            raise ChildError(reports[-1].message)
        if code != (-signal.SIGKILL if killed else 0):
            raise ChildError(f"a process {'was not killed, and ' * killed}ended with status {code}")
        return reports

    def _run(self, work: Callable[[], Iterable[_Report]]) -> None:
        code = 1
        try:
            gc.freeze()  # A collection would touch, and so copy, all of the parent's memory.
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(PATIENCE_SECONDS)
            for report in work():
                self._reports.write(pickle.dumps(report))
            code = 0
        except Exception as error:
            self._reports.write(pickle.dumps(_Raised(f"{type(error).__name__}: {error}")))
        finally:
            os._exit(code)  # Never return into the parent's code, or flush its buffers.
