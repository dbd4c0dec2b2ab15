"""The committed runs, opened on demand."""

from pathlib import Path

from pydantic import ValidationError

from ..bench import Results
from ..errors import InputError, describe
from ..runs import Row, Run, read_run
from ..suites.match.tables import grouped


class Evidence:
    def __init__(self, project: Path) -> None:
        self.folder = project / "evidence"
        if not self.folder.is_dir():
            raise InputError("no such folder; run this from the root of an Upheld checkout", self.folder)
        self._runs: dict[str, Run] = {}

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir() if path.is_dir())

    def run(self, name: str) -> Run:
        if name not in self._runs:
            self._runs[name] = read_run(self.folder / name)
        return self._runs[name]

    def rows(self, name: str, system: str) -> list[Row]:
        systems = grouped(self.run(name).rows, "system")
        if system not in systems:
            raise InputError(f"has no rows of the system {system}", self.folder / name)
        return systems[system]

    def speed(self) -> Results:
        path = self.folder / "speed.json"
        try:
            return Results.model_validate_json(path.read_bytes())
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror})", path) from None
        except ValidationError as error:
            raise InputError(describe(error), path) from None
