"""Sessions from files of JSON: one record a line, or one document."""

import codecs
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .claude_code import is_transcript_record, transcript_events
from .codex import is_rollout_record, rollout_events
from .copies import Copies
from .events import Damage, Event, Session
from .layouts import layout_of, record_events
from .lines import Line, damage_of
from .messages import Item, Message, session_events
from .source import Layout, Source
from .values import as_object, parse_json

MAX_LINE_BYTES = 64 << 20
_PART_BYTES = 16 << 20
_LINES_TO_RECOGNISE = 100
_PADDING = b" \t\r\n\x00\x1a"

_TRANSCRIPTS = {"claude-code": transcript_events, "codex": rollout_events}
"""The readers of layouts in which a session takes many lines, and a line means nothing alone."""


class FilePart(NamedTuple):
    """Whole lines of a file, from one offset to another."""

    source: Source
    start: int = 0
    end: int = sys.maxsize
    first_line: int = 1

    def events(self) -> Iterator[Event]:
        lines = _records(self.source.path, self.start, self.end, self.first_line)
        read = _TRANSCRIPTS.get(self.source.layout)
        try:
            yield from read(lines, self.source.name) if read else self._hermes_events(lines)
        except OSError as error:
            yield Damage(self.source.name, "", str(error.strerror))

    def _hermes_events(self, records: Iterable[Line]) -> Iterator[Event]:
        name = self.source.name
        current: object = name if self.source.layout == "rows" else None

        def session_of_row(line: Line) -> object:
            """None for a record that is a session by itself. A damaged line stays with its neighbours."""
            nonlocal current
            if layout := layout_of(line[1]):
                current = str(line[1].get("session_id") or name) if layout == "rows" else None
            return current

        for id, lines in groupby(records, session_of_row):
            if id is not None:
                items = Copies().without_copies(self._rows(lines))
                yield from session_events(Session(str(id), name), items, "line")
                continue
            for number, record in lines:
                if layout_of(record):
                    yield from record_events(record, name, number)
                else:
                    yield damage_of(name, number, record)

    def _rows(self, lines: Iterable[Line]) -> Iterator[Item]:
        for number, record in lines:
            if layout_of(record):
                yield Message.of(record, number)._replace(
                    timestamp=record.get("_ts") or record.get("timestamp")
                )
            else:
                yield damage_of(self.source.name, number, record)


def file_layout(path: Path) -> Layout:
    """The layout of the first record that has one. Raises InputError if none near the top does."""
    first: Line | None = None
    for line in islice(_records(path), _LINES_TO_RECOGNISE):
        if layout := _transcript_layout(line[1]) or layout_of(line[1]):
            return layout
        first = first or line
    if first is None:
        raise InputError("the file is empty")
    _, place, cause = damage_of("", *first)
    raise InputError(f"not a Hermes database, export, trajectory, rollout or transcript ({place}: {cause})")


def _transcript_layout(value: object) -> Layout | None:
    record = as_object(value)
    return "claude-code" if is_transcript_record(record) else "codex" if is_rollout_record(record) else None


def file_parts(source: Source) -> list[FilePart]:
    is_one_stream = source.layout == "rows" or source.layout in _TRANSCRIPTS
    if is_one_stream or source.path.stat().st_size <= _PART_BYTES or _needs_decoding(source.path):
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


def _records(path: Path, start: int = 0, end: int = sys.maxsize, first_line: int = 1) -> Iterator[Line]:
    if _needs_decoding(path):
        yield from _decoded_records(path)
        return
    with path.open("rb", buffering=1 << 20) as file:
        file.seek(start)
        number = first_line
        while (end == sys.maxsize or file.tell() < end) and (line := file.readline(MAX_LINE_BYTES + 1)):
            if len(line) > MAX_LINE_BYTES:
                while line and not line.endswith(b"\n"):
                    line = file.readline(MAX_LINE_BYTES)
                yield number, ValueError(f"longer than the limit of {MAX_LINE_BYTES >> 20} MB")
            elif line := line.removeprefix(codecs.BOM_UTF8).strip(_PADDING):
                yield number, _parsed(line)
            number += 1


def _decoded_records(path: Path) -> Iterator[Line]:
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
