"""Corrections in Hermes: `/teach`, `/trust`, `/verify`, `hermes trust-ladder`, two tools and the hooks."""

import argparse
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..hermes import Hermes
from ..job import Job
from .flags import describe_trust_ladder
from .job import Corrections
from .schemas import LEARN, TASK

__all__ = ["register"]


def register(ctx: Any, hermes: Hermes) -> Job:
    job = Corrections(hermes, getattr(ctx, "post_message", None))

    def command(args: argparse.Namespace) -> None:
        from .command import run

        raise SystemExit(run(hermes, args))  # Hermes 0.19 ignores a returned code.

    def slash(name: str) -> Callable[..., str]:
        def handler(raw_args: str = "", session_id: str = "") -> str:
            from .slash import reply

            return reply(hermes, name, raw_args, session_id or "")

        return handler

    def tool(name: str) -> Callable[..., str]:
        def handler(args: dict[str, Any], session_id: str = "", **_: Any) -> str:
            answer: str = import_module(".tools", __package__).answer(job, name, args, session_id or "")
            return answer

        return handler

    def is_enabled() -> bool:
        from ...corrections.settings import Settings

        return Settings.parse(hermes.settings("corrections")).enabled

    ctx.register_cli_command("trust-ladder", "Teach, test and manage rules", describe_trust_ladder, command)
    ctx.register_command("teach", slash("teach"), "Turn a correction into a rule", "CORRECTION")
    ctx.register_command("trust", slash("trust"), "Show and manage rules", "[log|test|disable|enable|remove]")
    ctx.register_command(
        "verify", slash("verify"), "Tie a task to a command that must pass", "[NAME -- COMMAND]"
    )
    for schema in (LEARN, TASK):
        ctx.register_tool(schema["name"], "trust_ladder", schema, tool(schema["name"]), check_fn=is_enabled)
    return job
