"""`/ruling` and `/rulings`. Their arguments are prose, so they are never split as a shell would split them."""

import re
from collections.abc import Callable

from ..rulings import RulingError
from ..rulings.overview import overview, protocol_reply, status
from ..storage import StoreError
from ..text import printable
from . import actions
from .boards import open_board
from .hermes import Hermes

_RULING_USAGE = (
    "Usage: /ruling add QUESTION => RULING [keys: a, b]\n"
    "       /ruling retire ID REASON [--replaced-by ID] [--board BOARD]"
)
_RULINGS_USAGE = "Usage: /rulings, /rulings status, /rulings list [--all | --json], /rulings test QUESTION"

_KEYS = re.compile(r"\[keys:([^\[\]]*)\]$", re.IGNORECASE)
_LAST_FLAG = re.compile(r"\s--(replaced-by|board)[ =]\s*(\S+)$")


def ruling_command(hermes: Hermes, text: str) -> str:
    return _answer({"add": _add, "retire": _retire}, hermes, text, _RULING_USAGE)


def rulings_command(hermes: Hermes, text: str) -> str:
    return _answer({"": _list, "list": _list, "status": _status, "test": _test}, hermes, text, _RULINGS_USAGE)


def _answer(
    verbs: dict[str, Callable[[Hermes, str], str | None]], hermes: Hermes, text: str, usage: str
) -> str:
    verb, rest = _first_word(text)
    command = verbs.get(verb.lower())
    try:
        return printable((command and command(hermes, rest)) or usage)
    except (RulingError, StoreError) as error:
        return printable(f"Error: {error}")


def _first_word(text: str) -> tuple[str, str]:
    first, rest, *_ = [*text.split(None, 1), "", ""]
    return first, rest.strip()


def _add(hermes: Hermes, text: str) -> str | None:
    keys = _KEYS.search(text)
    question, arrow, ruling = text[: keys.start() if keys else None].partition("=>")
    if not arrow:
        return None
    author = actions.person("slash")
    id = open_board(hermes).log.add(
        question, ruling, author, keys=actions.split_keys(keys[1] if keys else "")
    )
    return f"Added {id}"


def _retire(hermes: Hermes, text: str) -> str | None:
    flags = {}
    while flag := _LAST_FLAG.search(text):
        flags[flag[1]] = flag[2]
        text = text[: flag.start()].rstrip()
    id, reason = _first_word(text)
    if not reason:
        return None
    board = open_board(hermes, flags.get("board"))
    return actions.retire(board, actions.ruling_id(id), reason, flags.get("replaced-by"), "slash")


def _list(hermes: Hermes, flag: str) -> str | None:
    if flag == "--json":
        return _list_json(hermes)
    if flag not in ("", "--all"):
        return None
    board = open_board(hermes)
    lines = map(actions.record_line, actions.records(board, with_retired=bool(flag)))
    return (
        "\n".join(lines)
        or f"No active rulings on board {board.name}. Save one: /ruling add QUESTION => RULING"
    )


def _list_json(hermes: Hermes) -> str:
    try:
        board = open_board(hermes)
    except RulingError:
        return protocol_reply({"state": "no-board"})
    try:
        return protocol_reply(overview(board))
    except (RulingError, StoreError):
        return protocol_reply({"state": "unavailable"})


def _status(hermes: Hermes, rest: str) -> str | None:
    return None if rest else status(open_board(hermes))


def _test(hermes: Hermes, question: str) -> str | None:
    return actions.explain(actions.try_question(open_board(hermes), question)) if question else None
