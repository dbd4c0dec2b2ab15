"""Which files the given paths stand for, and what their corpora are called."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError


def named_files(paths: Sequence[Path], suffixes: Sequence[str]) -> dict[str, Path]:
    """Each file once, under a name of its own. A folder stands for those of its files with these suffixes."""
    files: dict[Path, Path] = {}
    for path in paths:
        inside = (
            sorted(each for each in path.iterdir() if each.suffix in suffixes) if path.is_dir() else [path]
        )
        if not inside:
            raise InputError(f"holds no corpus ({', '.join(suffixes)})", path)
        files |= {file.resolve(): file for file in inside}
    named: dict[str, Path] = {}
    for file in files.values():
        names = (file.stem, f"{file.parent.name}/{file.name}", f"{file.stem}-{len(named) + 1}")
        named[next(name for name in names if name not in named)] = file
    return named
