"""The one error that the command line shows without a traceback."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(Exception):
    """Bad input or usage. The command prints it and exits with 2."""

    def __init__(self, cause: str, path: Path | None = None, line: int | None = None) -> None:
        place = "" if path is None else f"{path}: " if line is None else f"{path}:{line}: "
        super().__init__(place + cause)
        self.cause, self.line = cause, line


def describe(error: "ValidationError") -> str:
    """The first complaint of a failed validation, as `field: cause`."""
    first = error.errors()[0]
    field = ".".join(str(part) for part in first["loc"])
    cause = first["msg"].removeprefix("Value error, ")
    return f"{field}: {cause}" if field else cause
