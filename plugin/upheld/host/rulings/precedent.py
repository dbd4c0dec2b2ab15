"""`hermes precedent`. Exit codes: 0 done; 2 refused, unknown or damaged, with the cause on stderr."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from ...kanban import DatabaseError, board_exists
from ...rulings import Board, RulingError
from ...rulings.export import markdown
from ...rulings.log import FORMAT
from ...rulings.messages import ruling_line
from ...rulings.settings import Settings
from ...storage import Chain, StoreError
from ...storage.files import parse_object
from ...storage.owners import ALL
from ...text import printable
from ..hermes import Hermes
from ..pipes import quiet_pipe
from . import actions, amending, harvest, reviewing, saving, verdicts
from .answer import Request, answer
from .boards import open_board
from .inbox import read_inbox


@quiet_pipe
def run(hermes: Hermes, args: Namespace) -> int:
    try:
        for problem in Settings.parse(hermes.settings("rulings")).invalid.values():
            _warn(problem)
        if across_boards := _ACROSS_BOARDS.get(args.precedent_command):
            across_boards(hermes, args)
            return 0
        board = open_board(hermes, args.board)
        args.client = actions.named_client(hermes, getattr(args, "client", None))
        _ON_ONE_BOARD[args.precedent_command](board, args)
        if (
            args.precedent_command == "add"
            and board.name != ALL
            and not board_exists(hermes.root(), board.name)
        ):
            _warn(f"saved, but Hermes has no board named {board.name} yet")
    except (RulingError, StoreError, DatabaseError) as error:
        _warn(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _ask(question: str) -> str | None:
    print(question, end="", file=sys.stderr, flush=True)
    if line := sys.stdin.readline():
        return line.strip()
    print(file=sys.stderr)  # Nobody pressed Enter, so the shell's prompt would follow ours.
    return None


def _warn(message: str) -> None:
    print(printable(f"precedent: {message}"), file=sys.stderr)


def _print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def _print(args: Namespace, value: object, text: str) -> None:
    if args.json:
        _print_json(value)
    elif text:
        print(printable(text))


def _inbox(hermes: Hermes, args: Namespace) -> None:
    inbox = read_inbox(hermes, args.board)
    _print(args, inbox.entries(), inbox.text())
    for problem in inbox.problems:
        _warn(problem)


def _answer(hermes: Hermes, args: Namespace) -> None:
    request = Request(
        args.task,
        args.text,
        args.use,
        args.once,
        args.all,
        args.question,
        args.expires,
        args.replace,
        args.board,
        args.client,
        args.general,
        args.standing,
        all_boards=args.all_boards,
    )
    answered = answer(hermes, request, actions.person("cli"))
    _print(args, asdict(answered), answered.text())


def _vetoes(hermes: Hermes, args: Namespace) -> None:
    listing = reviewing.vetoes(hermes, args.board, args.since, unreviewed=args.unreviewed, limit=args.limit)
    _print(args, listing.rows, "" if args.json else reviewing.listing_text(listing))
    for problem in listing.problems:
        _warn(problem)


def _confirm(hermes: Hermes, args: Namespace) -> None:
    reviewed = verdicts.confirm(hermes, args.task, actions.person("cli"), args.board, args.veto)
    _print(args, asdict(reviewed), reviewed.text())


def _overturn(hermes: Hermes, args: Namespace) -> None:
    overturn = partial(verdicts.overturn, hermes, args.task, args.text, actions.person("cli"), args.board)
    reviewed = overturn(args.veto, args.follow_up)
    _print(args, asdict(reviewed), reviewed.text())
    if args.json or not reviewed.offers_follow_up:
        return
    offer = f"{reviewed.task_id} has finished. Make a linked card that puts its work right? [y/N] "
    if sys.stdin.isatty() and (_ask(offer) or "").lower() in ("y", "yes"):
        print(f"The follow-up card is {overturn(reviewed.id, True).follow_up}.")
    else:
        print(printable(reviewing.follow_up_offer(reviewed, "hermes precedent")))


def _harvest(hermes: Hermes, args: Namespace) -> None:
    author = actions.person("cli")
    offers, problems = harvest.offers(hermes, args.board, with_declined=args.all or bool(args.accept))
    for problem in problems:
        _warn(problem)
    if args.accept:
        added = harvest.accept(offers, args.accept, author)
        _print(args, added, "\n".join(added))
    elif args.json or not offers:
        listed = [{"board": offer.board.name, **offer.proposal._asdict()} for offer in offers]
        _print(args, listed, "No past answer is left to propose.")
    else:
        harvest.confirm_each(offers, author, _ask, lambda text: print(printable(text), flush=True))


def _add(board: Board, args: Namespace) -> None:
    author, twins = actions.person("cli"), actions.same_question(board, args.question, args.client)
    id = actions.add(
        board,
        args.question,
        args.ruling,
        author,
        args.source_task,
        args.expires,
        args.keys,
        args.also,
        args.client,
    )
    _print(args, board.log.read().record(id) if args.json else None, id)
    replace = args.replace
    if twins and not replace and sys.stdin.isatty():
        _warn("already ruled on:\n" + "\n".join(f"  {ruling_line(twin, 200)}" for twin in twins))
        replace = (_ask(f"Replace by {id}? [y/N] ") or "").lower() in ("y", "yes")
    notes = saving.notes_on(actions.active_ruling(board, id))
    for line in (*actions.settle_twins(board, id, twins, author, replace=replace), *notes):
        _warn(line)


def _search(board: Board, args: Namespace) -> None:
    records = actions.search(board, " ".join(args.words), with_retired=args.all)
    _print(args, records, "\n".join(map(actions.record_line, records)))
    if not records and not args.json:
        _warn(f"no ruling on board {board.name} matches")


def _export(board: Board, args: Namespace) -> None:
    records = actions.records(board, with_retired=True)
    if args.json or args.format == "json":
        _print_json(records)
    else:
        print(markdown(board.name, records[::-1]))


def _list(board: Board, args: Namespace) -> None:
    records = actions.records(board, with_retired=args.all)
    records = [each for each in records if not args.client or each.get("client") in (None, args.client)]
    _print(args, records, "\n".join(map(actions.record_line, records)))
    if not records and not args.json:
        _warn(f"no {'' if args.all else 'active '}rulings on board {board.name}")
        if any(board.store.glob(f"unowned/board-{board.name}-??????")):
            _warn("an earlier board of this name left some; see `hermes upheld recover`")


def _show(board: Board, args: Namespace) -> None:
    _print_json(board.log.read().record(actions.ruling_id(args.id)))


def _retire(board: Board, args: Namespace) -> None:
    id = actions.ruling_id(args.id)
    text = actions.retire(board, id, args.reason, args.replaced_by, actions.person("cli"))
    cards = {"relied": board.observations.relied_on(id), "vetoed": actions.vetoed_cards(board, id)}
    _print(args, {"id": id, **cards}, text)


def _amend(board: Board, args: Namespace) -> None:
    verb, id, author = args.precedent_command, actions.ruling_id(args.id), actions.person("cli")
    if verb in ("advise", "enforce"):
        text = amending.set_advice_only(board, id, verb == "advise", author)
    else:
        text = (amending.never if verb == "never" else amending.forget)(board, id, args.wording, author)
    _print(args, board.log.read().record(id), text)


def _share(board: Board, args: Namespace) -> None:
    id, text = amending.share(board, actions.ruling_id(args.id), actions.person("cli"))
    _print(args, board.log.read().record(id), text)


def _wordings(board: Board, args: Namespace) -> None:
    id = actions.ruling_id(args.id)
    _print(args, [each._asdict() for each in amending.wordings(board, id)], amending.wordings_text(board, id))


def _restore(board: Board, args: Namespace) -> None:
    ids = list(map(actions.ruling_id, args.ids))
    text = amending.restore(board, ids, actions.person("cli"))
    _print(args, list(map(board.log.read().record, ids)), text)


def _erase(board: Board, args: Namespace) -> None:
    id, author = actions.ruling_id(args.id), actions.person("cli")
    if not args.yes:
        _warn(amending.erase_warning(board, id))
        if not sys.stdin.isatty() or (_ask("Erase it? [y/N] ") or "").lower() not in ("y", "yes"):
            raise RulingError("nothing was erased; --yes erases without asking")
    text = amending.erase(board, id, author)
    _print(args, {"id": id, "message": text}, text)


def _cited_by(board: Board, args: Namespace) -> None:
    id = board.log.read().record(actions.ruling_id(args.id))["id"]
    citing = board.observations.citing(id)
    _print(args, citing, "\n".join("  ".join(each.values()) for each in citing))
    if not citing and not args.json:
        _warn(f"no card has cited {id}")


def _test(board: Board, args: Namespace) -> None:
    decision = actions.try_question(board, args.question, args.client)
    match = decision.match
    result = {
        "board": board.name,
        "outcome": decision.outcome,
        "ruling": match.ruling and match.ruling.id,
        "sent_back": decision.sent_back,
        "reasons": decision.reasons,
        "candidates": [
            {**each.ruling.shown(), "similarity": round(each.similarity, 3), "objections": each.objections}
            for each in match.candidates
        ],
    }
    _print(args, result, actions.explain(decision))


def _verify(board: Board, args: Namespace) -> None:
    try:
        rulings = board.log.inspect()
    except StoreError as error:
        _print_json({"board": board.name, "lines": 0, "ok": False, "issues": [], "error": str(error)})
        raise
    issues = [issue._asdict() for issue in rulings.issues]
    lines = len(rulings.chain.lines)
    _print_json({"board": board.name, "lines": lines, "ok": not issues, "issues": issues, "error": None})
    if issues:
        line, reason = rulings.issues[0]
        raise RulingError(
            f"{board.log.path}:{line}: {reason}. Run `{board.log.command('repair')}`,"
            " which backs the log up and keeps every record that is intact. If you have another copy or a"
            " backup of the log, add --merge FILE to get its records too. To keep only what comes before"
            f" the damage, all of it retired, add --truncate-after {max(line - 1, 0)}"
        )
    board.log.read()  # The rulings for all boards.
    if rulings.chain.torn:
        _warn(f"line {lines + 1} is a write that never finished; it is ignored until a write sets it aside")
    if lines and not rulings.chain.has_head:
        _warn("rulings.head is missing, so a cut tail would go unnoticed; the next write makes a new one")


def _stats(board: Board, args: Namespace) -> None:
    _print_json(board.observations.stats())


def _repair(board: Board, args: Namespace) -> None:
    author = actions.person("cli")
    if args.truncate_after is None:
        repair = board.log.salvage(author, _copy_of_log(board, args.merge) if args.merge else ())
    else:
        repair = board.log.repair(args.truncate_after, author)
    facts = {name: value for name, value in repair._asdict().items() if name != "notes"}
    _print_json({**facts, "backup": str(repair.backup)})
    for note in repair.notes:
        _warn(note)


def _copy_of_log(board: Board, typed: str) -> list[bytes]:
    path = Path(typed).expanduser().resolve()
    copy = Chain(path, FORMAT).read()
    if not any((parse_object(line) or {}).get("board") == board.name for line in copy.lines):
        cause = f"not a copy of the log of board {board.name}" if path.exists() else "no such file"
        raise RulingError(f"{path}: {cause}")
    return copy.lines


_ACROSS_BOARDS: dict[str, Callable[[Hermes, Namespace], None]] = {
    "inbox": _inbox,
    "answer": _answer,
    "harvest": _harvest,
    "vetoes": _vetoes,
    "confirm": _confirm,
    "overturn": _overturn,
}
_ON_ONE_BOARD: dict[str, Callable[[Board, Namespace], None]] = {
    "add": _add,
    "list": _list,
    "search": _search,
    "export": _export,
    "show": _show,
    "retire": _retire,
    "restore": _restore,
    "share": _share,
    "advise": _amend,
    "enforce": _amend,
    "never": _amend,
    "forget": _amend,
    "wordings": _wordings,
    "erase": _erase,
    "cited-by": _cited_by,
    "test": _test,
    "verify": _verify,
    "stats": _stats,
    "repair": _repair,
}
