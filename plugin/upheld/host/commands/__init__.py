"""`hermes precedent`, `hermes upheld` and the slash commands. Each is imported only when it is run."""

import argparse
from typing import Any

from ..hermes import Hermes

__all__ = ["register_commands"]


def register_commands(ctx: Any, hermes: Hermes) -> None:
    from .flags import describe_precedent, describe_upheld

    def precedent(args: argparse.Namespace) -> None:
        from .precedent import run

        raise SystemExit(run(hermes, args))  # Hermes 0.19 ignores a returned code.

    def upheld(args: argparse.Namespace) -> None:
        from .doctor import run

        raise SystemExit(run(hermes, as_json=args.json))

    def ruling_slash(raw_args: str = "") -> str:
        from .slash import ruling_command

        return ruling_command(hermes, raw_args)

    def rulings_slash(raw_args: str = "") -> str:
        from .slash import rulings_command

        return rulings_command(hermes, raw_args)

    def upheld_slash(raw_args: str = "") -> str:
        from .slash import upheld_command

        return upheld_command(hermes, raw_args)

    ctx.register_cli_command(
        "precedent", "Answer workers' questions and keep rulings", describe_precedent, precedent
    )
    ctx.register_cli_command("upheld", "Check that Upheld is working", describe_upheld, upheld)
    ctx.register_command(
        "ruling", ruling_slash, "Save, answer with or retire a ruling", "add|answer|retire|harvest"
    )
    ctx.register_command(
        "rulings", rulings_slash, "List rulings and open questions", "[inbox|status|search|test]"
    )
    ctx.register_command("upheld", upheld_slash, "Check that Upheld is working", "doctor")
