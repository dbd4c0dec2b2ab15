"""What a Hermes home really runs: each profile's settings, rules and clients, and each board's rulings."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from upheld.clients.binding import by_card, by_folder
from upheld.clients.errors import NotebookError
from upheld.clients.library import Library
from upheld.corrections.rule import Rule
from upheld.corrections.store import Store
from upheld.jobs import JOBS, settings_of
from upheld.kanban import BOARD_NAME
from upheld.rulings import Board, Ruling, RulingError
from upheld.rulings.cards import Veto
from upheld.rulings.records import Rulings, apply, as_ruling
from upheld.storage import ChainState, StoreError

from ...errors import InputError
from ...history import Damage
from .times import seconds

_REPLAYED = {
    "rulings": ("enabled", "veto", "scope", "judge_seconds"),
    "corrections": ("enabled",),
    "claims": ("enabled",),
    "clients": ("enabled", "auto_bind", "library_root"),
}
"""The settings that change what is decided. The others only change what is said or done about it."""


class Change(NamedTuple):
    """A ruling was really saved or amended or, if `ruling` is None, ended."""

    at: float
    profile: str | None
    id: str
    ruling: Ruling | None
    card: str | None = None
    """The card whose answer it was."""


@dataclass(frozen=True)
class Profile:
    name: str
    settings: Mapping[str, Any]
    """Each job's settings, by the job's name."""
    rules: tuple[Rule, ...] = ()
    """Those that can catch a call."""
    library: Library | None = None

    @property
    def changed(self) -> dict[str, Any]:
        """The settings that differ from their defaults, and that a replay follows."""
        return {
            f"{job}.{each.name}": getattr(own, each.name)
            for job, own in self.settings.items()
            for each in fields(own)
            if each.name in _REPLAYED[job]
            and each.name != "library_root"
            and getattr(own, each.name) != each.default
        }

    def client_of(self, folder: str | None, tenant: str | None = None) -> str | None:
        """Without a notebook a tenant stands for its client, as it will once that client has a record."""
        clients = self.settings["clients"]
        if not clients.enabled or not (folder or tenant):
            return None
        if self.library is None:
            return (tenant or "").strip().casefold() or None
        place = Path(folder) if folder and clients.auto_bind and "\0" not in folder else None
        try:
            catalog = self.library.recent()
            return (by_card(catalog, place, tenant) if tenant else by_folder(catalog, place)).client_id
        except (NotebookError, OSError):
            return None


@dataclass
class Installed:
    """Without a `home`, everything is as it would be just after installing."""

    home: Path | None = None
    overrides: Mapping[str, str] = field(default_factory=dict)
    damage: list[Damage] = field(default_factory=list)
    profiles: dict[str, Profile] = field(default_factory=dict)
    """Those that have been asked for."""

    @cached_property
    def store(self) -> Path | None:
        store = self.home and self.home / "plugin-data" / "upheld"
        return store if store and store.is_dir() else None

    @property
    def has_plugin(self) -> bool:
        return bool(self.store or (self.home and (self.home / "plugins" / "upheld").is_dir()))

    def profile(self, name: str | None) -> Profile:
        """A name that is no profile, or no longer one, gets the default profile."""
        folder = self.home and name and BOARD_NAME.fullmatch(name) and self.home / "profiles" / name
        name, folder = (name, folder) if name and folder and folder.is_dir() else ("default", self.home)
        if name not in self.profiles:
            settings = self._settings(folder)
            rules = self._rules(name) if settings["corrections"].enabled else ()
            self.profiles[name] = Profile(name, settings, rules, self._library(folder, settings["clients"]))
        return self.profiles[name]

    def changes(self, board: str) -> list[Change]:
        """Oldest first."""
        changes: list[Change] = []
        for profile, stored in self._boards(board):
            try:
                for log in filter(None, (stored.log, stored.log.shared)):
                    changes += _changes(log.own(), profile)
            except (RulingError, StoreError) as error:
                self._note(error)
        return sorted(changes, key=lambda change: change.at)

    def rulings(self, board: str) -> Rulings:
        """Those that all profiles share now. `changes` has named any damage."""
        with suppress(RulingError, StoreError):
            for _, stored in self._boards(board):
                return stored.log.read()
        return Rulings(ChainState())

    def vetoes(self, board: str) -> Iterator[Veto]:
        """The blocks that were really vetoed or sent back, and so never reached the board."""
        for _, stored in self._boards(board):
            cards, errors = stored.vetoes.everywhere()
            for error in errors:
                self._note(error)
            yield from (veto for card in cards for veto in card)

    def _boards(self, name: str) -> Iterator[tuple[str | None, Board]]:
        if self.store and BOARD_NAME.fullmatch(name):
            for profile in (
                None,
                *sorted(path.name for path in self.store.glob(f"boards/{name}/profiles/*")),
            ):
                yield profile, Board(self.store, name, profile)

    def _settings(self, folder: Path | None) -> dict[str, Any]:
        written = self._config(folder)
        for key in ("plugins", "entries", "upheld", "settings"):
            written = written.get(key) if isinstance(written, Mapping) else None
        settings: dict[str, Any] = {
            job: settings_of(job).parse(written.get(job) if isinstance(written, Mapping) else None)
            for job in JOBS
        }
        for key, value in self.overrides.items():
            job, _, name = key.partition(".")
            settings[job] = replace(settings[job], **{name: settings[job].declared()[name].read(value)})
        return settings

    def _config(self, folder: Path | None) -> object:
        from ...corpus.decoding import (
            decode,
            read_bytes,
        )  # It brings Arrow, which a reading process never needs.

        if folder is None or not (path := folder / "config.yaml").is_file():
            return None
        try:
            return yaml.safe_load(decode(read_bytes(path), path))
        except (InputError, yaml.YAMLError, ValueError, RecursionError):
            # The parser's message quotes the file, which holds keys.
            self._note(f"{path}: not valid YAML, so the default settings were used")
            return None

    def _rules(self, profile: str) -> tuple[Rule, ...]:
        if self.store is None:
            return ()
        book = Store(self.store, profile).rulebook.read()
        for problem in book.problems:
            self._note(problem)
        return tuple(rule for rule in book.rules if rule.enabled and rule.rung != "reminder")

    def _library(self, folder: Path | None, settings: Any) -> Library | None:
        roots = [
            folder and folder / "plugin-data/engagements/library",
            self.store and self.store / "clients/library",
        ]
        roots = [Path(os.path.expanduser(settings.library_root))] if settings.library_root else roots  # noqa: PTH111
        return next((Library(root, Path.home()) for root in roots if root and os.path.isdir(root)), None)  # noqa: PTH112

    def _note(self, error: object) -> None:
        self.damage.append(Damage("the plugin's data", "", str(error).replace(f"{self.home}/", "")))


def check_overrides(overrides: Mapping[str, str]) -> None:
    for key, value in overrides.items():
        job, _, name = key.partition(".")
        if name not in _REPLAYED.get(job, ()):
            names = ", ".join(f"{job}.{name}" for job, own in _REPLAYED.items() for name in own)
            raise InputError(f"{key} is no setting that a backtest follows; those are {names}")
        try:
            settings_of(job).declared()[name].read(value)
        except ValueError as allowed:
            raise InputError(f"{key} must be {allowed}") from None


def _changes(stored: Rulings, profile: str | None) -> Iterator[Change]:
    """The log is applied again record by record, so that no question meets a wording that was added later."""
    then = Rulings(stored.chain)
    for record in stored.chain.records:
        apply(record, then)
        for id in filter(then.added.__contains__, record.get("retired_ids") or [record.get("id")]):
            add, at = then.added[id], seconds(record["created_at"])
            has_ended = id in then.retirements or (add.get("expires_at") or "~") <= record["created_at"]
            yield Change(at, profile, id, None if has_ended else as_ruling(add), record.get("source_task"))
    for id, add in then.added.items():
        if add.get("expires_at"):
            yield Change(seconds(add["expires_at"]), profile, id, None)
