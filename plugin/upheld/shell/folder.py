"""Whether a path or a glob reaches a given folder, through `..` and symlinks."""

import os
import re
import sys
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from .model import MAX_PATH

_GLOB = re.compile(r"[*?\[]")
_IGNORE_CASE = sys.platform in ("darwin", "win32")


class Folder:
    """A folder to compare absolute paths with. It remembers symlinks, so make one per decision."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._real_paths: dict[str, str] = {}
        self._held: dict[str, bool] = {}

    def holds(self, path: str) -> bool:
        """Whether the path is this folder or lies in it, or is a glob that could."""
        held = self._held.get(path)
        if held is None:
            patterns = self._locate(path)
            held = any(len(patterns) >= len(own) and _agree(patterns, own) for own in self._spellings)
            self._held[path] = held
        return held

    def levels_below(self, path: str) -> int:
        """How far down from the path this folder lies: 1 from its parent, 0 if it is not below it."""
        # Removing a symlink leaves its target alone, unless a final slash follows it.
        patterns = self._locate(path, follow_last=False)
        return max([0, *(len(own) - len(patterns) for own in self._spellings if _agree(patterns, own))])

    def found_by(self, path: str) -> bool:
        """Whether `ROOT/**/NAME` selects this folder, a folder above it, or something now in it."""
        root, stars, rest = path.partition("/**/")
        levels = self.levels_below(root + "/") if stars else 0
        if not levels:
            return False
        names = [*self._spellings[0][-levels:]]
        for _, folders, files in os.walk(self.path):
            names += folders + files
        return any(fnmatchcase(name, rest.rpartition("/")[2]) for name in names)

    @cached_property
    def _spellings(self) -> list[list[str]]:
        """The folder's real path, then its given one."""
        given = str(self.path)
        return [_parts(path) for path in dict.fromkeys((self._real(given), given))]

    def _locate(self, path: str, *, follow_last: bool = True) -> list[str]:
        if len(path) > MAX_PATH or path.count("/") > 128:
            return _parts(os.path.normpath(path))
        if follow_last:
            return _parts(self._real(path))
        parent, name = os.path.split(path)
        return _parts(os.path.normpath(self._real(parent) + "/" + name))

    def _real(self, path: str) -> str:
        """`os.path.realpath`, sharing the work on common parents: it is most of the cost of a decision."""
        real = self._real_paths.get(path)
        if real is None:
            parent, _, name = path.rpartition("/")
            try:
                if sys.platform == "win32":
                    real = os.path.realpath(path)
                else:
                    base = self._real(parent) if parent else ""
                    real = {"": base, ".": base, "..": base.rpartition("/")[0]}.get(name, f"{base}/{name}")
                    # Most words name no file, and `access` says so without the cost of an exception.
                    if os.access(real, os.F_OK, follow_symlinks=False) and os.path.islink(real):  # noqa: PTH114
                        real = os.path.realpath(real).rstrip("/")
            except (OSError, ValueError, NotImplementedError):
                real = path
            self._real_paths[path] = real
        return real


def _parts(path: str) -> list[str]:
    return [part for part in (path.lower() if _IGNORE_CASE else path).split(os.sep) if part]  # noqa: PTH206


def _agree(patterns: list[str], names: list[str]) -> bool:
    """Whether the patterns match the names, as far as both go."""
    for pattern, name in zip(patterns, names, strict=False):
        if pattern == name:
            continue
        hidden = name.startswith(".") and not pattern.startswith(".")
        if hidden or pattern == "**" or not _GLOB.search(pattern) or not fnmatchcase(name, pattern):
            return False
    return True
