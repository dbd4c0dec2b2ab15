"""Where this profile's library is. Runs on every turn, so it imports none of the notebook."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...clients.errors import NotebookError
from ...clients.settings import Settings
from ..hermes import Hermes, dig, imported

if TYPE_CHECKING:
    from ...clients.library import Library
    from ...clients.sessions import Sessions

_INHERITED = ("library_root", "auto_bind", "banner", "labels")


class Place(NamedTuple):
    settings: Settings
    root: Path
    is_default: bool
    """Only the default library is made on first use: a folder that was named may be an unmounted drive."""

    def is_unmade(self) -> bool:
        return self.is_default and not self.root.exists()

    def library(self, *, create: bool = False) -> "Library":
        """Raises `library_missing`. Without `create`, nothing is written."""
        if self.root.is_dir() or (create and self.is_default):
            from ...clients.library import Library

            library = Library(self.root, Path.home())
            if create:
                library.initialise()
            return library
        if self.is_default:
            message = "There is no library yet. Ask the agent to add a client, and one is made."
            raise NotebookError("library_missing", message, reason="not_created")
        message = f"The library {self.root} is not a folder. `hermes engagements init --root PATH` makes one."
        raise NotebookError("library_missing", message, reason="root_not_found")


def hermes_config() -> Mapping[str, Any]:
    """All of it: a plugin's own accessor cannot see another plugin's settings."""
    config: Mapping[str, Any] = imported("load_config_readonly")()
    return config


def read_settings(hermes: Hermes) -> Settings:
    return merged_settings(hermes.settings("clients"), hermes_config())


def merged_settings(own: object, config: Mapping[str, Any]) -> Settings:
    """Ours, over any that `config` gives the Engagements plugin."""
    theirs = dig(config, "plugins", "entries", "engagements", "settings")
    own = {} if own is None or own is True else own
    if isinstance(theirs, Mapping) and isinstance(own, Mapping):
        given = {name: value for name, value in own.items() if value not in (None, "")}
        own = {name: theirs[name] for name in _INHERITED if name in theirs} | given
    settings = Settings.parse(own)
    return replace(settings, auto_bind=False) if "auto_bind" in settings.invalid else settings


def locate(hermes: Hermes) -> Place:
    """Fails closed, with `library_missing`: a guess could show or change another library."""
    try:
        settings = read_settings(hermes)
    except Exception as error:
        raise _unusable(f"Hermes's settings could not be read ({type(error).__name__})") from error
    return place_for(hermes, settings)


def place_for(hermes: Hermes, settings: Settings, profile_home: Path | None = None) -> Place:
    """For the profile at `profile_home`; by default, this one."""
    if not settings.enabled:
        raise NotebookError("library_missing", "The setting `clients.enabled` is false.", reason="disabled")
    if problem := settings.invalid.get("library_root") or settings.invalid.get("enabled"):
        raise _unusable(problem)
    if settings.library_root:
        return Place(settings, _absolute_root(settings.library_root), False)
    inherited = (profile_home or hermes.home()).joinpath("plugin-data", "engagements", "library")
    if inherited.is_dir():
        return Place(settings, inherited, False)
    return Place(settings, hermes.store().joinpath("clients", "library"), True)


def _absolute_root(written: str) -> Path:
    try:
        root = Path(written).expanduser()
    except (RuntimeError, ValueError):  # An unknown user after `~`.
        root = Path(written)
    if not root.is_absolute() or "\0" in written:
        raise _unusable(f"the setting `clients.library_root` is {written!r}; it must be an absolute path")
    return root


def open_library(hermes: Hermes) -> "Library":
    """For reading. Raises NotebookError, whose `details["reason"]` says why there is none."""
    return locate(hermes).library()


def open_sessions(hermes: Hermes) -> "Sessions":
    return _sessions(hermes, hermes.home(), os.environ.get("HERMES_KANBAN_HOME"))


@lru_cache(maxsize=32)
def _sessions(hermes: Hermes, profile_home: Path, boards_home: str | None) -> "Sessions":
    """Hermes resolves several paths to name its root and profile, too slowly for every tool call."""
    from ...clients.sessions import Sessions

    return Sessions(hermes.store(), hermes.profile())


def _unusable(why: str) -> NotebookError:
    return NotebookError("library_missing", f"No library is used: {why}.", reason="no_library_root")
