"""Starting processes, waiting for them, and ending every one of them afterwards."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from upheld.text import one_line

from .transcript import Command


class StepError(Exception):
    """A step could not be carried out, which is not the same as a check that failed."""


class Processes:
    """The processes of one throwaway home. psutil checks identity, so a reused pid is never signalled."""

    def __init__(self, folder: Path, env: Mapping[str, str], timeout: float, stop: threading.Event) -> None:
        self._folder = folder
        self._env = env
        self._timeout = timeout
        self._stop = stop
        self._known: set[psutil.Process] = set()

    def run(
        self, program: Path, args: Sequence[str], cwd: Path | None = None, keys: str | None = None
    ) -> Command:
        """`keys` are typed ahead on standard input, which then stays open as a keyboard does."""
        if self._stop.is_set():
            raise StepError("interrupted")
        # Files, not pipes: a detached child would keep a pipe open. Its own session: Ctrl-C must reach only
        # the harness, or a dispatcher could die between starting a worker and recording its pid.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err, _keyboard(keys) as stdin:
            child = subprocess.Popen(
                [program, *args],
                cwd=cwd or self._folder,
                env=self._env,
                stdin=stdin,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
            try:
                self.wait(self.adopt(child.pid), named(program.name, args))
            except BaseException:
                self.end_all()
                raise
            finally:
                child.wait()
            out.seek(0)
            err.seek(0)
            stdout, stderr = (file.read(1 << 23).decode(errors="replace").strip() for file in (out, err))
        return Command(
            program=program.name, args=list(args), exit_code=child.returncode, stdout=stdout, stderr=stderr
        )

    def adopt(self, pid: int) -> psutil.Process | None:
        """Take charge of a process that was just started. None if it has already gone."""
        try:
            process = psutil.Process(pid)
        except psutil.NoSuchProcess:
            return None
        self._known.add(process)
        return process

    def wait(self, process: psutil.Process | None, what: str) -> None:
        deadline = time.monotonic() + self._timeout
        next_census = 0.0
        while process is not None and _alive(process):
            if time.monotonic() > next_census:
                # Children are noted while their parent lives; afterwards nothing ties them to it.
                self._known.update(_descendants(process))
                next_census = time.monotonic() + 0.5
            if self._stop.wait(0.03):
                raise StepError("interrupted")
            if time.monotonic() > deadline:
                raise StepError(f"{what} did not end within {self._timeout:g} s")

    def end_all(self) -> None:
        waiting = [process for process in self._known | self._strays() if _alive(process)]
        doomed: set[psutil.Process] = set()
        while waiting:
            process = waiting.pop()
            if process not in doomed:
                doomed.add(process)
                with suppress(psutil.Error):
                    process.suspend()  # So that it starts nothing between being listed and being killed.
                waiting += _descendants(process)
        for process in doomed:
            with suppress(psutil.Error):
                process.kill()
        deadline = time.monotonic() + 5
        while any(map(_alive, doomed)) and time.monotonic() < deadline:
            time.sleep(0.01)

    def _strays(self) -> set[psutil.Process]:
        """Daemons that left their parent unseen. HOME tells them from a person's shell in the same folder."""
        found = set()
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                inside = Path(process.cwd()).is_relative_to(self._folder)
                if inside and process.environ().get("HOME") == self._env["HOME"]:
                    found.add(process)
        return found


def named(program: str, args: Sequence[str]) -> str:
    """A command, short enough for an error."""
    return f"`{one_line(' '.join([program, *args[:2]]), 60)}`"


@contextmanager
def _keyboard(keys: str | None) -> Iterator[int]:
    if keys is None:
        yield subprocess.DEVNULL
        return
    reader, writer = os.pipe()
    try:
        os.set_blocking(writer, False)
        if os.write(writer, keys.encode()) < len(keys.encode()):
            raise StepError("these lines are more than a pipe holds; split the chat and use `resume`")
        yield reader
    finally:
        os.close(reader)
        os.close(writer)


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return process.children(recursive=True)
    except psutil.Error:
        return []
