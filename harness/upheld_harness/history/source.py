"""One file of history."""

from pathlib import Path
from typing import Literal, NamedTuple

Layout = Literal["board", "state", "export", "trajectory", "rows", "rollout", "claude-code", "codex"]


class Source(NamedTuple):
    path: Path
    name: str
    """The path from the folder that was given, so that results do not depend on where that folder is."""
    layout: Layout
    board: str = ""
    """A board database's name, unique among the sources."""
