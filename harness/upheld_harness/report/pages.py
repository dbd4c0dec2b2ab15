"""Putting the tables into the pages. Everything outside the markers stays as it is."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from .figure import Figure
from .markers import END, Marker
from .project import Project
from .tables import table_text


def wanted(project: Project, marker: Marker) -> tuple[list[str], Figure | None]:
    """The lines that should follow a marker, and the figure that they show."""
    figure = Figure(project, marker) if "figure" in marker.options else None
    text = figure.markdown if figure else table_text(project, marker)
    return [*text.split("\n"), END], figure


def shown(project: Project, marker: Marker) -> list[str]:
    """The lines that do follow it."""
    return [
        line.rstrip("\r\n") for line in project.pages[marker.page][marker.line : marker.end or marker.line]
    ]


def regenerate(project: Path) -> list[Path]:
    """Write the pages and figures that are out of date, and return them."""
    opened = Project(project)
    for folder in opened.run_folders():
        if damage := opened.run(folder).damage():  # Or an edited run would reach the README.
            raise InputError(damage[0])
    pages = {path: list(lines) for path, lines in opened.pages.items()}
    changed: dict[Path, bytes] = {}
    for marker in reversed(opened.markers):  # From the end, so that the earlier line numbers still hold.
        lines, figure = wanted(opened, marker)
        if lines != shown(opened, marker):
            _put(pages[marker.page], marker, lines)
            changed[marker.page] = "".join(pages[marker.page]).encode(errors="surrogateescape")
        if figure and not figure.is_current:
            changed[figure.path] = figure.draw()
    for path, content in changed.items():
        _replace(path.resolve(), content)
    return sorted(changed)


def _put(page: list[str], marker: Marker, lines: Sequence[str]) -> None:
    ending = "\r\n" if page[0].endswith("\r\n") else "\n"
    start = page[marker.line - 1].rstrip("\r\n")
    page[marker.line - 1 : marker.end or marker.line] = [line + ending for line in (start, *lines)]


def _replace(path: Path, content: bytes) -> None:
    """In one step: a page holds the user's own words too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as staging:
        new = Path(staging, path.name)
        new.write_bytes(content)
        if path.exists():
            shutil.copymode(path, new)
        new.replace(path)
