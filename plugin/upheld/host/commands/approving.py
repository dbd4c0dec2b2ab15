"""`approve` and `refuse`, in the terminal and in a chat."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict

from ...rulings import Author, RulingError
from ...storage import StoreError
from ...text import printable
from .. import approvals
from ..hermes import Hermes, is_unattended
from ..rulings import actions
from ..rulings.slash_flags import first_word, last_flags, unquoted

USAGE = "Usage: /upheld approve TASK [--call ID | --all] [--board BOARD] | refuse TASK REASON [--call ID]"


def run(hermes: Hermes, args: Namespace) -> int:
    try:
        author = _person("cli")
        if args.upheld_command == "approve":
            decided = approvals.approve(hermes, args.task, author, args.board, args.call, every_call=args.all)
        else:
            decided = approvals.refuse(hermes, args.task, args.reason, author, args.board, args.call)
    except (RulingError, StoreError) as error:
        print(printable(f"upheld: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(json.dumps(asdict(decided), indent=2) if args.json else printable(decided.text()))
    return 0


def slash(hermes: Hermes, raw_args: str) -> str:
    verb, rest = first_word(raw_args)
    rest, flags = last_flags(rest, ("call",), ("all",))
    task_id, reason = first_word(rest)
    approving = verb.lower() == "approve"
    if not task_id or approving == bool(reason):
        return USAGE
    board, calls = flags.get("board"), flags["call"].split(",") if "call" in flags else ()
    try:
        author = _person("slash")
        if approving:
            decided = approvals.approve(hermes, task_id, author, board, calls, every_call="all" in flags)
        else:
            decided = approvals.refuse(hermes, task_id, unquoted(reason), author, board, calls)
    except (RulingError, StoreError) as error:
        return printable(f"Error: {error}")
    return printable(decided.text())


def _person(surface: str) -> Author:
    if is_unattended():
        raise RulingError("a worker cannot approve or refuse a call; ask the person through the board")
    return actions.person(surface)
