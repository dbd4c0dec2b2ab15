"""A set of rulings to try on a history, in place of those that its answers would have made."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from upheld.rulings import Ruling, RulingError
from upheld.rulings.log import RulingLog
from upheld.storage import StoreError

from ...corpus.decoding import decode, read_bytes
from ...corpus.jsonl import json_fault, json_lines
from ...corpus.questions import Wordings
from ...corpus.tables import csv_rows
from ...errors import InputError, describe
from ...history.values import parse_json

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Entry(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    id: str | None = None
    board: str | None = None
    question: _Text
    ruling: _Text
    keys: Wordings = ()
    also: Wordings = ()
    client: str | None = None
    advice_only: bool = False
    never: tuple[_Text, ...] = ()
    retired: bool | None = None


class Trial(NamedTuple):
    path: Path
    rulings: list[tuple[str | None, Ruling]]
    """Each with the board that it is for, or None for every board."""

    def by_board(self, boards: Collection[str]) -> dict[str, list[Ruling]]:
        """A set that was written for one board, which this history lacks, is tried on all of them."""
        named = {board for board, _ in self.rulings if board}
        aliases = {board: _real_name(board) for board in boards}
        is_foreign = not named & {*aliases, *aliases.values()}
        if is_foreign and len(named) > 1 and boards:
            cause = f"its rulings are for {', '.join(sorted(named))}, but the history has {', '.join(boards)}"
            raise InputError(cause, self.path)
        return {
            board: [ruling for own, ruling in self.rulings if is_foreign or own in (None, board, alias)]
            for board, alias in aliases.items()
        }


def _real_name(board: str) -> str:
    return "default" if board == "sessions" else board.removeprefix("sessions/").partition("~")[0]


def read_trial(path: Path, encoding: str | None = None) -> Trial:
    """From a corpus, a JSON export of rulings, or the plugin's own log. Retired rulings are left out."""
    records = list(_records(decode(read_bytes(path), path, encoding), path))
    # An export's entries are the log's records too, but each says whether it is retired.
    if records and "op" in records[0][1] and "retired" not in records[0][1]:
        records = _from_log(path, str(records[0][1].get("board")))
    rulings = []
    seen: dict[str, set[str | None]] = {}
    for number, (line, fields) in enumerate(records, 1):
        if str(fields.get("type")).lower() == "query":
            continue
        where = f"ruling {number}: " if line is None else ""
        try:
            entry = _Entry.model_validate(fields)
        except ValidationError as error:
            raise InputError(where + describe(error), path, line) from None
        if entry.retired:
            continue
        id, board = entry.id or f"R-{number}", entry.board or None
        boards = seen.setdefault(id, set())
        if boards and (board is None or boards & {board, None}):
            raise InputError(f"{where}the id {id} is used twice", path, line)
        boards.add(board)
        rulings.append((board, Ruling(id, **entry.model_dump(exclude={"id", "board", "retired"}))))
    if not rulings:
        raise InputError("holds no active ruling (an object with `question` and `ruling`)", path)
    return Trial(path, rulings)


def _records(text: str, path: Path) -> Iterable[tuple[int | None, dict[str, Any]]]:
    if text.strip() and text.lstrip()[0] not in "[{":
        return csv_rows(text, path)
    try:
        document = parse_json(text)
    except ValueError as error:
        if text.lstrip().partition("\n")[0].strip() == "{" or text.lstrip().startswith("["):
            raise _not_json(text, path, error) from None
        return json_lines(text, path)
    board = None
    if isinstance(document, dict):
        board = document.get("board")
        document = document.get("rulings", document.get("precedents", [document]))
    if not isinstance(document, list) or not all(isinstance(each, dict) for each in document):
        raise InputError("expected a list of rulings, each a JSON object", path)
    return [(None, {"board": board, **each}) for each in document]


def _not_json(text: str, path: Path, error: ValueError) -> InputError:
    try:
        json.loads(text, strict=False)
    except json.JSONDecodeError as found:
        return InputError(json_fault(found), path, found.lineno)
    except (ValueError, RecursionError):
        pass
    return InputError(f"not valid JSON: {error}", path)


def _from_log(path: Path, board: str) -> list[tuple[int | None, dict[str, Any]]]:
    try:
        return [(None, {"board": board, **asdict(each)}) for each in RulingLog(path, board).read().active]
    except (RulingError, StoreError) as error:
        raise InputError(str(error)) from None
