"""The notebook in Hermes: five tools, three skills, `/client`, `/engagements` and `hermes engagements`."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

from ..hermes import Hermes
from ..job import Job
from .job import Clients
from .schemas import SCHEMAS

__all__ = ["register"]

_SKILLS = {
    "onboard-client": "Add a client or a project to the notebook",
    "client-work": "Work for a client in the notebook, and keep the record current",
    "suggest-clients": "Find clients in past chats",
}


def describe_engagements(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="engagements_command", required=True, metavar="COMMAND")
    init, listing, show, doctor = (
        commands.add_parser(name, help=summary, description=summary)
        for name, summary in (
            ("init", "Create a library or join one, and save it as this profile's library_root."),
            ("list", "List the active clients and projects."),
            ("show", "Print one record."),
            ("doctor", "Check every record. Exits 1 if there is an error; notices alone exit 0."),
        )
    )
    init.add_argument("--root", metavar="PATH", help="the library's folder; default: the one in use")
    listing.add_argument("--all", action="store_true", help="include paused, former and historical records")
    show.add_argument("id", metavar="ID", help="an id, a name or an alias")
    for command in (listing, show, doctor):
        command.add_argument("--json", action="store_true", help="print JSON")


def register(ctx: Any, hermes: Hermes) -> Job:
    job = Clients(hermes, ctx)

    def tool(name: str, args: object = None, session_id: object = None, **_: object) -> str:
        from .tools import call

        return call(job, name, args, str(session_id or ""))

    def command(args: argparse.Namespace) -> None:
        from .engagements import run

        raise SystemExit(run(job, args))  # Hermes 0.19 ignores a returned code.

    def client(raw_args: str = "", session_id: str | None = None) -> str:
        from .slash import client_command

        return client_command(job, raw_args, session_id)

    def engagements(raw_args: str = "") -> str:
        from .engagements import slash

        return slash(hermes, raw_args)

    for name, schema in SCHEMAS.items():
        ctx.register_tool(name, "engagements", schema, partial(tool, name), check_fn=job.is_enabled)
    skills = Path(__file__).parents[2] / "clients" / "skills"
    for name, about in _SKILLS.items():
        ctx.register_skill(name, skills / name / "SKILL.md", about)
    ctx.register_cli_command(
        "engagements", "Read and check the client notebook", describe_engagements, command
    )
    ctx.register_command("client", client, "Show or choose this session's client", "[NAME|off|auto|list]")
    ctx.register_command("engagements", engagements, "Check or read the client notebook", "doctor|list|show")
    # No other job needs this hook, and it is the only one that names a subagent's parent.
    ctx.register_hook("subagent_start", job.subagent_start)
    return job
