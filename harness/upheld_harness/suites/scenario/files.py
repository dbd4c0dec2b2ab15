"""Laying out a workspace, and reading back what a worker left in it."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from .processes import StepError

_FILE_LIMIT = 64 * 1024


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = (folder / name).resolve()
        if not path.is_relative_to(folder):
            raise StepError(f"{name} leads out of its folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")


def read_files(folder: Path, names: Iterable[str]) -> dict[str, str]:
    found = {}
    for name in names:
        path = (folder / name).resolve()
        # A worker can leave a link to a private file, which must not end up in a transcript.
        if path.is_file() and path.is_relative_to(folder):
            with path.open("rb") as file:
                found[name] = file.read(_FILE_LIMIT).decode(errors="replace")
    return found
