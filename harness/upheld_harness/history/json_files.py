"""Sessions from files of JSON: one record a line, or one document."""

import codecs
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from .copies import Copies
from .events import Damage, Event, Session
from .layouts import layout_of, record_events
from .messages import Item, Message, session_events
from .source import Layout, Source
from .values import parse_json

MAX_LINE_BYTES = 64 << 20
_PART_BYTES = 16 << 20
_LINES_TO_RECOGNISE = 100
_PADDING = b" \t\r\n\x00\x1a"

# A line's number, and its value or what is wrong with it.
_Line = tuple[int, Any]


class FilePart(NamedTuple):
    """Whole lines of a file, from one offset to another."""

    source: Source
    start: int = 0
    end: int = sys.maxsize
    first_line: int = 1

    def events(self) -> Iterator[Event]:
        name = self.source.name
        current: object = name if self.source.layout == "rows" else None

        def session_of_row(line: _Line) -> object:
            """None for a record that is a session by itself. A damaged line stays with its neighbours."""
            nonlocal current
            if layout := layout_of(line[1]):
                current = str(line[1].get("session_id") or name) if layout == "rows" else None
            return current

        try:
            records = _records(self.source.path, self.start, self.end, self.first_line)
            for id, lines in groupby(records, session_of_row):
                if id is not None:
                    items = Copies().without_copies(self._rows(lines))
                    yield from session_events(Session(str(id), name), items, "line")
                    continue
                for number, record in lines:
                    if layout_of(record):
                        yield from record_events(record, name, number)
                    else:
                        yield self._damage(number, record)
        except OSError as error:
            yield Damage(name, "", str(error.strerror))

    def _rows(self, lines: Iterable[_Line]) -> Iterator[Item]:
        for number, record in lines:
            if layout_of(record):
                yield Message.of(record, number)._replace(
                    timestamp=record.get("_ts") or record.get("timestamp")
                )
            else:
                yield self._damage(number, record)

    def _damage(self, number: int, record: object) -> Damage:
        cause = str(record) if isinstance(record, ValueError) else "neither a session nor a message"
        return Damage(self.source.name, f"line {number}", cause)


def file_layout(path: Path) -> Layout:
    """The layout of the first record that has one. Raises InputError if none near the top does."""
    first: _Line | None = None
    for line in islice(_records(path), _LINES_TO_RECOGNISE):
        if layout := layout_of(line[1]):
            return layout
        first = first or line
    if first is None:
        raise InputError("the file is empty")
    cause = first[1] if isinstance(first[1], ValueError) else "neither a session nor a message"
    raise InputError(f"not a Hermes database, export, trajectory or rollout (line {first[0]}: {cause})")


def file_parts(source: Source) -> list[FilePart]:
    if source.layout == "rows" or source.path.stat().st_size <= _PART_BYTES or _needs_decoding(source.path):
        return [FilePart(source)]
    parts, start, line = [], 0, 1
    with source.path.open("rb") as file:
        while block := file.read(_PART_BYTES):
            lines = block.count(b"\n")
            while block and not block.endswith(b"\n"):
                block = file.readline(_PART_BYTES)
                lines += block.endswith(b"\n")
            parts.append(FilePart(source, start, file.tell(), line))
            start, line = file.tell(), line + lines
    return parts


def _needs_decoding(path: Path) -> bool:
    """UTF-16, old Mac line endings, a JSON list and indented JSON cannot be read by the line."""
    with path.open("rb") as file:
        head = file.read(1 << 20).removeprefix(codecs.BOM_UTF8)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"{\x00", b"\x00{")):
        return True
    first = head.lstrip().partition(b"\n")[0].strip()
    return first == b"{" or first.startswith(b"[") or b"}\r{" in first


def _records(path: Path, start: int = 0, end: int = sys.maxsize, first_line: int = 1) -> Iterator[_Line]:
    if _needs_decoding(path):
        yield from _decoded_records(path)
        return
    with path.open("rb", buffering=1 << 20) as file:
        file.seek(start)
        number = first_line
        while file.tell() < end and (line := file.readline(MAX_LINE_BYTES + 1)):
            if len(line) > MAX_LINE_BYTES:
                while line and not line.endswith(b"\n"):
                    line = file.readline(MAX_LINE_BYTES)
                yield number, ValueError(f"longer than the limit of {MAX_LINE_BYTES >> 20} MB")
            elif line := line.removeprefix(codecs.BOM_UTF8).strip(_PADDING):
                yield number, _parsed(line)
            number += 1


def _decoded_records(path: Path) -> Iterator[_Line]:
    from ..corpus.decoding import decode, read_bytes

    try:
        text = decode(read_bytes(path), path)
    except InputError as error:
        yield 1, ValueError(str(error).removeprefix(str(path)).lstrip(": "))
        return
    whole = _parsed(text)
    if isinstance(whole, ValueError):
        yield from (
            (number, _parsed(line)) for number, line in enumerate(text.split("\n"), 1) if line.strip()
        )
    else:
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)


def _parsed(text: str | bytes) -> object:
    try:
        return parse_json(text)
    except ValueError as error:
        return error
