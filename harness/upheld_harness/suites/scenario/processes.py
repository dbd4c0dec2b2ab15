"""Starting processes, waiting for them, and ending every one of them afterwards."""

import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

import psutil

from upheld.text import one_line

from .keyboard import keyboard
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
        self._services: dict[psutil.Process, subprocess.Popen[bytes]] = {}

    def run(
        self, program: Path, args: Sequence[str], cwd: Path | None = None, lines: Sequence[str] = ()
    ) -> Command:
        """`lines` are typed on standard input."""
        if self._stop.is_set():
            raise StepError("interrupted")
        # Files, not pipes: a detached child would keep a pipe open. Its own session: Ctrl-C must reach only
        # the harness, or a dispatcher could die between starting a worker and recording its pid.
        typing = keyboard(lines) if lines else nullcontext(subprocess.DEVNULL)
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err, typing as stdin:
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

    def start(self, program: Path, args: Sequence[str], log: Path) -> psutil.Process:
        """A service, which outlives the step. Its children do not."""
        with log.open("wb") as out:
            child = subprocess.Popen(
                [program, *args],
                cwd=self._folder,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
                start_new_session=True,
            )
        service = psutil.Process(child.pid)
        self._services[service] = child
        return service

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
        while process is not None and is_alive(process):
            if time.monotonic() > next_census:
                # Children are noted while their parent lives; afterwards nothing ties them to it.
                self._known.update(_descendants(process))
                next_census = time.monotonic() + 0.5
            if self._stop.wait(0.03):
                raise StepError("interrupted")
            if time.monotonic() > deadline:
                raise StepError(f"{what} did not end within {self._timeout:g} s")

    def wait_until(self, happened: Callable[[], bool], otherwise: str) -> None:
        deadline = time.monotonic() + self._timeout
        while not happened():
            if self._stop.wait(0.05):
                raise StepError("interrupted")
            if time.monotonic() > deadline:
                raise StepError(f"{otherwise} within {self._timeout:g} s")

    def end_all(self, *, services_too: bool = False) -> None:
        found = self._known | self._strays()
        found = found | self._services.keys() if services_too else found - self._services.keys()
        waiting = list(filter(is_alive, found))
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
        while any(map(is_alive, doomed)) and time.monotonic() < deadline:
            time.sleep(0.01)
        for child in self._services.values():
            child.poll()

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


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return process.children(recursive=True)
    except psutil.Error:
        return []
