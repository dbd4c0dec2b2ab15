"""What each Hermes profile has installed and set, read from its files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..storage import Document, file_name, now
from ..storage.owners import BoardOwners, Owners, ProfileOwners
from .hermes import PLUGIN, Hermes, enables, parse_yaml

_LAST_RUN_FORMAT = 1


@dataclass(frozen=True)
class Profile:
    name: str
    home: Path

    @property
    def plugin_folder(self) -> Path:
        return self.home / "plugins" / PLUGIN

    def has_old_plugin(self) -> bool:
        """One that reads only version 1 of the log, and nothing that is for all boards or all profiles."""
        storage = self.plugin_folder / "upheld" / "storage"
        return storage.is_dir() and not (storage / "owners.py").exists()

    def runs_plugin(self) -> bool:
        try:
            return (self.plugin_folder / "plugin.yaml").is_file() and enables(self.config(), PLUGIN)
        except ValueError:
            return False

    def config(self) -> Mapping[str, Any]:
        """Raises ValueError, naming the file, if it cannot be read."""
        path = self.home / "config.yaml"
        try:
            config = parse_yaml(path.read_text(encoding="utf-8-sig")) if path.exists() else None
        except Exception as error:  # Each YAML library has errors of its own.
            raise ValueError(f"{path}: {' '.join(str(error).split())}") from error
        return config if isinstance(config, Mapping) else {}


def profiles(hermes: Hermes) -> dict[str, Profile]:
    root = hermes.profiles_root()
    others = sorted(path for path in root.glob("profiles/[!.]*") if path.is_dir())
    return {"default": Profile("default", root), **{path.name: Profile(path.name, path) for path in others}}


def profile_owners(hermes: Hermes) -> Owners:
    return ProfileOwners(hermes.store(), hermes.profiles_root())


def board_owners(hermes: Hermes) -> Owners:
    return BoardOwners(hermes.store(), hermes.root())


def settle(owners: Owners, name: str | None = None) -> None:
    """Follow what Hermes has renamed or removed. If that fails, `doctor` says why."""
    if name is None or file_name(name) == name:  # No other name is a board's or a profile's.
        owners.settle(name)


def last_run(hermes: Hermes, profile: str) -> Document:
    """When the hooks last ran in one of the profile's workers."""
    return Document(hermes.store() / "profiles" / f"{file_name(profile)}.json", _LAST_RUN_FORMAT)


def note_run(hermes: Hermes) -> None:
    with last_run(hermes, hermes.profile()).edit() as stored:
        stored["at"] = now()


def rule_folders(hermes: Hermes) -> dict[str, Path]:
    """Where each profile keeps its rules and what they have done. Those of deleted profiles are left out."""
    return {name: hermes.store() / "corrections" / file_name(name) for name in profiles(hermes)}
