"""Where a run may go. It replaces only an earlier run's own files, and all of them in one step."""

import filecmp
import os
import signal
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ..errors import InputError
from .manifest import CASES, MANIFEST, PAGE, TIMINGS, Manifest, file_digest, read_manifest

_PAGE_SIGN = b'<p class="brand">Upheld <span>'
_HOME_SIGNS = ("state.db", "kanban.db", "kanban/boards", "SOUL.md", "plugins/upheld")


def new_run_folder(
    out: Path | None, suite: str, *, inputs: Iterable[Path | None] = (), records: Iterable[str] = ()
) -> Path:
    """Make the folder that a run will go into, before the work starts, so that a bad path costs nothing.

    `inputs` are the files that the run reads, and `records` name those that it writes beside its rows.
    """
    if out is None:
        stem = f"{suite}-{time.strftime('%Y%m%d-%H%M%S')}"
        names = (Path("runs", stem if n == 1 else f"{stem}-{n}") for n in count(1))
        out = next(path for path in names if not path.exists())
    inputs, earlier = list(inputs), _earlier(out)
    own = _own_files(out, earlier)
    for name in dict.fromkeys([MANIFEST, CASES, TIMINGS, *records, *own]):
        check_target(out / name, inputs, "--out")
        if name not in own and os.path.lexists(out / name):
            cause = "would be overwritten, and no run wrote it as it is; name another folder with --out"
            raise InputError(cause, out / name)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be used as the run's folder ({error.strerror})", out) from None
    return out


def check_target(path: Path, inputs: Iterable[Path | None], flag: str) -> None:
    """Refuse to write over an input, or anywhere in a Hermes home."""
    if home := _hermes_home(path):
        cause = f"lies inside {home}, a Hermes home, which the harness only reads; name another with {flag}"
        raise InputError(cause, path)
    if path.exists() and any(each and each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{flag} would overwrite an input; copy it elsewhere, or write elsewhere", path)


def is_own_page(path: Path) -> bool:
    """Whether `upheld report --html` wrote this file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _PAGE_SIGN in file.read(1 << 16)


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A hidden folder to write a run into. Only if that succeeds does it replace the run in `folder`."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as name:
        staging = Path(name)
        yield staging
        written = [path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file()]
        kept = {*written, *read_manifest(staging).files}
        stale = [name for name in _own_files(folder, _earlier(folder)) if name not in kept]
        with _uninterrupted():
            # The manifest goes last, so that it never describes files that are not there yet.
            for name in sorted(written, key=lambda name: name == MANIFEST):
                _move(staging / name, folder / name)
            for name in stale:  # They hold the rows, and the text, of the earlier run.
                (folder / name).unlink()


def _move(new: Path, target: Path) -> None:
    if target.is_file() and not target.is_symlink() and filecmp.cmp(new, target, shallow=False):
        target.chmod(new.stat().st_mode)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        new.replace(target)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C and SIGTERM take effect afterwards."""
    is_main = threading.current_thread() is threading.main_thread()
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in ((signal.SIGINT, signal.SIGTERM) if is_main else ())
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


def _earlier(folder: Path) -> Manifest | None:
    """Raises for another program's manifest.json."""
    return read_manifest(folder) if (folder / MANIFEST).exists() else None


def _own_files(folder: Path, earlier: Manifest | None) -> list[str]:
    """What the earlier run wrote. A recorded file that someone has edited since is theirs."""
    if earlier is None:
        return []

    def is_unchanged(name: str, digest: str) -> bool:
        path = folder / name
        is_inside = path.resolve().is_relative_to(folder.resolve())
        return is_inside and path.is_file() and file_digest(path) == digest

    return [
        *(name for name in (MANIFEST, CASES, TIMINGS) if (folder / name).is_file()),
        *([PAGE] if is_own_page(folder / PAGE) else []),
        *(name for name, digest in earlier.files.items() if is_unchanged(name, digest)),
    ]


def _hermes_home(path: Path) -> Path | None:
    named = os.environ.get("HERMES_HOME", "").strip()
    in_use = Path(named).expanduser().resolve() if named else None

    def is_home(folder: Path) -> bool:
        # os.path.exists, since a parent that may not be searched is no reason to stop.
        has = {name for name in ("config.yaml", *_HOME_SIGNS) if os.path.exists(folder / name)}  # noqa: PTH110
        has_store = os.path.exists(folder / "plugin-data" / "upheld")  # noqa: PTH110
        return folder == in_use or folder.name == ".hermes" or has_store or has > {"config.yaml"}

    return next(filter(is_home, path.resolve().parents), None)
