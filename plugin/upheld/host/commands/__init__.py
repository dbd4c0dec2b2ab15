"""`hermes upheld` and `/upheld`: the commands that span jobs. Each is imported only when it is run."""

import argparse
import sys
from collections.abc import Sequence
from typing import Any

from ...text import printable
from ..hermes import Hermes, is_unattended
from ..job import Job

__all__ = ["register_commands"]

_NOT_FOR_WORKERS = "A worker cannot import; ask the person through the board."


def describe_upheld(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="upheld_command", required=True, metavar="COMMAND")
    summary = "Check the host, profiles, settings, stores and vetoed cards. Exits 1 if one needs fixing."
    doctor = commands.add_parser("doctor", help=summary, description=summary)
    doctor.add_argument("--json", action="store_true", help="print the findings as JSON")
    summary = "Bring in the data and settings of precedent-log, trust-ladder, Engagements and say-do-gate."
    importing = commands.add_parser("import", help=summary, description=summary)
    importing.add_argument("--dry-run", action="store_true", help="say what would be carried; write nothing")
    importing.add_argument("--json", action="store_true", help="print the outcomes as JSON")


def register_commands(ctx: Any, hermes: Hermes, jobs: Sequence[Job]) -> None:
    def command(args: argparse.Namespace) -> None:
        from . import doctor, importing

        if args.upheld_command == "doctor":
            raise SystemExit(doctor.run(hermes, jobs, as_json=args.json))
        if is_unattended():
            print(_NOT_FOR_WORKERS, file=sys.stderr)
            raise SystemExit(2)
        raise SystemExit(importing.run(hermes, dry_run=args.dry_run, as_json=args.json))

    def slash(raw_args: str = "") -> str:
        from . import doctor, importing

        match raw_args.lower().split():
            case ["doctor"]:
                return printable(doctor.report(doctor.findings(hermes, jobs)))
            case ["import", *flags] if flags in ([], ["--dry-run"]):
                if is_unattended():
                    return _NOT_FOR_WORKERS
                return importing.report(*importing.carry(hermes, dry_run=bool(flags)), dry_run=bool(flags))
        return "Usage: /upheld doctor | import [--dry-run]"

    about = "Check that Upheld is working, or switch to it"
    ctx.register_cli_command("upheld", about, describe_upheld, command)
    ctx.register_command("upheld", slash, about, "doctor|import")
