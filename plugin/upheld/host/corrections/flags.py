"""The arguments of `hermes trust-ladder`."""

import argparse


def describe_trust_ladder(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="trust_command", metavar="COMMAND")
    parser.set_defaults(json=False)

    def command(name: str, summary: str, *, json: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        if json:
            added.add_argument("--json", action="store_true", help="print the result as JSON")
        return added

    command("status", "Show the rules by rung, their catches, and the verified tasks.", json=True)
    log = command("log", "Show the latest events in the ledger.", json=True)
    log.add_argument("count", nargs="?", default="20", help="how many (default: 20)")
    teach = command("teach", "Turn a correction into a rule, and show what it blocks and spares.", json=True)
    teach.add_argument("text", nargs="+", help="the correction, in quotes")
    teach.add_argument(
        "--project",
        nargs="?",
        const=".",
        metavar="FOLDER",
        help="apply it only in this folder (default: this repository)",
    )
    teach.add_argument("--client", metavar="ID", help="apply it only in sessions bound to this client")
    teach.add_argument(
        "--all-profiles", action="store_true", help="apply it in every profile, later ones too"
    )
    test = command("test", "Show which rules a call would break, without running it.", json=True)
    test.add_argument("--client", metavar="ID", help="as in a session bound to this client")
    test.add_argument("tool", help="the tool's name, such as terminal")
    test.add_argument("call", nargs="+", help="a command or a path in quotes, or the arguments as JSON")
    for name, summary in (
        ("disable", "Switch a rule off."),
        ("enable", "Switch a rule on again."),
        ("remove", "Delete a rule. Its id is never used again."),
    ):
        command(name, summary).add_argument("id", help="the rule's id, such as r1")
    command("observe", "Log what the rules catch, and stop nothing.")
    command("enforce", "Stop the calls that break a rule.")
    command("repair", "Set damaged files aside, and restore the last good rules.")
