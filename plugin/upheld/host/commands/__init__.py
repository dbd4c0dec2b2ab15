"""`hermes upheld` and `/upheld`: the commands that span jobs. Each is imported only when it is run."""

import argparse
from collections.abc import Sequence
from typing import Any

from ...text import printable
from ..hermes import Hermes
from ..job import Job

__all__ = ["register_commands"]


def describe_upheld(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="upheld_command", required=True, metavar="COMMAND")
    summary = "Check profiles, settings, hooks, stores and vetoed cards. Exits 1 if something needs fixing."
    doctor = commands.add_parser("doctor", help=summary, description=summary)
    doctor.add_argument("--json", action="store_true", help="print the findings as JSON")


def register_commands(ctx: Any, hermes: Hermes, jobs: Sequence[Job]) -> None:
    def command(args: argparse.Namespace) -> None:
        from .doctor import run

        raise SystemExit(run(hermes, jobs, as_json=args.json))

    def slash(raw_args: str = "") -> str:
        from .doctor import findings, report

        if raw_args.strip().lower() != "doctor":
            return "Usage: /upheld doctor"
        return printable(report(findings(hermes, jobs)))

    ctx.register_cli_command("upheld", "Check that Upheld is working", describe_upheld, command)
    ctx.register_command("upheld", slash, "Check that Upheld is working", "doctor")
