"""Who is looking: Hermes as one profile sees it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ...rulings import Author
from ..hermes import Hermes, imported
from ..profiles import profiles
from ..rulings import actions
from .errors import NotFound
from .memory import Memory


class _Context:
    """Stands in for the `ctx` that Hermes gives a plugin but not its routes."""

    @property
    def profile_name(self) -> str:
        return str(imported("get_active_profile_name")())

    def session_cwd(self) -> Path:
        """A page belongs to no project, wherever the dashboard happened to be started."""
        return Path(imported("get_hermes_home")())


class Viewer(NamedTuple):
    hermes: Hermes
    memory: Memory

    def author(self) -> Author:
        """Refuses if the dashboard was started by a worker."""
        return actions.person("dashboard")


@contextmanager
def viewing(memory: Memory, profile: str | None) -> Iterator[Viewer]:
    """Act as `profile` on this thread; without one, as the profile that Hermes gave the request."""
    hermes = Hermes(_Context())
    if not profile or profile in ("current", hermes.profile()):
        yield Viewer(hermes, memory)
        return
    known = profiles(hermes)
    if profile not in known:
        raise NotFound(f"Hermes has no profile named {profile!r}")
    token = imported("set_hermes_home_override")(known[profile].home)
    try:
        yield Viewer(hermes, memory)
    finally:
        imported("reset_hermes_home_override")(token)
