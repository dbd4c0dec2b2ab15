"""Questions as a table, from a spreadsheet's CSV or from Parquet. The columns are the JSON fields."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from .decoding import MAX_FILE_BYTES
from .jsonl import Fields

_COLUMNS = ("type", "board", "id", "question", "ruling", "keys", "also", "text", "expect", "kind")
_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES = 50
_NO_RULING = ("", "null", "none", "-", "n/a", "na", "nan")
_UNLABELLED = "?"


def csv_rows(text: str, path: Path) -> Iterator[tuple[int, Fields]]:
    lines = text.split("\n")
    start, delimiter, names = _header(lines, path)
    csv.field_size_limit(MAX_FILE_BYTES)
    body = io.StringIO("\n".join(lines[start + 1 :]))
    reader = csv.reader(body, delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        number = start + reader.line_num + 2
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            raise InputError(f"not valid CSV ({error}); check the quotation marks", path, number) from None
        if not any(cells) or _names(cells) == names:  # Joined exports repeat their header.
            continue
        if any(cells[len(names) :]):
            cause = f"{len(cells)} cells under {len(names)} columns; quote text that holds {delimiter!r}"
            raise InputError(cause, path, number)
        yield number, _fields(dict(zip(names, cells + [""] * len(names), strict=False)))


def parquet_rows(data: bytes, path: Path) -> Iterator[tuple[int, Fields]]:
    """Rows, numbered from 1."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(group.total_byte_size for group in groups) > MAX_FILE_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MB; split it", path)
        rows = file.read().to_pylist()
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"not a readable Parquet file ({error})", path) from None
    for number, row in enumerate(rows, 1):
        # pandas stores a missing value as NaN, the one value that differs from itself.
        cells = ["" if cell is None or cell != cell else cell for cell in row.values()]
        yield number, _fields(dict(zip(_names(list(row)), cells, strict=True)))


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().strip("#\ufeff\u200b ").lower() for cell in cells]


def _header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """The header's index, the delimiter and the column names. Titles and notes may stand above it."""
    for index, line in enumerate(lines[:_MAX_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            names = _names(next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), []))
            if "id" in names and {"text", "question"} & set(names):
                if repeated := next((name for name in _COLUMNS if names.count(name) > 1), None):
                    raise InputError(f"two columns are named `{repeated}`", path, index + 1)
                return index, delimiter, names
    raise InputError(f"neither JSON Lines nor CSV with a header row of {', '.join(_COLUMNS)}", path, 1)


def _fields(row: Fields) -> Fields:
    fields = {name: row[name] for name in _COLUMNS if row.get(name, "") != ""}
    # A blank cell has to mean "no ruling settles it", so a question with no label takes a mark of its own.
    if "expect" in row and str(row["expect"]).lower() in _NO_RULING:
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
