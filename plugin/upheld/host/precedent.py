"""`hermes precedent`. Exit codes: 0 done; 2 refused, unknown or damaged, with the cause on stderr."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable

from ..kanban import board_exists
from ..rulings import Board, RulingError
from ..rulings.settings import Settings
from ..storage import StoreError
from ..text import printable
from . import actions
from .boards import open_board
from .hermes import Hermes


def run(hermes: Hermes, args: Namespace) -> int:
    try:
        board = open_board(hermes, args.board)
        for problem in Settings.parse(hermes.settings("rulings")).invalid.values():
            _warn(problem)
        _COMMANDS[args.precedent_command](board, args)
        if args.precedent_command == "add" and not board_exists(hermes.root(), board.name):
            _warn(f"saved, but Hermes has no board named {board.name} yet")
    except (RulingError, StoreError) as error:
        _warn(str(error))
        return 2
    return 0


def _warn(message: str) -> None:
    print(printable(f"precedent: {message}"), file=sys.stderr)


def _print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def _print(args: Namespace, value: object, text: str) -> None:
    if args.json:
        _print_json(value)
    elif text:
        print(printable(text))


def _add(board: Board, args: Namespace) -> None:
    author, keys = actions.person("cli"), actions.split_keys(args.keys)
    id = board.log.add(
        args.question, args.ruling, author, keys=keys, also=args.also, source_task=args.source_task
    )
    _print(args, board.log.read().record(id) if args.json else None, id)


def _list(board: Board, args: Namespace) -> None:
    records = actions.records(board, with_retired=args.all)
    _print(args, records, "\n".join(map(actions.record_line, records)))
    if not records and not args.json:
        _warn(f"no {'' if args.all else 'active '}rulings on board {board.name}")


def _show(board: Board, args: Namespace) -> None:
    _print_json(board.log.read().record(actions.ruling_id(args.id)))


def _retire(board: Board, args: Namespace) -> None:
    id = actions.ruling_id(args.id)
    text = actions.retire(board, id, args.reason, args.replaced_by, "cli")
    _print(args, {"id": id, "relied": board.observations.relied_on(id)}, text)


def _cited_by(board: Board, args: Namespace) -> None:
    id = board.log.read().record(actions.ruling_id(args.id))["id"]
    citing = board.observations.citing(id)
    _print(args, citing, "\n".join("  ".join(each.values()) for each in citing))
    if not citing and not args.json:
        _warn(f"no card has cited {id}")


def _test(board: Board, args: Namespace) -> None:
    decision = actions.try_question(board, args.question)
    match = decision.match
    result = {
        "board": board.name,
        "outcome": decision.outcome,
        "ruling": match.ruling and match.ruling.id,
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
            f"{board.log.path}:{line}: {reason}. Restore the file from a backup, or run"
            f" `hermes precedent repair --board {board.name} --truncate-after {max(line - 1, 0)}`"
        )
    if rulings.chain.torn:
        _warn(
            f"line {lines + 1} is a write that never finished; it is ignored, and the next write sets it aside"
        )


def _stats(board: Board, args: Namespace) -> None:
    _print_json(board.observations.stats())


def _repair(board: Board, args: Namespace) -> None:
    repair = board.log.repair(args.truncate_after, actions.person("cli"))
    _print_json({**repair._asdict(), "backup": str(repair.backup)})


_COMMANDS: dict[str, Callable[[Board, Namespace], None]] = {
    "add": _add,
    "list": _list,
    "show": _show,
    "retire": _retire,
    "cited-by": _cited_by,
    "test": _test,
    "verify": _verify,
    "stats": _stats,
    "repair": _repair,
}
