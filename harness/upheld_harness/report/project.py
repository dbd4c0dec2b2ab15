"""A project's pages and runs."""

import os
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..runs import Run, read_run
from ..runs.manifest import MANIFEST
from .markers import Marker, find_markers


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.pages = dict(_marked_pages(root))
        """The lines of each page that has a marker, with their endings."""
        self.markers = [marker for path, lines in self.pages.items() for marker in find_markers(lines, path)]
        self._runs: dict[Path, Run] = {}
        if not self.markers and not self.run_folders():
            cause = (
                "no page here has a line such as `<!-- table: evidence/NAME -->`, and evidence/ has no run"
            )
            raise InputError(cause, root.resolve())

    def paths(self, marker: Marker) -> list[Path]:
        """What a marker names: looked for beside its page, in the project's root and in evidence/."""

        def found(name: str) -> Path:
            folders = (marker.page.parent, self.root, self.root / "evidence")
            paths = [Path(os.path.normpath(folder / name)) for folder in folders]
            return next((path for path in paths if path.exists()), paths[1])

        return [found(name) for name in marker.runs]

    def run_folders(self) -> list[Path]:
        """Every run that a page shows, and every other in evidence/."""
        named = {path for marker in self.markers for path in self.paths(marker) if not path.is_file()}
        return sorted({*named, *(path.parent for path in self.root.glob(f"evidence/*/{MANIFEST}"))})

    def run(self, folder: Path) -> Run:
        if folder not in self._runs:
            self._runs[folder] = read_run(folder)
        return self._runs[folder]


def _marked_pages(root: Path) -> Iterator[tuple[Path, list[str]]]:
    for folder, below, names in os.walk(root):
        below[:] = sorted(name for name in below if _is_ours(Path(folder, name)))
        for path in (Path(folder, name) for name in sorted(names) if name.lower().endswith(".md")):
            if path.is_file() and b"table:" in (data := path.read_bytes()):
                # Whatever the encoding, the bytes outside the markers are written back as they were.
                lines = [line.decode(errors="surrogateescape") for line in data.splitlines(keepends=True)]
                yield from [(path, lines)] if find_markers(lines, path) else []


def _is_ours(folder: Path) -> bool:
    """Not hidden, and neither another repository nor installed packages."""
    is_foreign = any(os.path.lexists(folder / sign) for sign in (".git", "pyvenv.cfg"))
    return not (folder.name.startswith(".") or folder.name in ("node_modules", "site-packages") or is_foreign)
