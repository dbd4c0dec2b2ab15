"""The flags of `hermes precedent`. Hermes builds them at start-up, so this module imports no job."""

import argparse


def describe(parser: argparse.ArgumentParser) -> None:
    board_help = "the Kanban board (default: the current one)"
    parser.add_argument("--board", help=board_help)
    commands = parser.add_subparsers(dest="precedent_command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, takes_id: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        # Without SUPPRESS, this default would overwrite a --board given before the subcommand.
        sub.add_argument("--board", default=argparse.SUPPRESS, help=board_help)
        sub.add_argument("--json", action="store_true", help="print the result as JSON")
        if takes_id:
            sub.add_argument("id", metavar="ID", help="a ruling's id, such as P-1")
        return sub

    add = command("add", "Save a ruling and print its id. The card that asked stays blocked.")
    add.add_argument("--question", required=True, help="the question, as a worker would ask it")
    add.add_argument("--ruling", required=True, help="your answer")
    add.add_argument(
        "--keys", default="", metavar="A,B", help="words that together make this ruling a candidate"
    )
    add.add_argument(
        "--also", action="append", default=[], metavar="QUESTION", help="another wording; repeatable"
    )
    add.add_argument("--source-task", "--from-task", metavar="TASK", help="the card that asked")

    command("list", "List the active rulings, newest first.").add_argument(
        "--all", action="store_true", help="include retired rulings"
    )
    command("show", "Print one ruling as JSON.", takes_id=True)

    retire = command("retire", "Stop applying a ruling, and list the cards that relied on it.", takes_id=True)
    retire.add_argument("--reason", required=True, help="why it no longer holds")
    retire.add_argument("--replaced-by", metavar="ID", help="the active ruling that takes its place")

    command("cited-by", "List the blocks and completions that cited a ruling.", takes_id=True)
    command("test", "Show what the offline stage would do with a question. Changes nothing.").add_argument(
        "question", metavar="QUESTION", help="a worker's block reason"
    )
    command("verify", "Check the board's log, and name each damaged line.")
    command("stats", "Count blocks, vetoes and passes.")
    command(
        "repair",
        "Back up the log and keep its first lines. After damage, every ruling that is kept is retired.",
    ).add_argument("--truncate-after", required=True, type=int, metavar="N", help="the last line to keep")
