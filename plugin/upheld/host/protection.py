"""Store protection as a hook. Unlike the rest of the plugin, it fails closed."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path

from ..rulings.messages import MARK
from ..rulings.protection import inspects, refusal
from ..rulings.settings import Settings
from .hermes import Hermes

logger = logging.getLogger(__name__)


def store_refusal(hermes: Hermes, tool: str, args: Mapping[str, object]) -> str | None:
    if not inspects(tool, args):
        return None
    try:
        why = _refusal(hermes, tool, args)
    except Exception as error:
        logger.exception("upheld: store protection failed")
        why = f"This call could not be checked ({type(error).__name__}). Tell the person with kanban_block."
    return why and f"{MARK} {why.removeprefix(MARK).lstrip()}"


def _refusal(hermes: Hermes, tool: str, args: Mapping[str, object]) -> str | None:
    settings = Settings.parse(hermes.settings("rulings"))
    if not settings.enabled:
        return None
    if "guard" in settings.invalid:
        return f"Refused because {settings.invalid['guard']}. Tell the person with kanban_block."
    return refusal(
        tool,
        args,
        store=hermes.store(),
        cwd=hermes.cwd(),
        home=Path.home(),
        env=os.environ,
        refuse_opaque=settings.guard == "strict",
    )
