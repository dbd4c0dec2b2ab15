"""Which Hermes an executable is."""

import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...hermes import HOW_TO_GET
from .home import Home
from .processes import Processes, StepError

_OFFICIAL_PACKAGE = "hermes-agent"


class Host(NamedTuple):
    executable: Path
    version: str | None
    fork: str | None = None
    """The package that installed it, if that is not Hermes's own."""

    @property
    def name(self) -> str:
        return (self.version or "unknown") + ("-fork" if self.fork else "")

    @property
    def description(self) -> str | None:
        return f"{self.version} (the fork {self.fork})" if self.fork else self.version


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="upheld-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def identify(executable: Path, timeout: float, stop: threading.Event) -> Host:
    """Also proves that the executable is Hermes, before anything is written."""
    with scratch_folder() as folder:
        home = Home(folder)
        home.create(url="", key="", model="")
        processes = Processes(folder, home.environment(executable), max(timeout, 60), stop)
        try:
            # Not `hermes --version`, which asks the network for updates.
            printed = processes.run(executable, ["acp", "--version"]).stdout
            found = re.search(r"^\d+\.\d+[\w.+-]*$", printed, re.MULTILINE)
            if found or "dispatch" in processes.run(executable, ["kanban", "--help"]).stdout:
                return Host(executable, found[0] if found else None, _fork(executable))
        except (StepError, OSError) as error:
            raise InputError(f"does not run ({error}). {HOW_TO_GET}", executable) from None
        finally:
            processes.end_all()
    raise InputError(f"does not answer as Hermes Agent with Kanban does. {HOW_TO_GET}", executable)


def _fork(executable: Path) -> str | None:
    folders = [str(path) for path in executable.resolve().parent.parent.glob("lib/python*/site-packages")]
    packages = [
        each.name.lower().replace("_", "-")
        for each in distributions(path=folders)
        if each.entry_points.select(group="console_scripts", name="hermes")
    ]
    return packages[0] if packages and _OFFICIAL_PACKAGE not in packages else None
