"""A job stands down while the plugin that it replaces is enabled, so that nothing is done twice."""

import argparse
import logging
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from ..jobs import REPLACES


def notice(job: str) -> str:
    old = REPLACES[job]
    return (
        f"Upheld's {job} job is standing down, because {old} is enabled."
        f" To switch: hermes upheld import, then hermes plugins disable {old}"
    )


class CommandsOnly:
    """Takes the host's place when such a job registers.

    Its commands have the other plugin's names, so they are kept only if that plugin is not installed.
    """

    def __init__(self, ctx: Any, job: str, *, names_are_free: bool) -> None:
        self._ctx, self._notice, self._names_are_free = ctx, notice(job), names_are_free
        logging.getLogger(__name__).warning(self._notice)

    def register_cli_command(
        self, name: str, help: str, setup: Any, handler: Callable[[argparse.Namespace], None]
    ) -> None:
        def warned(args: argparse.Namespace) -> None:
            print(self._notice, file=sys.stderr)
            handler(args)

        if self._names_are_free:
            self._ctx.register_cli_command(name, help, setup, warned)

    def register_command(self, name: str, handler: Callable[..., str], *about: str, **more: str) -> None:
        @wraps(handler)  # Newer hosts read its signature.
        def warned(*args: Any, **context: Any) -> str:
            return f"{handler(*args, **context)}\n\n{self._notice}"

        if self._names_are_free:
            self._ctx.register_command(name, warned, *about, **more)

    def register_tool(self, *_: Any, **__: Any) -> None:
        pass

    register_skill = register_hook = register_tool
