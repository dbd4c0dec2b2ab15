"""Which files the given paths stand for, and what their corpora are called."""

from collections.abc import Sequence
from pathlib import Path

from ..console import note
from ..errors import InputError


def named_files(paths: Sequence[Path], suffixes: Sequence[str]) -> dict[str, Path]:
    """Each file once, under a name of its own. A folder stands for those of its files with these suffixes."""
    files: dict[Path, Path] = {}
    for path in paths:
        inside = _corpus_files(path, suffixes) if path.is_dir() else [path]
        if not inside:
            raise InputError(f"holds no corpus ({', '.join(suffixes)})", path)
        files |= {file.resolve(): file for file in inside}
    named: dict[str, Path] = {}
    for file in files.values():
        names = (file.stem, f"{file.parent.name}/{file.name}", f"{file.stem}-{len(named) + 1}")
        # A file's name need not be UTF-8, and a run's columns must.
        texts = (name.encode(errors="replace").decode() for name in names)
        named[next(name for name in texts if name not in named)] = file
    return named


def _corpus_files(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """Without hidden files, such as a Mac's `._name.csv`, and without Excel's locks."""
    files = sorted(
        each for each in folder.iterdir() if each.is_file() and not each.name.startswith((".", "~$"))
    )
    if others := [each.name for each in files if each.suffix.lower() not in (*suffixes, ".md")]:
        note(f"{folder}: skipped {', '.join(others[:10])}; only {', '.join(suffixes)} files are read")
    return [each for each in files if each.suffix.lower() in suffixes]
