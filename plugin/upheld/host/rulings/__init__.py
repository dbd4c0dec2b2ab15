"""Rulings in Hermes: `hermes precedent`, `/ruling`, `/rulings`, and the veto in a Kanban worker."""

import argparse
from typing import Any

from ..hermes import Hermes
from ..job import Job
from .flags import describe_precedent
from .job import Rulings

__all__ = ["register"]


def register(ctx: Any, hermes: Hermes) -> Job:
    def precedent(args: argparse.Namespace) -> None:
        from .precedent import run

        raise SystemExit(run(hermes, args))  # Hermes 0.19 ignores a returned code.

    def ruling(raw_args: str = "") -> str:
        from .slash import ruling_command

        return ruling_command(hermes, raw_args)

    def rulings(raw_args: str = "") -> str:
        from .slash import rulings_command

        return rulings_command(hermes, raw_args)

    ctx.register_cli_command(
        "precedent", "Answer workers' questions and keep rulings", describe_precedent, precedent
    )
    ctx.register_command(
        "ruling", ruling, "Save, answer with or retire a ruling", "add|answer|confirm|overturn|retire|harvest"
    )
    ctx.register_command(
        "rulings", rulings, "List rulings and open questions", "[inbox|vetoes|status|search|test]"
    )
    return Rulings(hermes)
