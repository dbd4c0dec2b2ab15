"""Store protection as a hook. Unlike the rest of the plugin, it fails closed."""

import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING

from ..text import MARK
from .corrections.place import Homes, carried_folder, shell_folder
from .hermes import Hermes, is_unattended
from .job import Call, Job, Stop, Turn

if TYPE_CHECKING:
    from ..rulings.settings import Settings

logger = logging.getLogger(__name__)


class Protection(Job):
    def __init__(self, hermes: Hermes) -> None:
        super().__init__(hermes)
        self._homes = Homes(hermes)
        self._settings: Settings | None = None

    def context(self, turn: Turn) -> None:
        self._homes.forget()
        self._settings = None

    def stop(self, call: Call, *, always: bool = False) -> Stop | None:
        """A chat has nothing to protect until a rule or a task exists. `always` is for the first task."""
        unattended = is_unattended()
        if not (unattended or always or self._homes.of(call.session_id)):
            return None
        from ..protection import inspects

        if not inspects(call.tool, call.args):
            return None
        try:
            why = self._refusal(call, unattended)
        except Exception as error:
            logger.exception("upheld: store protection failed")
            way = "the person with kanban_block" if unattended else "the user"
            why = f"This call could not be checked ({type(error).__name__}). Tell {way}."
        return Stop(f"{MARK} {why.removeprefix(MARK).lstrip()}") if why else None

    def _refusal(self, call: Call, unattended: bool) -> str | None:
        from ..protection import is_harmless

        folder = shell_folder(self.hermes, call.session_id)
        settings = self._worker_settings() if unattended else None
        if settings and settings.enabled and "guard" in settings.invalid:
            return f"Refused because {settings.invalid['guard']}. Tell the person with kanban_block."
        if is_harmless(call.tool, call.args, folder):
            return None
        cwd = Path(folder) if folder else None
        why = self._about(self.hermes.store(), call, cwd, settings)
        # A profile that loses its token starts again without its rules.
        if not why and "preferences" in f"{call.args} {folder}":
            return self._about(carried_folder(self.hermes), call, cwd, settings)
        return why

    def _about(self, store: Path, call: Call, cwd: Path | None, settings: "Settings | None") -> str | None:
        from ..protection import refusal, rules_refusal

        home = Path.home()
        if settings and settings.enabled:
            strict = settings.guard == "strict"
            return refusal(
                call.tool, call.args, store=store, cwd=cwd, home=home, env=os.environ, refuse_opaque=strict
            )
        why = rules_refusal(call.tool, call.args, store=store, cwd=cwd, home=home, env=os.environ)
        return why if why and self._has_corrections() else None

    def _worker_settings(self) -> "Settings":
        """Read once a turn. That is quicker, and a worker that edits its config gains nothing by it."""
        if self._settings is None:
            from ..rulings.settings import Settings

            self._settings = Settings.parse(self.hermes.settings("rulings"))
        return self._settings

    def _has_corrections(self) -> bool:
        from ..corrections.settings import Settings

        return Settings.parse(self.hermes.settings("corrections")).enabled
