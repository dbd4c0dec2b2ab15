"""`hermes upheld` and `/upheld`: the commands that span jobs. Each is imported only when it is run."""

import argparse
import sys
from collections.abc import Sequence
from typing import Any

from ...text import printable
from ..hermes import Hermes, is_unattended
from ..job import Job
from ..rulings.flags import positive

__all__ = ["register_commands"]

_NOT_FOR_WORKERS = "A worker cannot import; ask the person through the board."


def describe_upheld(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="upheld_command", required=True, metavar="COMMAND")
    summary = "Check the host, profiles, settings, stores and vetoed cards. Exits 1 if one needs fixing."
    doctor = commands.add_parser("doctor", help=summary, description=summary)
    doctor.add_argument("--json", action="store_true", help="print the findings as JSON")
    doctor.add_argument(
        "--judge", action="store_true", help="instead, try your model as the judge on six cases (six calls)"
    )
    _describe_reports(commands)
    _describe_moves(commands)
    approve = _decision(
        commands, "approve", "Allow a call that a review rule refused, once, and release the card."
    )
    approve.add_argument("--all", action="store_true", help="allow each of the calls that the card waits on")
    refuse = _decision(commands, "refuse", "Refuse a call that waits for approval, and release the card.")
    refuse.add_argument("reason", metavar="REASON", help="why not; the card's next worker is told")


def _describe_reports(commands: Any) -> None:
    about = "Say what every job did, over all boards and profiles, and the veto's precision by your verdicts."
    summary = commands.add_parser("summary", help=about, description=about)
    about = "List vetoes, guard catches and flagged claims, newest first."
    activity = commands.add_parser("activity", help=about, description=about)
    kinds = "veto, sent_back, advisory, catch or claim; repeatable"
    activity.add_argument("--kind", action="append", default=[], help=kinds)
    activity.add_argument("--board", help="the Kanban board (default: all)")
    activity.add_argument("--limit", type=positive, metavar="N", help="only the newest N")
    for each in (summary, activity):
        each.add_argument("--since", metavar="WHEN", help="a span such as 7d, a date, or a date and time")
        each.add_argument("--json", action="store_true", help="print the result as JSON")


def _describe_moves(commands: Any) -> None:
    summary = "Write the rulings of all boards and the rules of all profiles to a file."
    export = commands.add_parser("export", help=summary, description=summary)
    export.add_argument("file", metavar="FILE", help="where to write them")
    summary = (
        "Merge in an exported file. Without FILE, bring in the data and settings of precedent-log,"
        " trust-ladder, Engagements and say-do-gate."
    )
    importing = commands.add_parser("import", help=summary, description=summary)
    importing.add_argument("file", metavar="FILE", nargs="?", help="a file that `export` wrote")
    importing.add_argument(
        "--to-profile", metavar="NAME", help="give every profile's rules in FILE to this one"
    )
    importing.add_argument("--dry-run", action="store_true", help="say what would be carried; write nothing")
    summary = "List the rulings and rules of removed boards and profiles, or bring some back."
    recover = commands.add_parser("recover", help=summary, description=summary)
    recover.add_argument("name", metavar="NAME", nargs="?", help="as listed, or the former owner's name")
    recover.add_argument(
        "--to", metavar="NAME", help="the board or profile to get them (default: its namesake)"
    )
    for each in (export, importing, recover):
        each.add_argument("--json", action="store_true", help="print the result as JSON")


def _decision(commands: Any, name: str, summary: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("task", metavar="TASK", help="the card's id, or the start of it")
    parser.add_argument(
        "--call", action="append", default=[], metavar="ID", help="which call, if several wait; repeatable"
    )
    parser.add_argument("--board", help="the Kanban board (default: all)")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser


def register_commands(ctx: Any, hermes: Hermes, jobs: Sequence[Job]) -> None:
    def command(args: argparse.Namespace) -> None:
        from . import approving, doctor, importing, moving, reporting

        if args.upheld_command in ("summary", "activity"):
            raise SystemExit(reporting.run(hermes, args))
        if args.upheld_command in ("export", "recover") or getattr(args, "file", None) is not None:
            raise SystemExit(moving.run(hermes, args))
        if args.upheld_command in ("approve", "refuse"):
            raise SystemExit(approving.run(hermes, args))
        if args.upheld_command == "doctor" and args.judge:
            from ..rulings import judge_trial

            raise SystemExit(judge_trial.run(hermes, as_json=args.json))
        if args.upheld_command == "doctor":
            raise SystemExit(doctor.run(hermes, jobs, as_json=args.json))
        if is_unattended():
            print(_NOT_FOR_WORKERS, file=sys.stderr)
            raise SystemExit(2)
        raise SystemExit(importing.run(hermes, dry_run=args.dry_run, as_json=args.json))

    def slash(raw_args: str = "") -> str:
        from . import approving, doctor, importing, moving, reporting

        match raw_args.lower().split():
            case ["summary" | "activity", *_]:
                return reporting.slash(hermes, raw_args)
            case ["approve" | "refuse", *_]:
                return approving.slash(hermes, raw_args)
            case ["doctor"]:
                return printable(doctor.report(doctor.findings(hermes, jobs)))
            case ["doctor", "--judge"]:
                from ..rulings import judge_trial

                return printable(judge_trial.try_judge(hermes).text())
            case ["import", *flags] if flags in ([], ["--dry-run"]):
                if is_unattended():
                    return _NOT_FOR_WORKERS
                return importing.report(*importing.carry(hermes, dry_run=bool(flags)), dry_run=bool(flags))
            case ["export" | "import" | "recover", *_]:
                return moving.slash(hermes, raw_args)
        return (
            "Usage: /upheld doctor [--judge] | import [FILE] [--dry-run] | export FILE | recover [NAME]"
            " | approve TASK | refuse TASK REASON | summary [--since 7d] | activity"
        )

    about = "Check on Upheld, approve a worker's call, or switch to it"
    ctx.register_cli_command("upheld", about, describe_upheld, command)
    ctx.register_command(
        "upheld", slash, about, "summary|activity|doctor|import|export|recover|approve|refuse"
    )
