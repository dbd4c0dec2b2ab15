"""Store protection as a hook. Unlike the rest of the plugin, it fails closed."""

import logging
import os
from pathlib import Path

from ..text import MARK
from .hermes import is_unattended
from .job import Call, Job, Stop

logger = logging.getLogger(__name__)


class Protection(Job):
    def stop(self, call: Call) -> Stop | None:
        if not is_unattended():
            return None
        from ..protection import inspects

        if not inspects(call.tool, call.args):
            return None
        try:
            why = self._refusal(call)
        except Exception as error:
            logger.exception("upheld: store protection failed")
            why = (
                f"This call could not be checked ({type(error).__name__}). Tell the person with kanban_block."
            )
        return Stop(f"{MARK} {why.removeprefix(MARK).lstrip()}") if why else None

    def _refusal(self, call: Call) -> str | None:
        from ..protection import refusal
        from ..rulings.settings import Settings

        settings = Settings.parse(self.hermes.settings("rulings"))
        if not settings.enabled:
            return None
        if "guard" in settings.invalid:
            return f"Refused because {settings.invalid['guard']}. Tell the person with kanban_block."
        return refusal(
            call.tool,
            call.args,
            store=self.hermes.store(),
            cwd=self.hermes.cwd(),
            home=Path.home(),
            env=os.environ,
            refuse_opaque=settings.guard == "strict",
        )
