"""Which profile or board the stored data belongs to, when Hermes renames, copies, deletes or reuses a name.

Data is stored by name, and no hook tells of those changes. So the owner's own folder holds a random token,
which moves and dies with it, and the store has a record of the token for each name. Data whose owner no
longer holds the token goes to `unowned/`, and comes back from there to whoever does.

Each step is one rename or one replaced file, in an order that the next `settle` can take up after a crash.
"""

import os
import shutil
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from .document import Document
from .files import StoreError, make_folders, naming, now, read_file, replace_file
from .lock import locked

FORMAT = 1
ALL = "_all"
"""In place of a name, for what holds on every board or in every profile. Hermes allows no such name."""
FIRST_SHARED = 100_001
"""The number in the first id of such a ruling or rule, so that no board or profile has the same id."""
CARRIED = Path("preferences", "upheld")
"""In a profile's folder. Of the default profile, `hermes profile export` takes only a few folders."""


class Unowned(NamedTuple):
    kind: str
    """`profile` or `board`."""
    name: str
    """Its last owner's."""
    store: Path
    """Laid out as the store is. It is the store itself for data that has not been set aside."""


class Owners(ABC):
    kind: ClassVar[str]
    _PLACES: ClassVar[tuple[str, ...]]
    """Globs for an owner's folders in the store, with `{}` for its name."""

    def __init__(self, store: Path, root: Path) -> None:
        """`root` is the Hermes folder that holds the owners."""
        self._store = store
        self._root = root

    @abstractmethod
    def _mark(self, name: str) -> Document | None:
        """The file for the owner's token, if there is such an owner."""

    @abstractmethod
    def _names(self) -> list[str]:
        """Those that Hermes may have."""

    @abstractmethod
    def _is_claimed(self, name: str) -> bool:
        """Whether `_claim` has nothing to do."""

    @abstractmethod
    def _claim(self, name: str) -> None:
        """Make the data under this name its present owner's."""

    def settle(self, name: str | None = None) -> dict[str, StoreError]:
        """Bring the store into line with Hermes. With a `name`, only that owner's part of it.

        Returns the error of each name that could not be settled. The others do not wait for it.
        """
        errors: dict[str, StoreError] = {}
        for each in [name] if name else self._all_names():
            try:
                with naming(self._store):
                    self._settle(each)
            except StoreError as error:
                errors[each] = error
        return errors

    def files_of(self, name: str) -> list[Path]:
        """Those that tie the data to its owner. Without both, it is taken to be the present owner's."""
        return [each.path for each in (self._record(name), self._mark(name)) if each]

    def unowned(self) -> list[Unowned]:
        in_place = [name for name in self._all_names() if self._folders(name) and not self._is_living(name)]
        aside = [Unowned(self.kind, str(record.get("name")), folder) for folder, record in self._aside()]
        return [*aside, *(Unowned(self.kind, name, self._store) for name in in_place)]

    def mark_recovered(self, data: Unowned) -> Path:
        """Stop offering it. Returns where its files are kept."""
        with locked(self._store / "owners" / ".lock"):
            folder = self._set_aside(data.name) if data.store == self._store else data.store
            _move(folder, kept := self._store / "recovered" / f"{folder.name}-{_new_token()[:4]}")
        return kept

    def _settle(self, name: str) -> None:
        if self._is_claimed(name):
            return
        with locked(self._store / "owners" / ".lock"):
            if not self._is_claimed(name):  # Another process may have been quicker.
                self._release(name)
                self._claim(name)

    def _is_living(self, name: str) -> bool:
        return name == "default" or self._mark(name) is not None

    def _all_names(self) -> list[str]:
        folders = (path.name for place in self._PLACES for path in self._store.glob(place.format("*")))
        recorded = (path.stem for path in self._store.glob(f"owners/{self.kind}s/*.json"))
        return sorted(name for name in {*self._names(), *folders, *recorded} if name[0] not in "_.")

    def _folders(self, name: str, store: Path | None = None) -> list[Path]:
        found = (path for place in self._PLACES for path in (store or self._store).glob(place.format(name)))
        return sorted(path for path in found if path.is_dir())

    def _record(self, name: str) -> Document:
        return Document(self._store / "owners" / f"{self.kind}s" / f"{name}.json", FORMAT)

    def _tokens(self, name: str) -> list[str] | None:
        """Those that the data's owner may hold; "" stands for none. None if there is no record."""
        record = self._record(name)
        if not (fields := record.read()):
            return None
        if not isinstance(tokens := fields.get("tokens"), list):
            raise StoreError(record.path, "damaged: `tokens` is not a list")
        return list(map(str, tokens))

    def _held(self, name: str) -> str | None:
        """The token that the owner of this name holds: "" for none, and None if there is no such owner."""
        if (mark := self._mark(name)) is None:
            return None
        if not isinstance(token := mark.read().get("id", ""), str):
            raise StoreError(mark.path, "damaged: `id` is not text")
        return token

    def _is_bound(self, name: str) -> bool:
        held = self._held(name)
        return bool(held) and self._record(name).read() == {"tokens": [held]}

    def _bind(self, name: str) -> None:
        """Give the owner a new token. Until it has it, the old one counts too."""
        if mark := self._mark(name):
            token = _new_token()
            self._record(name).write({"tokens": [token, self._held(name)]})
            mark.write({"id": token})  # Newer hosts would mask a "token" in an export.
            self._record(name).write({"tokens": [token]})

    def _release(self, name: str) -> None:
        tokens = self._tokens(name)
        if name != "default" and tokens is not None and self._held(name) not in tokens:
            self._set_aside(name)

    def _set_aside(self, name: str) -> Path:
        # The token names the folder, so that a second try finds it again.
        if not (tokens := [token for token in self._tokens(name) or () if token]):
            self._record(name).write({"tokens": (tokens := [_new_token()])})
        aside = self._store / "unowned" / f"{self.kind}-{name}-{tokens[0][:6]}"
        if folders := self._folders(name):
            fields = {"name": name, "tokens": tokens, "at": now()}
            Document(aside / "owner.json", FORMAT).write(fields)
        for folder in folders:
            _move(folder, aside / folder.relative_to(self._store))
        with naming(self._record(name).path):
            self._record(name).path.unlink()
        return aside

    def _aside(self) -> list[tuple[Path, dict[str, Any]]]:
        paths = sorted(self._store.glob(f"unowned/{self.kind}-*/owner.json"))
        return [(path.parent, fields) for path in paths if (fields := Document(path, FORMAT).read())]

    def _left_by(self, token: str | None) -> list[tuple[Path, str]]:
        """Each folder that was set aside with this token, and the name that it then had."""
        found = [(path, each) for path, each in self._aside() if token and token in str(each.get("tokens"))]
        return [(path, str(each.get("name"))) for path, each in found]

    def _take_back(self, aside: Path, old_name: str, name: str) -> None:
        for folder in self._folders(old_name, aside):
            _move(folder, self._store / folder.relative_to(aside).with_name(name))
        with naming(aside):
            (aside / "owner.json").unlink()
        shutil.rmtree(aside, ignore_errors=True)  # Only empty folders are left.


class BoardOwners(Owners):
    """The default board cannot be removed, so it needs no token."""

    kind = "board"
    _PLACES = ("boards/{}",)

    def _mark(self, name: str) -> Document | None:
        folder = self._root / "kanban" / "boards" / name
        exists = name != "default" and ((folder / "board.json").exists() or (folder / "kanban.db").exists())
        return Document(folder / "upheld.json", FORMAT) if exists else None

    def _names(self) -> list[str]:
        return [path.name for path in self._root.glob("kanban/boards/*")]

    def _is_claimed(self, name: str) -> bool:
        if self._tokens(name) is not None:
            return self._is_bound(name)
        held = self._held(name)
        # Rulings may be saved before their board is created.
        return held is None or not (held or self._folders(name))

    def _claim(self, name: str) -> None:
        # Each line of a log names its board, so the rulings cannot follow a folder that was renamed by hand.
        for aside, old_name in self._left_by(self._held(name)):
            if old_name == name and not self._folders(name):
                self._take_back(aside, name, name)
        if self._held(name) or self._folders(name) or self._tokens(name):
            self._bind(name)


class ProfileOwners(Owners):
    """A profile also carries a copy of its rules and own rulings, for when it is imported or cloned.

    Its token changes with the copy, so that an old export is not mistaken for the profile as it is now.
    """

    kind = "profile"
    _PLACES = ("corrections/{}", "boards/*/profiles/{}")

    def _carried(self, name: str) -> Path:
        return (self._root if name == "default" else self._root / "profiles" / name) / CARRIED

    def _mark(self, name: str) -> Document | None:
        folder = self._carried(name)
        # Beside the rules, where store protection covers it in a chat too.
        return Document(folder / "corrections" / "owner.json", FORMAT) if folder.parents[1].is_dir() else None

    def _names(self) -> list[str]:
        return ["default", *(path.name for path in self._root.glob("profiles/*"))]

    def _files(self, name: str) -> dict[Path, Path]:
        """Each file in the store that is, or should be, carried, and its copy."""
        carried = self._carried(name)
        boards = {path.parent.name for path in carried.glob("boards/*/rulings.jsonl")}
        boards |= {path.parents[1].name for path in self._store.glob(f"boards/*/profiles/{name}")}
        files = {Path("corrections", name, "rules.json"): Path("corrections", "rules.json")}
        for board in sorted(boards):
            shared = Path("boards", board)
            files[shared / "profiles" / name / "rulings.jsonl"] = shared / "rulings.jsonl"
        return {self._store / ours: carried / copy for ours, copy in files.items()}

    def _stale(self, name: str) -> dict[Path, Path]:
        return {ours: copy for ours, copy in self._files(name).items() if read_file(ours) != read_file(copy)}

    def _is_claimed(self, name: str) -> bool:
        tokens, held = self._tokens(name), self._held(name)
        if tokens is None:
            return not (held or self._folders(name))
        if held is None:
            return tokens == []
        return self._is_bound(name) and not self._stale(name)

    def _claim(self, name: str) -> None:
        record, held = self._record(name), self._held(name)
        if held is None:  # It stays where it is, but is not for a later profile of this name.
            if self._folders(name):
                record.write({"tokens": []})
            return
        if not held and not self._folders(name) and self._tokens(name) is None:
            return
        if name != "default" and held and self._tokens(name) is None:
            if self._folders(name) and self._stale(name):
                self._set_aside(name)
            record.write({"tokens": [held], "arriving": True})
        if record.read().get("arriving"):
            self._arrive(name, held)
        elif self._tokens(name) is None:
            record.write({"tokens": [held]})
        if self._stale(name) and self._is_bound(name):
            record.write({"tokens": [held], "copying": True})  # So that a crash cannot skip the new token.
        for ours, copy in self._stale(name).items():
            _copy(ours, copy)
        self._bind(name)

    def _arrive(self, name: str, token: str) -> None:
        """A renamed profile gets all that it had, and an imported or cloned one what it carries."""
        for old_name in self._all_names():
            if token.encode() in (read_file(self._record(old_name).path) or b""):
                self._release(old_name)
        left = self._left_by(token)
        for aside, old_name in left:
            self._take_back(aside, old_name, name)
        for ours, copy in {} if left else self._files(name).items():
            if not ours.exists():
                _copy(copy, ours)
        self._record(name).write({"tokens": [token], "copying": True})


def _new_token() -> str:
    return os.urandom(12).hex()


def _move(folder: Path, to: Path) -> None:
    with naming(to):
        make_folders(to)
        folder.rename(to)


def _copy(path: Path, to: Path) -> None:
    if (data := read_file(path)) is not None:
        replace_file(to, data)
    else:
        with naming(to):
            to.unlink(missing_ok=True)
