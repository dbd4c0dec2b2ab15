"""Sessions from files of JSON: one record a line, or one document."""

import re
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
from .values import NotJson, as_object, parse_json

MAX_LINE_BYTES = 64 << 20
_PART_BYTES = 16 << 20
_LINES_TO_RECOGNISE = 100
_PADDING = b" \t\r\n\x00\x1a"
_LIST_OF_RECORDS = re.compile(r"\s*\[\s*\{")
_RECORD_BREAK = re.compile(r'\n(?=[^\s\]}"])')
"""The later lines of an indented record begin with a space, a quote or a closing bracket."""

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
    if is_one_stream or source.path.stat().st_size <= _PART_BYTES or not _is_by_line(source.path):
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


def _is_by_line(path: Path) -> bool:
    """Such a file is streamed. It opens no list or indented record, and a line near the top parses."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        head = file.read(1 << 16).lstrip()
    if head.partition("\n")[0].rstrip() == "{" or _LIST_OF_RECORDS.match(head):
        return False
    return any(isinstance(value, dict) for _, value in islice(_lines(path), _LINES_TO_RECOGNISE))


def _records(path: Path, start: int = 0, end: int = sys.maxsize, first_line: int = 1) -> Iterator[Line]:
    return _lines(path, start, end, first_line) if start or _is_by_line(path) else _decoded_records(path)


def _lines(path: Path, start: int = 0, end: int = sys.maxsize, first_line: int = 1) -> Iterator[Line]:
    with path.open("rb", buffering=1 << 20) as file:
        file.seek(start)
        number = first_line
        while (end == sys.maxsize or file.tell() < end) and (line := file.readline(MAX_LINE_BYTES + 1)):
            if len(line) > MAX_LINE_BYTES:
                while line and not line.endswith(b"\n"):
                    line = file.readline(MAX_LINE_BYTES)
                yield number, ValueError(f"longer than the limit of {MAX_LINE_BYTES >> 20} MB")
            elif line := line.strip(_PADDING):
                yield number, _parsed(line)
            number += 1


def _decoded_records(path: Path) -> Iterator[Line]:
    """From one document, or from records that each begin a line, as `jq .` writes them."""
    from ..corpus.decoding import decode, read_bytes

    try:
        text = decode(read_bytes(path), path)
    except InputError as error:
        yield error.line or 1, ValueError(error.cause)
        return
    whole = _parsed(text)
    if not isinstance(whole, ValueError):
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
        return
    number = 1
    for record in [text] if _LIST_OF_RECORDS.match(text) else _RECORD_BREAK.split(text):
        if record.strip():
            value = _parsed(record.rstrip())
            yield number + (value.line - 1 if isinstance(value, NotJson) else 0), value
        number += record.count("\n") + 1


def _parsed(text: str | bytes) -> object:
    try:
        return parse_json(text)
    except ValueError as error:
        return error
