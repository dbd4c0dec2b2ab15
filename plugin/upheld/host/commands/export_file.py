"""The file of `hermes upheld export`: JSON that holds every log of rulings and every profile's rules."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...corrections import transfer as rules_transfer
from ...corrections.rule import Rule, RuleError
from ...corrections.store import Store
from ...kanban import BOARD_NAME
from ...rulings import Board, RulingError
from ...rulings import transfer as rulings_transfer
from ...rulings.records import Rulings
from ...storage import StoreError, now
from ...storage.files import naming, refuse_newer, replace_file
from ...storage.owners import ALL

FORMAT = 1
MAX_BYTES = 64 << 20
_KIND = "upheld-export"


class Log(NamedTuple):
    board: str
    profile: str | None
    """Set for the rulings that a profile keeps to itself."""
    rulings: Rulings


@dataclass
class Contents:
    logs: list[Log] = field(default_factory=list)
    rules: dict[str, list[Rule]] = field(default_factory=dict)
    """By profile."""
    problems: list[str] = field(default_factory=list)
    """What was too damaged to be gathered."""


def gather(store: Path, boards: str = "*", profiles: str = "*", *, shared_logs: bool = True) -> Contents:
    """What a store, or data set aside from one, holds for the boards and profiles that match these globs."""
    found = Contents()
    owners = [
        (path.parts[-4], path.parts[-2])
        for path in store.glob(f"boards/{boards}/profiles/{profiles}/rulings.jsonl")
    ]
    shared = [(path.parts[-2], "") for path in store.glob(f"boards/{boards}/rulings.jsonl") if shared_logs]
    for name, profile in sorted([*shared, *owners]):
        try:
            found.logs.append(Log(name, profile or None, Board(store, name, profile or None).log.own()))
        except (RulingError, StoreError) as error:
            found.problems.append(str(error))
    for path in sorted(store.glob(f"corrections/{profiles}/rules.json")) if boards == "*" else ():
        profile_store = Store(store, name := path.parent.name)
        book = (profile_store.shared if name == ALL else profile_store.rulebook).own()
        found.problems += book.problems
        found.rules |= {name: book.rules} if book.rules else {}
    return found


def as_json(contents: Contents) -> str:
    logs = [
        {"board": log.board, "profile": log.profile, "records": rulings_transfer.exported(log.rulings)}
        for log in contents.logs
    ]
    rules = [
        {"profile": name, "rules": rules_transfer.exported(each)} for name, each in contents.rules.items()
    ]
    return json.dumps(
        {"kind": _KIND, "v": FORMAT, "exported_at": now(), "rulings": logs, "rules": rules}, indent=1
    )


def write(path: Path, contents: Contents) -> None:
    with naming(path):
        if not path.parent.is_dir():
            raise StoreError(path, "its folder does not exist")
        if path.exists() and not (path.is_file() and (not path.stat().st_size or _is_export(path))):
            raise StoreError(path, "is already there and is not an export, so it was left as it is")
    replace_file(path, f"{as_json(contents)}\n".encode())


def _is_export(path: Path) -> bool:
    try:
        return bool(_document(path))
    except StoreError:
        return False


def read(path: Path) -> Contents:
    """All of it is checked here, so that a bad file changes nothing."""
    document, found = _document(path), Contents()
    for where, entry in _entries(path, document, "rulings"):
        match entry:
            case {"board": board, "records": list(records)} if (
                _is_name(board)
                and all(isinstance(each, dict) for each in records)
                and (entry.get("profile") is None or _is_name(entry["profile"]))
            ):
                try:
                    found.logs.append(
                        Log(board, entry.get("profile"), rulings_transfer.checked(records, board))
                    )
                except RulingError as error:
                    raise StoreError(path, f"board {board}, {error}") from None
            case _:
                raise StoreError(path, f"{where} needs a `board` name and a list of `records`")
    for where, entry in _entries(path, document, "rules"):
        match entry:
            case {"profile": profile, "rules": list(entries)} if _is_name(profile):
                try:
                    found.rules.setdefault(profile, []).extend(rules_transfer.checked(entries))
                except RuleError as error:
                    raise StoreError(path, f"profile {profile}, {error}") from None
            case _:
                raise StoreError(path, f"{where} needs a `profile` name and a list of `rules`")
    return found


def _document(path: Path) -> dict[str, Any]:
    with naming(path), path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise StoreError(path, f"larger than the limit of {MAX_BYTES >> 20} MiB")
    try:
        document = json.loads(data)
    except json.JSONDecodeError as error:
        cause = f"not JSON, or cut short: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise StoreError(path, cause, error.lineno) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise StoreError(path, "not UTF-8 text; unpack it, or save it as UTF-8", line) from None
    except (ValueError, RecursionError):
        raise StoreError(path, "nested too deeply, or holds too long a number") from None
    if not isinstance(document, dict) or document.get("kind") != _KIND or type(document.get("v")) is not int:
        raise StoreError(path, "not a file that `hermes upheld export` wrote")
    refuse_newer(document, FORMAT, path)
    return document


def _entries(path: Path, document: dict[str, Any], key: str) -> Iterator[tuple[str, Any]]:
    if not isinstance(entries := document.get(key), list):
        raise StoreError(path, f"`{key}` must be a list")
    return ((f"entry {number} of `{key}`", entry) for number, entry in enumerate(entries, 1))


def _is_name(name: object) -> bool:
    """Hermes names its profiles as it names its boards."""
    return isinstance(name, str) and (name == ALL or bool(BOARD_NAME.fullmatch(name)))
