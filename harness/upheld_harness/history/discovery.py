"""Finding the history in a Hermes home, a folder or a file, and telling each file's layout by its content."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from upheld.kanban import BOARD_NAME, DatabaseError, board_database, board_names, read_only

from ..errors import InputError
from .events import Damage
from .json_files import file_layout
from .source import Layout, Source

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".db", ".sqlite", ".sqlite3")
_HINT = "`upheld backtest --sample` replays a made-up history"


@dataclass
class Found:
    sources: list[Source] = field(default_factory=list)
    damage: list[Damage] = field(default_factory=list)
    """Files that were named, or looked like history, and are not readable as such."""
    homes: list[Path] = field(default_factory=list)
    """The Hermes homes that were searched."""


def find_sources(paths: Sequence[Path]) -> Found:
    """What the paths hold; without any, the user's Hermes home. Raises InputError if that is nothing."""
    paths = [path.expanduser() for path in paths] or _default_paths()
    found = Found()
    names: dict[Path, str] = {}
    taken: set[str] = set()
    boards: set[str] = set()
    first_error = None
    for given in paths:
        if not given.exists():
            raise InputError("no such file or folder", given)
        for path in _files(given, found.homes) if given.is_dir() else [given]:
            if path.resolve() in names:
                continue
            short = path.name if path == given else path.relative_to(given).as_posix()
            name = names[path.resolve()] = _unused(short, taken)
            try:
                layout = _layout(path)
            except InputError as error:
                first_error = first_error or InputError(str(error), path)
                found.damage.append(Damage(name, "", str(error)))
                continue
            board = _unused(_board_name(path), boards) if layout == "board" else ""
            found.sources.append(Source(path, name, layout, board))
    if not found.sources:
        raise first_error or InputError(f"holds no board and no session; {_HINT}", paths[0])
    return found


def home_holding(path: Path) -> Path | None:
    """The Hermes home that `path` lies in, if any."""
    path = path.resolve()
    return next((up for up in (path, *path.parents) if (up / "config.yaml").is_file() and _is_home(up)), None)


def _default_paths() -> list[Path]:
    from ..install import default_home

    try:
        home = default_home()
    except InputError:
        raise InputError(
            f"no Hermes home here. Name a home or a file; {_HINT}", Path.home() / ".hermes"
        ) from None
    moved = (os.environ.get(name, "").strip() for name in ("HERMES_KANBAN_HOME", "HERMES_KANBAN_DB"))
    return [home, *(path for text in moved if text and (path := Path(text).expanduser()).exists())]


def _is_home(folder: Path) -> bool:
    return bool(board_names(folder) or _state_databases(folder))


def _state_databases(root: Path) -> list[Path]:
    return [*root.glob("state.db"), *sorted(root.glob("profiles/[!.]*/state.db"))]


def _files(folder: Path, homes: list[Path]) -> Iterator[Path]:
    if is_home := _is_home(folder):
        homes.append(folder.resolve())
        yield from (board_database(folder, name) for name in board_names(folder))
        yield from _state_databases(folder)
    # A home also holds workspaces, caches and backups, none of which is its history.
    if (folder / "config.yaml").is_file() and (is_home or folder.name == ".hermes"):
        yield from sorted(folder.glob("*.jsonl"))
    elif not (folder / "cases.parquet").exists():
        for path in sorted(folder.iterdir()):
            if path.is_dir():
                if not (is_home or path.is_symlink() or path.name.startswith(".")) or path.name == ".hermes":
                    yield from _files(path, homes)
            elif path.suffix.lower() in _SUFFIXES and not path.name.startswith("._"):  # A Mac's metadata.
                yield path


def _layout(path: Path) -> Layout:
    try:
        if path.exists() and not path.is_file():
            raise InputError("not a regular file; save a pipe's output first")
        with path.open("rb") as file:
            if file.read(16) != b"SQLite format 3\x00":
                return file_layout(path)
        with read_only(path, outside_hermes=True) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})") from None
    except DatabaseError as error:
        raise InputError(str(error).removeprefix(f"{path.resolve()}: ")) from None
    if {"tasks", "task_events"} <= tables:
        return "board"
    if "messages" in tables:
        return "state"
    raise InputError("an SQLite database, but with neither Hermes's boards nor its sessions")


def _board_name(path: Path) -> str:
    folder = path.absolute().parent
    if path.name != "kanban.db":
        return path.stem
    return folder.name if folder.parent.name == "boards" and BOARD_NAME.fullmatch(folder.name) else "default"


def _unused(name: str, taken: set[str]) -> str:
    name = name.encode(errors="replace").decode()
    name = next(each for n in count(1) if (each := name if n == 1 else f"{name}~{n}") not in taken)
    taken.add(name)
    return name
