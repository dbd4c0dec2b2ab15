"""Data that follows its profile or board while Hermes rearranges them."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from upheld.corrections.rule import Rule
from upheld.corrections.store import Store as Profile
from upheld.rulings import Author, Board, RulingError
from upheld.storage import StoreError
from upheld.storage.files import make_folders, naming, replace_file
from upheld.storage.owners import BoardOwners, Owners, ProfileOwners

from ..store import Ack, Reading, Store, mark

_AUTHOR = Author("faults", "cli")


class MovedProfiles(Store):
    """Each write starts as version 1 left things, with data and no token, so it is a migration too."""

    name = "moved-profiles"
    files = ("profiles-home/data/owners/*/*.json", "profiles-home/profiles/*/preferences/*/*/owner.json")
    kinds = 4
    refusals = (StoreError, RulingError)

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        """The profile stays, is renamed, is deleted and made anew, or is imported from another home."""
        kind, home = number % self.kinds, root / "profiles-home"
        name = _fresh_name(home, writer, number)
        origin = home / f"other-{name}" if kind == 3 else home
        _create(folder := origin / "profiles" / name)
        Profile(origin / "data", name).rulebook.add(Rule(name))
        Board(origin / "data", "default", name).log.add("Which?", name, _AUTHOR)
        facts = [f"the {thing} {name}" for thing in ("rule", "ruling")]
        if kind < 2:
            yield from (Ack(f"{fact} is in force") for fact in facts)
        _settle(ProfileOwners(origin / "data", origin), name)
        if kind == 2:
            yield from (Ack(f"{fact} is kept") for fact in facts)
            _move(folder, home / "deleted" / name)
            _create(folder)
            yield from (Ack(absent=f"{fact} is in force") for fact in facts)
        elif kind:
            _move(folder, home / "profiles" / (name := f"{name}-moved"))
            yield from (Ack(f"{fact} is in force") for fact in facts)
        _settle(ProfileOwners(home / "data", home), name)

    def read(self, root: Path) -> Reading:
        home = root / "profiles-home"
        problems = _try_to_settle(owners := ProfileOwners(home / "data", home))
        living = [fact for path in home.glob("profiles/*") for fact in self._held(home / "data", path.name)]
        aside = [fact for each in owners.unowned() for fact in self._held(each.store, each.name)]
        return _reading(living, aside, problems)

    def _held(self, store: Path, name: str) -> Iterator[str]:
        yield from (f"the rule {rule.text}" for rule in Profile(store, name).rulebook.read().rules)
        yield from (f"the ruling {each.ruling}" for each in Board(store, "default", name).log.read().active)


class MovedBoards(Store):
    """These also start as version 1 left things."""

    name = "moved-boards"
    files = ("boards-home/data/owners/*/*.json", "boards-home/kanban/boards/*/upheld.json")
    kinds = 2
    refusals = (StoreError, RulingError)

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        """The board is archived and brought back, or deleted and made anew."""
        home = root / "boards-home"
        name, owners = _fresh_name(home, writer, number), BoardOwners(home / "data", home)
        folder, away = home / "kanban" / "boards" / name, home / "archived" / name
        replace_file(folder / "board.json", b"{}")
        Board(home / "data", name).log.add("Which?", name, _AUTHOR)
        yield Ack(f"{name} is kept")
        _settle(owners, name)
        _move(folder, away)
        if number % self.kinds:
            replace_file(folder / "board.json", b"{}")
            yield Ack(absent=f"{name} is in force")
        else:
            _settle(owners, name)
            _move(away, folder)
            yield Ack(f"{name} is in force")
        _settle(owners, name)

    def read(self, root: Path) -> Reading:
        home = root / "boards-home"
        problems = _try_to_settle(owners := BoardOwners(home / "data", home))
        living = [Board(home / "data", path.name) for path in home.glob("kanban/boards/*")]
        aside = [Board(each.store, each.name) for each in owners.unowned()]
        in_force, kept = (
            [r.ruling for board in each for r in board.log.read().active] for each in (living, aside)
        )
        return _reading(in_force, kept, problems)


def _reading(living: list[str], aside: list[str], problems: list[str]) -> Reading:
    facts = [f"{each} is in force" for each in living] + [f"{each} is kept" for each in (*living, *aside)]
    return Reading(facts, problems)


def _fresh_name(home: Path, writer: str, number: int) -> str:
    """A write that is made again gets an owner of its own."""
    names = (f"{mark(writer, number)}{turn}" for turn in count())
    name = next(name for name in names if not (home / "used" / name).exists())
    _create(home / "used" / name)
    return name


def _settle(owners: Owners, name: str) -> None:
    for error in owners.settle(name).values():
        raise error


def _try_to_settle(owners: Owners) -> list[str]:
    """As the plugin does before it reads."""
    return [str(error) for error in owners.settle().values()]


def _create(folder: Path) -> None:
    with naming(folder):
        make_folders(folder / "any")


def _move(folder: Path, to: Path) -> None:
    _create(to.parent)
    with naming(folder):
        folder.rename(to)
