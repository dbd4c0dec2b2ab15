"""`/ruling` and `/rulings`."""

import json
import re
from collections.abc import Callable
from functools import partial

from ...kanban import DatabaseError
from ...rulings import RulingError
from ...rulings.export import markdown
from ...rulings.overview import overview, protocol_reply, status
from ...storage import StoreError
from ...storage.owners import ALL
from ...text import counted, printable
from ..hermes import Hermes
from . import actions, amending, harvest, reviewing, saving
from .answer import Request, answer
from .boards import open_board, stored_boards
from .inbox import read_inbox
from .slash_flags import first_word, last_flags, unquoted

_RULING_USAGE = """\
Usage: /ruling add QUESTION => RULING [keys: a, b] [--expires WHEN] [--replace] [--client ID] [--all-boards]
       /ruling answer TASK TEXT [--once | --standing] [--all] [--expires WHEN] [--replace]
                                [--client ID | --general]
       /ruling answer TASK --use ID [--all]
       /ruling confirm TASK | overturn TASK [TEXT] [--follow-up] [--veto ID]
       /ruling retire ID REASON [--replaced-by ID]
       /ruling restore ID... | share ID | advise ID | enforce ID | erase ID [--yes]
       /ruling wordings ID | forget ID NUMBER | never ID WORDING
       /ruling harvest [PROPOSAL]
Flags go last; quote a text that ends in one. Each command also takes --board BOARD."""
_RULINGS_USAGE = (
    "Usage: /rulings [list [--all | --json] | inbox | status | search WORDS | test"
    " QUESTION | export [--json] | vetoes [--since 7d] [--unreviewed] [--limit N]]"
)

_KEYS = re.compile(r"\[keys:([^\[\]]*)\]$", re.IGNORECASE)

Verb = Callable[[Hermes, str], str | None]
"""Returns None to show the usage."""


def ruling_command(hermes: Hermes, text: str) -> str:
    verbs: dict[str, Verb] = {"add": _add, "answer": _answer, "retire": _retire, "harvest": _harvest}
    verbs |= {"confirm": reviewing.confirm_in_chat, "overturn": reviewing.overturn_in_chat}
    verbs["vetoes"] = reviewing.vetoes_in_chat
    for verb in ("restore", "share", "advise", "enforce", "erase", "wordings", "forget", "never"):
        verbs[verb] = partial(_amend, verb)
    return _reply(verbs, hermes, text, _RULING_USAGE)


def rulings_command(hermes: Hermes, text: str) -> str:
    verbs: dict[str, Verb] = {"": _list, "list": _list, "inbox": _inbox, "status": _status}
    verbs["vetoes"] = reviewing.vetoes_in_chat
    return _reply(verbs | {"search": _search, "test": _test, "export": _export}, hermes, text, _RULINGS_USAGE)


def _reply(verbs: dict[str, Verb], hermes: Hermes, text: str, usage: str) -> str:
    verb, rest = first_word(text)
    command = verbs.get(verb.lower())
    try:
        return printable((command and command(hermes, rest)) or usage)
    except (RulingError, StoreError, DatabaseError) as error:
        return printable(f"Error: {error}")


def _add(hermes: Hermes, text: str) -> str | None:
    text, flags = last_flags(text, ("expires", "client"), ("replace", "all-boards"))
    keys = _KEYS.search(text)
    question, arrow, ruling = text[: keys.start() if keys else None].partition("=>")
    if not arrow:
        return None
    author = actions.person("slash")
    board = open_board(hermes, ALL if "all-boards" in flags else flags.get("board"))
    client = actions.named_client(hermes, flags.get("client"))
    twins = actions.same_question(board, question, client)
    id = actions.add(
        board,
        unquoted(question),
        unquoted(ruling),
        author,
        expires=flags.get("expires"),
        keys=keys[1] if keys else "",
        client=client,
    )
    # Shows what was taken as a flag.
    echo = [actions.record_line(board.log.read().record(id))] if flags else []
    echo += saving.notes_on(actions.active_ruling(board, id))
    return "\n".join(
        [f"Added {id}", *echo, *actions.settle_twins(board, id, twins, author, replace="replace" in flags)]
    )


def _answer(hermes: Hermes, text: str) -> str | None:
    text, flags = last_flags(
        text, ("use", "expires", "client"), ("once", "all", "replace", "general", "standing", "all-boards")
    )
    task_id, said = first_word(text)
    if not task_id:
        return None
    request = Request(
        task_id,
        unquoted(said) or None,
        use=flags.get("use"),
        once="once" in flags,
        release_all="all" in flags,
        expires=flags.get("expires"),
        replace="replace" in flags,
        board=flags.get("board"),
        client=flags.get("client"),
        general="general" in flags,
        standing="standing" in flags,
        all_boards="all-boards" in flags,
    )
    return answer(hermes, request, actions.person("slash")).text()


def _retire(hermes: Hermes, text: str) -> str | None:
    text, flags = last_flags(text, ("replaced-by",))
    id, reason = first_word(text)
    if not reason:
        return None
    board = open_board(hermes, flags.get("board"))
    return actions.retire(
        board, actions.ruling_id(id), reason, flags.get("replaced-by"), actions.person("slash")
    )


def _amend(verb: str, hermes: Hermes, text: str) -> str | None:
    text, flags = last_flags(text, switches=("yes",) if verb == "erase" else ())
    typed, rest = first_word(text)
    if not typed:
        return None
    board, id = open_board(hermes, flags.get("board")), actions.ruling_id(typed)
    match verb, unquoted(rest):
        case "wordings", "":
            return amending.wordings_text(board, id)
        case "restore", _:
            ids = list(map(actions.ruling_id, text.replace(",", " ").split()))
            return amending.restore(board, ids, actions.person("slash"))
        case "share", "":
            return amending.share(board, id, actions.person("slash"))[1]
        case "advise" | "enforce", "":
            return amending.set_advice_only(board, id, verb == "advise", actions.person("slash"))
        case "never", wording if wording:
            return amending.never(board, id, wording, actions.person("slash"))
        case "forget", wording if wording:
            return amending.forget(board, id, wording, actions.person("slash"))
        case "erase", "" if "yes" in flags:
            return amending.erase(board, id, actions.person("slash"))
        case "erase", "":
            command = f"/ruling erase {id} --yes --board {board.name}"
            return f"{amending.erase_warning(board, id)}\nTo go on: {command}"
    return None


def _harvest(hermes: Hermes, text: str) -> str:
    text, flags = last_flags(text)
    offers, problems = harvest.offers(hermes, flags.get("board"), with_declined=bool(text))
    if text:
        return "\n".join(harvest.accept(offers, text.split(), actions.person("slash")))
    ending = "Save one with /ruling harvest PROPOSAL" if offers else "No past answer is left to propose."
    return "\n\n".join([*(offer.text() for offer in offers), *problems, ending])


def _inbox(hermes: Hermes, text: str) -> str | None:
    text, flags = last_flags(text)
    if text:
        return None
    inbox = read_inbox(hermes, flags.get("board"))
    return "\n\n".join([inbox.text(in_chat=True), *inbox.problems])


def _list(hermes: Hermes, text: str) -> str | None:
    text, flags = last_flags(text, switches=("all", "json"))
    if text:
        return None
    if "json" in flags:
        return _list_json(hermes, flags.get("board"))
    board = open_board(hermes, flags.get("board"))
    lines = map(actions.record_line, actions.records(board, with_retired="all" in flags))
    nothing = f"No active rulings on board {board.name}. Save one: /ruling add QUESTION => RULING"
    return "\n".join(lines) or "\n".join([nothing, *_other_boards(hermes, board.name)])


def _other_boards(hermes: Hermes, name: str) -> list[str]:
    """A chat does not show which board is the current one."""
    others = sorted({board.name for board in stored_boards(hermes)} - {name})
    counts = {other: len(open_board(hermes, other).log.inspect().active) for other in others}
    return [
        f"Board {other} has {counted(count, 'ruling')}: /rulings list --board {other}"
        for other, count in counts.items()
        if count
    ]


def _list_json(hermes: Hermes, name: str | None) -> str:
    try:
        board = open_board(hermes, name)
    except RulingError:
        return protocol_reply({"state": "no-board"})
    try:
        return protocol_reply(overview(board))
    except (RulingError, StoreError):
        return protocol_reply({"state": "unavailable"})


def _status(hermes: Hermes, text: str) -> str | None:
    text, flags = last_flags(text)
    return None if text else status(open_board(hermes, flags.get("board")))


def _search(hermes: Hermes, text: str) -> str:
    words, flags = last_flags(text, switches=("all",))
    records = actions.search(open_board(hermes, flags.get("board")), words, with_retired="all" in flags)
    return "\n".join(map(actions.record_line, records)) or "No ruling matches."


def _test(hermes: Hermes, text: str) -> str:
    question, flags = last_flags(text, ("client",))
    board, client = open_board(hermes, flags.get("board")), actions.named_client(hermes, flags.get("client"))
    return actions.explain(actions.try_question(board, question, client))


def _export(hermes: Hermes, text: str) -> str | None:
    text, flags = last_flags(text, switches=("json",))
    if text:
        return None
    board = open_board(hermes, flags.get("board"))
    records = actions.records(board, with_retired=True)
    return json.dumps(records, indent=2) if "json" in flags else markdown(board.name, records[::-1])
