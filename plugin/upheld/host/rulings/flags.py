"""The flags of `hermes precedent`. Hermes builds them at start-up, so this module imports no job."""

import argparse

_FOR_ALL_BOARDS = ("add", "list", "export", "restore", "erase", "wordings", "verify", "repair")


def positive(typed: str) -> int:
    if not typed.isdecimal() or not int(typed):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number from 1 up")
    return int(typed)


def describe_precedent(parser: argparse.ArgumentParser) -> None:
    board_help = "the Kanban board (default: the current one; for commands on cards, all)"
    parser.add_argument("--board", help=board_help)
    commands = parser.add_subparsers(dest="precedent_command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, takes_id: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        # Without SUPPRESS, this default would overwrite a --board given before the subcommand.
        sub.add_argument("--board", default=argparse.SUPPRESS, help=board_help)
        if name in _FOR_ALL_BOARDS:
            sub.add_argument(
                "--all-boards",
                dest="board",
                action="store_const",
                const="_all",
                default=argparse.SUPPRESS,
                help="the rulings that hold on every board",
            )
        sub.add_argument("--json", action="store_true", help="print the result as JSON")
        if takes_id:
            sub.add_argument("id", metavar="ID", help="a ruling's id, such as P-1")
        return sub

    def new_ruling_flags(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--expires", metavar="WHEN", help="a span such as 30d, a date, or a date and time")
        sub.add_argument("--replace", action="store_true", help="retire any ruling on the same question")
        sub.add_argument("--client", metavar="NAME", help="hold only on cards bound to this client")

    command("inbox", "List the open questions, oldest first, with repeats grouped and related rulings.")

    answer = command("answer", "Save your answer as a ruling, comment on the card and release it.")
    answer.add_argument("task", metavar="TASK", help="the card's id, or the start of it")
    answer.add_argument("text", metavar="TEXT", nargs="?", help="your answer")
    answer.add_argument(
        "--use", metavar="ID", help="answer with this ruling, and remember the card's wording"
    )
    answer.add_argument("--once", action="store_true", help="answer without saving anything")
    answer.add_argument(
        "--all", action="store_true", help="also release cards that wait on the same question"
    )
    answer.add_argument("--question", help="a tidier wording of the question to save")
    answer.add_argument(
        "--standing", action="store_true", help="a permission holds for other cases too, not only this one"
    )
    new_ruling_flags(answer)
    answer.add_argument("--all-boards", action="store_true", help="hold on every board, not just the card's")
    answer.add_argument("--general", action="store_true", help="hold for every client, not just the card's")

    vetoes = command(
        "vetoes", "List what was vetoed or sent back, newest first, and what the worker then did."
    )
    vetoes.add_argument("--since", metavar="WHEN", help="a span such as 7d, a date, or a date and time")
    vetoes.add_argument("--unreviewed", action="store_true", help="only vetoes that have no verdict yet")
    vetoes.add_argument("--limit", type=positive, metavar="N", help="only the newest N")
    overturn = command("overturn", "Say that a card's veto was wrong. That wording is never stopped again.")
    confirm = command("confirm", "Say that a card's veto was right.")
    for verdict in (overturn, confirm):
        verdict.add_argument("task", metavar="TASK", help="the card's id, or the start of it")
        verdict.add_argument("--veto", metavar="ID", help="its id in `vetoes` (default: the card's latest)")
    overturn.add_argument("text", metavar="TEXT", nargs="?", help="the right answer, for this card only")
    overturn.add_argument(
        "--follow-up",
        action="store_true",
        help="if the card has finished, make a linked card to put it right",
    )

    harvest = command("harvest", "Propose rulings from past answers, for you to confirm one by one.")
    harvest.add_argument("--accept", action="append", default=[], metavar="PROPOSAL", help="save this one")
    harvest.add_argument("--all", action="store_true", help="include proposals that you declined")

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
    new_ruling_flags(add)

    listing = command("list", "List the active rulings, newest first.")
    listing.add_argument("--all", action="store_true", help="include retired rulings")
    listing.add_argument("--client", metavar="NAME", help="leave out other clients' rulings")
    search = command("search", "Find rulings by their words, best match first.")
    search.add_argument("words", metavar="WORD", nargs="+", help="words of a question or an answer")
    search.add_argument("--all", action="store_true", help="include retired rulings")
    export = command("export", "Print every ruling of the board, retired ones too.")
    export.add_argument("--format", choices=("json", "markdown", "md"), default="json")
    command("show", "Print one ruling as JSON.", takes_id=True)

    retire = command("retire", "Stop applying a ruling, and list the cards that relied on it.", takes_id=True)
    retire.add_argument("--reason", required=True, help="why it no longer holds")
    retire.add_argument("--replaced-by", metavar="ID", help="the active ruling that takes its place")

    command("share", "Make a ruling hold on all boards, under a new id.", takes_id=True)
    restore = command("restore", "Undo the retirement of rulings.")
    restore.add_argument("ids", metavar="ID", nargs="+", help="a retired ruling's id")
    command("advise", "Make a ruling advice only: workers see it, and it stops no question.", takes_id=True)
    command("enforce", "Let a ruling that was advice only stop questions again.", takes_id=True)
    command("wordings", "List the wordings that a ruling has learned, or must never stop.", takes_id=True)
    never = command("never", "Record a wording that a ruling must never stop.", takes_id=True)
    never.add_argument("wording", metavar="WORDING", help="a worker's whole block reason")
    forget = command("forget", "Remove one of a ruling's wordings.", takes_id=True)
    forget.add_argument("wording", metavar="WORDING", help="its number in `wordings`, or its text")
    erase = command("erase", "Retire a ruling, and remove its text from our files for good.", takes_id=True)
    erase.add_argument("--yes", action="store_true", help="do not ask first")

    command("cited-by", "List the blocks and completions that cited a ruling.", takes_id=True)
    test = command("test", "Show what the offline stage would do with a question. Changes nothing.")
    test.add_argument("question", metavar="QUESTION", help="a worker's block reason")
    test.add_argument("--client", metavar="NAME", help="as asked on a card bound to this client")
    command("verify", "Check the board's log, and name each damaged line.")
    command("stats", "Count blocks, vetoes and passes.")
    repair = command("repair", "Back up the log, and rebuild it from every record that is intact.")
    how = repair.add_mutually_exclusive_group()
    how.add_argument("--merge", metavar="FILE", help="also take the records of another copy of this log")
    how.add_argument(
        "--truncate-after",
        type=int,
        metavar="N",
        help="keep only the first N lines; after damage, every ruling that is kept is then retired",
    )
