"""`hermes upheld export`, `import FILE` and `recover`: moving rulings and rules between homes and owners.

Exit codes: 0 done, 1 something was damaged or had no place here, 2 refused.
"""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...carrying import Outcome
from ...corrections import transfer as rules_transfer
from ...corrections.rule import RuleError
from ...kanban import board_exists
from ...rulings import RulingError
from ...rulings import transfer as rulings_transfer
from ...storage import StoreError
from ...storage.owners import ALL, Owners, Unowned
from ...text import counted, printable
from ..corrections.team import store_of
from ..hermes import Hermes, dig, is_unattended, written_settings
from ..pipes import quiet_pipe
from ..profiles import board_owners, profile_owners, profiles, settle
from ..rulings.boards import board_of
from . import export_file
from .export_file import Contents
from .importing import report

_USAGE = "Usage: /upheld export FILE | import FILE [--dry-run] | recover [NAME [--to NAME]]"


class Result(NamedTuple):
    text: str
    value: object
    """For `--json`."""
    ok: bool = True


class Leftover(NamedTuple):
    """Rulings or rules that no board or profile owns."""

    key: str
    """What `recover` calls it."""
    data: Unowned
    contents: Contents
    owners: Owners

    def text(self) -> str:
        return f"{_counts(self.contents)} of a former {self.data.kind} named {self.data.name}"


@quiet_pipe
def run(hermes: Hermes, args: Namespace) -> int:
    try:
        if args.upheld_command == "export":
            result = export(hermes, args.file)
        elif args.upheld_command == "import":
            result = import_file(hermes, args.file, args.to_profile, dry_run=args.dry_run)
        else:
            result = recover(hermes, args.name, args.to)
    except (RulingError, StoreError) as error:
        print(printable(f"upheld: {error}"), file=sys.stderr)
        return 2
    print(json.dumps(result.value, indent=2) if args.json else printable(result.text))
    return 0 if result.ok else 1


def slash(hermes: Hermes, text: str) -> str:
    verb, _, rest = text.strip().partition(" ")
    file = rest.removesuffix("--dry-run").strip().strip("\"'")
    try:
        match verb.lower(), rest.split():
            case "export", [_, *_] if not rest.endswith("--dry-run"):
                return printable(export(hermes, file).text)
            case "import", [_, *_]:
                return printable(import_file(hermes, file, dry_run=rest.endswith("--dry-run")).text)
            case "recover", [] | [_]:
                return printable(recover(hermes, rest.strip() or None).text)
            case "recover", [name, "--to", to]:
                return printable(recover(hermes, name, to).text)
    except (RulingError, StoreError) as error:
        return printable(f"Error: {error}")
    return _USAGE


def export(hermes: Hermes, file: str) -> Result:
    _prepare(hermes)
    path, contents = _path(file), export_file.gather(hermes.store())
    if hermes.store().resolve() in path.parents:
        raise StoreError(path, "is inside Upheld's own store; choose another folder")
    export_file.write(path, contents)
    lines = [f"Wrote {_counts(contents)} to {path}.", *(f"LEFT OUT: {each}" for each in contents.problems)]
    value = {"ok": not contents.problems, "file": str(path), "problems": contents.problems}
    return Result("\n".join(lines), value, not contents.problems)


def import_file(hermes: Hermes, file: str, to_profile: str | None = None, *, dry_run: bool) -> Result:
    contents = export_file.read(_path(file))
    _prepare(hermes)
    if to_profile is not None and to_profile not in profiles(hermes):
        raise RulingError(f"Hermes has no profile named {to_profile!r}")
    return _result(list(_merged(hermes, contents, None, to_profile, dry_run=dry_run)), dry_run=dry_run)


def leftovers(hermes: Hermes) -> list[Leftover]:
    found = []
    for owners in (board_owners(hermes), profile_owners(hermes)):
        for data in owners.unowned():
            if data.kind == "board":
                contents = export_file.gather(data.store, boards=data.name)
            else:
                contents = export_file.gather(data.store, profiles=data.name, shared_logs=False)
            key = f"{data.kind}-{data.name}" if data.store == hermes.store() else data.store.name
            if contents.logs or contents.rules or contents.problems:
                found.append(Leftover(key, data, contents, owners))
    return found


def recover(hermes: Hermes, name: str | None, to: str | None = None) -> Result:
    """Merge a leftover into the board or profile `to`, or else its namesake. Without a `name`, list them."""
    _prepare(hermes)
    found = leftovers(hermes)
    if name is None:
        lines = [f"{each.key}: {each.text()}" for each in found]
        ending = "Bring one back with: hermes upheld recover NAME [--to BOARD-OR-PROFILE]"
        listed = [{"name": each.key, "kind": each.data.kind, "was": each.data.name} for each in found]
        return Result("\n".join([*lines, ending]) if found else "Nothing is left without an owner.", listed)
    chosen = [each for each in found if each.key == name] or [
        each for each in found if each.data.name == name
    ]
    if len(chosen) != 1:
        raise RulingError(
            f"{name!r} names {len(chosen) or 'no'} leftovers; `hermes upheld recover` lists them"
        )
    [leftover] = chosen
    kind, to = leftover.data.kind, to or leftover.data.name
    if not has_owner(hermes, kind, to):
        raise RulingError(f"Hermes has no {kind} named {to!r}; create it, or name another with --to")
    board, profile = (to, None) if kind == "board" else (None, to)
    result = _result(list(_merged(hermes, leftover.contents, board, profile, dry_run=False)), dry_run=False)
    if not result.ok:
        return result
    kept = leftover.owners.mark_recovered(leftover.data)
    return result._replace(text=f"{result.text}\nThe old files, with their history, are kept in {kept}")


def has_owner(hermes: Hermes, kind: str, name: str) -> bool:
    return board_exists(hermes.root(), name) if kind == "board" else name in profiles(hermes)


def _prepare(hermes: Hermes) -> None:
    if is_unattended():
        raise RulingError("a worker cannot move rulings or rules; ask the person through the board")
    settle(board_owners(hermes))
    settle(profile_owners(hermes))


def _path(typed: str) -> Path:
    try:
        return Path(typed).expanduser().resolve()
    except (RuntimeError, ValueError, OSError) as error:
        raise RulingError(f"{typed!r} is not a path: {error}") from None


def _merged(
    hermes: Hermes, contents: Contents, to_board: str | None, to_profile: str | None, *, dry_run: bool
) -> Iterator[Outcome]:
    yield from (Outcome("damaged", problem) for problem in contents.problems)
    for log in contents.logs:
        name, profile = to_board or log.board, log.profile and (to_profile or log.profile)
        if profile and profile not in profiles(hermes):
            yield _no_profile(profile, f"its own rulings on board {name}")
            continue
        try:
            outcomes = rulings_transfer.merge_into(
                board_of(hermes, name, profile), log.rulings, dry_run=dry_run
            )
        except (RulingError, StoreError) as error:
            outcomes = [Outcome("damaged", str(error))]
        yield from outcomes
        if any(each.status == "carried" for each in outcomes):
            yield from _out_of_reach(hermes, name, profile)
    for name, rules in contents.rules.items():
        profile = name if name == ALL else to_profile or name
        if profile not in (ALL, *profiles(hermes)):
            yield _no_profile(profile, counted(len(rules), "rule"))
            continue
        store, where = store_of(hermes, profile), "all profiles" if profile == ALL else f"profile {profile}"
        try:
            rulebook = store.shared if profile == ALL else store.rulebook
            yield from rules_transfer.merge_into(rulebook, rules, where, dry_run=dry_run)
        except (RuleError, StoreError) as error:
            yield Outcome("damaged", f"{where}: {error}")


def _out_of_reach(hermes: Hermes, board: str, profile: str | None) -> Iterator[Outcome]:
    """Why rulings that have arrived will not apply yet."""
    if board != ALL and not board_exists(hermes.root(), board):
        yield Outcome("clash", f"Hermes has no board named {board} yet; its rulings apply once it has")
    try:
        settings = written_settings(profiles(hermes)[profile].config(), "rulings") if profile else None
    except ValueError:  # `doctor` reports the broken config.
        return
    if profile and dig(settings, "scope") != "profile":
        yield Outcome("clash", f"profile {profile} uses its own rulings only once rulings.scope is `profile`")


def _no_profile(profile: str, what: str) -> Outcome:
    advice = f"run `hermes profile create {profile}` and import again, or add --to-profile NAME"
    return Outcome("left", f"there is no profile {profile} here for {what}; {advice}")


def _result(outcomes: list[Outcome], *, dry_run: bool) -> Result:
    ok = all(each.status in ("carried", "clash") for each in outcomes)
    value = {"ok": ok, "dry_run": dry_run, "outcomes": [each._asdict() for each in outcomes], "next": []}
    return Result(report(outcomes, [], dry_run=dry_run), value, ok)


def _counts(contents: Contents) -> str:
    rulings = sum(len(log.rulings.added) for log in contents.logs)
    return f"{counted(rulings, 'ruling')} and {counted(sum(map(len, contents.rules.values())), 'rule')}"
