"""Store protection as a hook. Unlike the rest of the plugin, it fails closed."""

import logging
import os
from pathlib import Path

from ..text import MARK
from .hermes import is_unattended
from .job import Call, Job, Stop

logger = logging.getLogger(__name__)


class Protection(Job):
    def stop(self, call: Call, *, always: bool = False) -> Stop | None:
        """A chat has nothing to protect until a rule or a task exists. `always` is for the first task."""
        unattended = is_unattended()
        if not (unattended or always or (self.hermes.store() / "corrections").exists()):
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
        from ..protection import refusal, rules_refusal
        from .corrections.place import shell_folder

        folder = shell_folder(self.hermes, call.session_id)
        store, cwd, home = self.hermes.store(), Path(folder) if folder else None, Path.home()
        if unattended:
            from ..rulings.settings import Settings

            settings = Settings.parse(self.hermes.settings("rulings"))
            if settings.enabled and "guard" in settings.invalid:
                return f"Refused because {settings.invalid['guard']}. Tell the person with kanban_block."
            if settings.enabled:
                strict = settings.guard == "strict"
                return refusal(
                    call.tool,
                    call.args,
                    store=store,
                    cwd=cwd,
                    home=home,
                    env=os.environ,
                    refuse_opaque=strict,
                )
        why = rules_refusal(call.tool, call.args, store=store, cwd=cwd, home=home, env=os.environ)
        return why if why and self._has_corrections() else None

    def _has_corrections(self) -> bool:
        from ..corrections.settings import Settings

        return Settings.parse(self.hermes.settings("corrections")).enabled
