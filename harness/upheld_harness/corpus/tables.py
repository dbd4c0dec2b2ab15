"""Questions as a table, whose columns are the JSON fields."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from ..errors import InputError
from .decoding import MAX_FILE_BYTES
from .jsonl import Fields
from .spelling import check_fields

FIELDS = ("type", "board", "id", "question", "ruling", "keys", "also", "text", "expect", "kind")

_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES = 50
_NO_RULING = ("", "null", "none", "-", "n/a", "na", "nan")
_MISSING = ("NA", "NULL", "NaN", "nan", "\\N")
"""How R, SQL clients and pandas write an empty cell."""
_UNLABELLED = "?"


def csv_rows(text: str, path: Path) -> Iterator[tuple[int, Fields]]:
    lines = text.split("\n")
    start, delimiter, names = _header(lines, path)
    for number, cells, raw in _records(lines, start + 1, delimiter, path):
        if not any(cells) or _names(cells) == names:  # Joined exports repeat their header.
            continue
        if any(cells[len(names) :]):
            cause = f"{len(cells)} cells under {len(names)} columns; quote text that holds {delimiter!r}"
            raise InputError(cause, path, number)
        if ", " not in lines[start] and (split := _split_sentence(cells, raw)):
            cause = f'"{split}" is read as two cells. Put it in quotes, or take out the space after the comma'
            raise InputError(cause, path, number)
        yield number, _fields(dict(zip(names, cells + [""] * len(names), strict=False)))


def table_rows(rows: Iterable[Fields], path: Path) -> Iterator[tuple[int, Fields]]:
    """The rows of a Parquet file or a DataFrame, numbered from 1."""
    for number, row in enumerate(rows, 1):
        names = _names(list(row))
        if number == 1:
            _check_names(names, path, None)
        cells = [
            cell.strip() if isinstance(cell, str) else "" if cell is None else cell for cell in row.values()
        ]
        if any(cell != "" for cell in cells):
            yield number, _fields(dict(zip(names, cells, strict=True)))


def _records(
    lines: Sequence[str], start: int, delimiter: str, path: Path
) -> Iterator[tuple[int, list[str], str]]:
    """Each record's line number, its cells, and its text as it stands in the file."""
    csv.field_size_limit(MAX_FILE_BYTES)
    body = io.StringIO("\n".join(lines[start:]))
    reader = csv.reader(body, delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        first = start + reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if delimiter != "\t" or start + reader.line_num != first + 1:
                cause = f"not valid CSV ({error}); put the cell in quotes, and double each quote inside it"
                raise InputError(cause, path, first + 1) from None
            cells = lines[first].split("\t")  # Many programs write tabs between cells, and quote nothing.
        yield first + 1, [cell.strip() for cell in cells], "\n".join(lines[first : start + reader.line_num])


def _split_sentence(cells: Sequence[str], raw: str) -> str | None:
    """A comma with a space after it, in a row whose other commas have none, belongs to a sentence."""
    pairs = [(left, right) for left, right in pairwise(cells) if left and right]
    if not any(f"{left},{right}" in raw for left, right in pairs):
        return None
    spaced = (
        f"{left[-30:]}, {right[:30]}"
        for left, right in pairs
        if f"{left}, {right}" in raw
        and f"{right} ," not in raw
        and " " in left + right
        and left not in cells[:2]
    )
    return next(spaced, None)


def _names(cells: Sequence[str]) -> list[str]:
    """Our columns in lower case, and the corpus's own as they are."""
    names = (cell.strip().strip("#\ufeff\u200b ") for cell in cells)
    return [name.lower() if name.lower() in (*FIELDS, "retired") else name for name in names]


def _header(lines: Sequence[str], path: Path) -> tuple[int, str, list[str]]:
    """The header's index, the delimiter and the column names. Titles and notes may stand above it."""
    for index, line in enumerate(lines[:_MAX_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            names = _names(next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), []))
            if len({*names} & {*FIELDS}) > 1 and {"text", "question"} & {*names}:
                _check_names(names, path, index + 1)
                return index, delimiter, names
    cause = "neither JSON Lines nor CSV with a header row: questions need `id` and `text`, and rulings"
    raise InputError(f"{cause} `id`, `question` and `ruling`", path, 1)


def _check_names(names: list[str], path: Path, line: int | None) -> None:
    if repeated := next((name for name in FIELDS if names.count(name) > 1), None):
        raise InputError(f"two columns are named `{repeated}`", path, line)
    try:
        check_fields(names, FIELDS)
    except ValueError as error:
        raise InputError(str(error), path, line) from None


def _fields(row: Fields) -> Fields:
    fields = {name: cell for name, cell in row.items() if name and cell != ""}
    for name in FIELDS:
        if name not in ("board", "id") and fields.get(name) in _MISSING:
            del fields[name]
    # A blank cell has to mean "no ruling settles it", so a question with no label takes a mark of its own.
    if "expect" in row and str(fields.get("expect", "")).lower() in _NO_RULING:
        fields["expect"] = None
    elif fields.get("expect") == _UNLABELLED:
        del fields["expect"]
    for name, separators in (("keys", r"[,;|\n]"), ("also", r"[|\n]")):
        if isinstance(fields.get(name), str):
            fields[name] = _list(fields[name], separators)
    return fields


def _list(cell: str, separators: str) -> object:
    if cell.startswith("[") and cell.endswith("]"):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
        # As pandas writes a list.
        if items := re.findall(r"""'([^']*)'|"([^"]*)\"""", cell):
            return [single or double for single, double in items]
    return [item.strip() for item in re.split(separators, cell) if item.strip()]
