"""The notebook's hooks. With no library on disk, a turn costs a look at the settings and two `stat`s."""

import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..hermes import PLUGIN, Hermes, imported, worker_task
from ..job import Finding, Job, Turn

if TYPE_CHECKING:
    from ...clients.turns import Conversation
    from .place import Place

logger = logging.getLogger(__name__)

# On a messaging platform the process's folder belongs to no conversation.
_LOCAL_PLATFORMS = ("cli", "tui", "desktop")


class Clients(Job):
    def __init__(self, hermes: Hermes, ctx: Any) -> None:
        super().__init__(hermes)
        self._ctx = ctx
        self._platforms: dict[str, str] = {}
        """Of each live session that has had a turn here. Each use is one atomic step, so it needs no lock."""
        self._lengths: dict[str, int] = {}
        """How many messages each had at its last turn with a library."""

    def is_enabled(self) -> bool:
        from .place import read_settings

        return read_settings(self.hermes).enabled

    def context(self, turn: Turn) -> str | None:
        from ...clients.errors import NotebookError
        from .place import locate

        self._platforms[turn.session_id] = turn.platform
        try:
            place = locate(self.hermes)
            if not turn.session_id or not place.root.is_dir():
                return None
            before, self._lengths[turn.session_id] = self._lengths.get(turn.session_id), len(turn.history)
            first, shortened = before is None, len(turn.history) < (before or 0)
            if worker_task():
                return self._card_banner(place) if first or shortened else None
            conversation = self.conversation(place, turn.session_id)
            return conversation.turn(turn.history, first=first, shortened=shortened)
        except NotebookError as error:
            logger.debug("upheld: no client binding: %s", error)
            return None

    def subagent_start(
        self, parent_session_id: object = None, child_session_id: object = None, **_: Any
    ) -> None:
        """A chat's subagent works for the chat's client, and under that client's rules."""
        from .place import open_sessions

        try:
            sessions = open_sessions(self.hermes)
            owner, session = sessions.owner(str(parent_session_id or ""))
            if session and child_session_id and not worker_task():
                with sessions.edit(str(child_session_id)) as child:
                    child.parent = owner
        except Exception:
            logger.exception("upheld: a subagent could not be given its parent's client")

    def end(self, session_id: str, platform: str) -> None:
        from .place import open_sessions

        self._platforms.pop(session_id, None)
        self._lengths.pop(session_id, None)
        # The gateway reports its own shutdown this way, and its conversations go on after a restart.
        if platform != "gateway" and not worker_task():
            open_sessions(self.hermes).end(session_id, time.time())

    def findings(self) -> Iterable[Finding]:
        from .health import findings

        return findings(self.hermes)

    def conversation(self, place: "Place", session_id: str) -> "Conversation":
        from ...clients.turns import Conversation
        from .binding import worker_binding
        from .place import open_sessions

        library, sessions = place.library(), open_sessions(self.hermes)
        card = worker_binding(self.hermes) if worker_task() else None
        return Conversation(library, sessions, place.settings, session_id, self.folder, card, self.changed)

    def current_session(self) -> str | None:
        """Whose slash command this is, on a host that does not say. Only the classic CLI has just one."""
        if cli := self._classic_cli():
            return str(cli.session_id)
        live = [(id, platform) for id, platform in list(self._platforms.items()) if platform != "subagent"]
        return live[0][0] if len(live) == 1 and live[0][1] == "cli" else None

    def folder(self, session_id: str) -> Path | None:
        """The session's own working folder, if it has one and that is known yet."""
        platform = self._platforms.get(session_id) or ("cli" if self._classic_cli() else "")
        if session_cwd := getattr(self._ctx, "session_cwd", None):
            folder = session_cwd() if platform in (*_LOCAL_PLATFORMS, "acp") else None
            return Path(folder) if folder else None
        if platform not in _LOCAL_PLATFORMS:
            return None
        # One TUI or Desktop process serves several sessions, and keeps each one's folder here.
        if platform != "cli":
            with suppress(ImportError, OSError):
                return Path(imported("resolve_agent_cwd")())
        return self.hermes.cwd()

    def changed(self) -> None:
        """Tell open pages to read again. They also poll, so a failure loses nothing."""
        with suppress(Exception):
            imported("broadcast_plugin_event")(PLUGIN, "changed", {"job": "clients"})

    def save_root(self, root: Path) -> None:
        if set_config := getattr(self._ctx, "set_config", None):
            set_config("clients.library_root", str(root))
        else:
            key = f"plugins.entries.{PLUGIN}.settings.clients.library_root"
            imported("set_config_value")(key, str(root), force=True)

    def _card_banner(self, place: "Place") -> str | None:
        """Every worker is a new process, so it loads nothing about sessions, nor about banners if unbound."""
        from .binding import worker_binding

        binding = worker_binding(self.hermes)
        if binding.state == "unbound":
            return None
        from ...clients.banner import opening

        return opening(place.library(), place.settings, "card", binding)

    def _classic_cli(self) -> Any:
        """Hermes 0.19 has no public way to learn the session before its first turn."""
        return getattr(getattr(self._ctx, "_manager", None), "_cli_ref", None)
