"""The notebook's one error, with the codes that its tools return."""

from typing import Literal

Code = Literal[
    "ambiguous",
    "conflict",
    "invalid_binding",
    "invalid_op",
    "io_error",
    "library_missing",
    "lock_timeout",
    "malformed",
    "no_session",
    "not_found",
    "outside_root",
    "similar_exists",
    "unbound",
]


class NotebookError(ValueError):
    """The message is for the user; `details` are for a program, and hold only JSON values."""

    def __init__(self, code: Code, message: str, **details: object) -> None:
        super().__init__(message)
        self.code = code
        self.details = details


def malformed(path: str, line: int, cause: str) -> NotebookError:
    return NotebookError("malformed", f"{path}:{line}: {cause}", path=path, line=line)
