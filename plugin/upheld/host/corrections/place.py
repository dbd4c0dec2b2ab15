"""Where a session's commands run, and what is checked out there. Git itself is never started."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..hermes import Hermes, already_imported

if TYPE_CHECKING:
    from ...corrections.matching import Checkout, Place


def carried_folder(hermes: Hermes) -> Path:
    """`storage.owners.CARRIED` in this profile, without the cost of importing that."""
    return hermes.home() / "preferences" / "upheld"


class Homes:
    """Each session's data folder and profile. Asking Hermes for them costs more than a decision."""

    def __init__(self, hermes: Hermes) -> None:
        self._hermes = hermes
        self._known: dict[tuple[Path, str], tuple[Path, str, str]] = {}

    def of(self, session_id: str, *, even_if_empty: bool = False) -> tuple[Path, str] | None:
        """None while no profile has a rule or a task."""
        key = self._hermes.home(), session_id
        if not (known := self._known.get(key)):
            root = self._hermes.store()
            known = (root, self._hermes.profile(), str(root / "corrections"))
            self._follow_profile(known[1], known[2])
            if session_id:
                self._known[key] = known
        return known[:2] if even_if_empty or os.access(known[2], os.F_OK) else None

    def _follow_profile(self, profile: str, rules_folder: str) -> None:
        """It may have been renamed, imported or made anew. While there are no rules, nothing is imported."""
        if os.access(rules_folder, os.F_OK) or os.access(carried_folder(self._hermes), os.F_OK):
            from ..profiles import profile_owners, settle

            settle(profile_owners(self._hermes), profile)

    def forget(self) -> None:
        """At the start of a turn, so that the table stays small."""
        self._known = {}


def shell_folder(hermes: Hermes, session_id: str) -> str | None:
    """The model's `cd` lasts from one terminal call to the next, but does not move the process."""
    if folder_of := already_imported("get_session_cwd"):
        with suppress(AttributeError, ImportError, TypeError):  # Not a documented interface.
            key = already_imported("get_current_session_key")(default="")
            folder = folder_of(key or session_id)
            # A one-shot chat records its folder under a random id, but is alone in its process.
            if folder := folder or (not key and already_imported("get_active_env")("default").cwd):
                return str(folder)
    cwd = hermes.cwd()
    return str(cwd) if cwd else None


def place(hermes: Hermes, session_id: str) -> "Place":
    from ...corrections.matching import Place

    def root() -> str | None:
        start = hermes.cwd()
        return _top(str(start)) or str(start) if start else None

    home = os.environ.get("HOME") or os.path.expanduser("~")  # noqa: PTH111 - `Path.home` can raise
    return Place(shell_folder(hermes, session_id), home, checkout, root, os.path.exists)


def repository(folder: Path) -> Path | None:
    return Path(top) if (top := _top(str(folder))) else None


def _top(folder: str) -> str | None:
    """On strings, since every write asks, and making a `Path` takes longer than the look-up."""
    with suppress(ValueError):
        while not os.access(f"{folder}{os.sep}.git", os.F_OK):
            if folder == (parent := os.path.dirname(folder)):  # noqa: PTH120
                return None
            folder = parent
        return folder
    return None


def checkout(folder: str) -> "Checkout | None":
    from ...corrections.matching import Checkout

    with suppress(OSError, ValueError):
        if not Path(folder).is_dir() or not (root := repository(Path(folder).resolve())):
            return None
        git = root / ".git"
        if git.is_file():  # A worktree or a submodule.
            git = root / _text(git).removeprefix("gitdir: ")
        head = _text(git / "HEAD")
        branch = head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""
        if not head or branch == ".invalid":  # The reftable format keeps HEAD elsewhere.
            return None
        return Checkout(branch, _upstream(git, branch) or branch)
    return None


def _upstream(git: Path, branch: str) -> str | None:
    """Where a bare push goes under `push.default = upstream`. Otherwise it keeps the branch's name."""
    files = (
        Path.home() / ".config/git/config",
        Path.home() / ".gitconfig",
        git / _text(git / "commondir") / "config",
    )
    config = "\n".join(map(_text, files))

    def value(section: str, key: str) -> str:
        found = re.findall(rf"^\[{re.escape(section)}\][^\[]*?^\s*{key}\s*=\s*(\S+)", config, re.MULTILINE)
        return found[-1] if found else ""

    if value("push", "default") not in ("upstream", "tracking"):
        return None
    return value(f'branch "{branch}"', "merge").removeprefix("refs/heads/")


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip() if path.is_file() else ""
