"""The only code that knows Hermes: it turns hooks into events, and decisions into hook results.

Each job has a package here, whose `register` adds its commands and tools and returns its `Job`. That also
runs in the dispatcher and in every command, so a package imports its job's code only on first use.
"""

import inspect
import logging
from importlib import import_module
from typing import Any

from ..jobs import JOBS, REPLACES
from .claims import holds_stream
from .commands import register_commands
from .hermes import Hermes, is_isolated
from .hooks import HOOKS, MIDDLEWARE, Hooks
from .job import Job
from .protection import Protection
from .stream import LateFooter

__all__ = ["register"]


def register(ctx: Any) -> None:
    hermes = Hermes(ctx)
    hermes.offer_model_choice()
    late_footer = LateFooter(hermes)
    jobs: list[Job] = [Protection(hermes), late_footer]
    for name in JOBS:
        try:
            jobs += _start(name, ctx, hermes)
        except Exception:
            logging.getLogger(__name__).exception("upheld: the job %s could not start", name)
    if is_isolated():
        from .isolated import FIX, PROBLEM, Isolated

        logging.getLogger(__name__).warning("upheld: %s. To mend it: %s", PROBLEM, FIX)
        jobs.append(Isolated(hermes))
    hooks = Hooks(jobs)
    for name in HOOKS:
        if name != "transform_llm_output":
            ctx.register_hook(name, getattr(hooks, name))
        elif _can_hold_stream(ctx) and holds_stream(hermes):
            ctx.register_hook(name, hooks.transform_llm_output, hold_stream=True)
        else:
            ctx.register_hook(name, late_footer.around(hooks.transform_llm_output))
    for name in MIDDLEWARE if hermes.offers("register_middleware") else ():  # `doctor` reports the lack.
        ctx.register_middleware(name, getattr(hooks, name))
    register_commands(ctx, hermes, jobs)


def _can_hold_stream(ctx: Any) -> bool:
    return "hold_stream" in inspect.signature(ctx.register_hook).parameters


def _start(name: str, ctx: Any, hermes: Hermes) -> list[Job]:
    package = import_module(f".{name}", __package__)
    if not hermes.has_enabled(REPLACES[name]):
        return [package.register(ctx, hermes)]
    from .standing_down import CommandsOnly

    installed = (hermes.home() / "plugins" / REPLACES[name]).exists()
    package.register(CommandsOnly(ctx, name, names_are_free=not installed), hermes)
    return []
