"""An append-only log in which each line carries the hash of the one before.

A chain cannot show that its last lines were cut off, so a head file beside it counts the acknowledged
lines. The log is written first: after a crash it may run ahead of the head, never behind. Before a log is
replaced by one that may be shorter, the head is told of both, so that either is sound after a crash.
"""

import codecs
import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from .document import Document
from .files import StoreError, append_line, canonical, parse_object, read_file, refuse_newer, replace_file
from .lock import locked

_START = "0" * 64
_HEAD_FORMAT = 1


class Issue(NamedTuple):
    line: int
    reason: str


@dataclass
class ChainState:
    lines: list[bytes] = field(default_factory=list)
    """Every complete line, without its ending."""
    records: list[dict[str, Any]] = field(default_factory=list)
    """One record for each line before the first issue."""
    issues: list[Issue] = field(default_factory=list)
    torn: bytes = b""
    """The start of an append that was never acknowledged. It is not damage."""
    ragged: bool = False
    """Something follows the last line, and has to go before another is added."""
    has_head: bool = False
    highest: int = 0
    """The writer's counter, kept in the head so that it outlives a cut tail."""


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def link_to(line: bytes) -> str:
    """The `prev` of a line that follows this one."""
    return _digest(line + b"\n")


def _link(lines: Sequence[bytes]) -> str:
    return link_to(lines[-1]) if lines else _START


def _head_of(lines: Sequence[bytes], highest: int) -> dict[str, Any]:
    return {"lines": len(lines), "last": _link(lines), "highest": highest}


def _seal(record: dict[str, Any], after: Sequence[bytes]) -> dict[str, Any]:
    linked = {name: value for name, value in record.items() if name != "h"} | {"prev": _link(after)}
    return {**linked, "h": _digest(canonical(linked))}


def is_intact(line: bytes, record: dict[str, Any]) -> bool:
    """Whether the line is as it was written, wherever it now stands."""
    # A line is canonical JSON, so cutting its hash out gives the very bytes that were hashed.
    return record.get("h") == _digest(
        line.replace(f'"h":"{record.get("h")}",'.encode(errors="replace"), b"", 1)
    )


def sealed_lines(records: Sequence[dict[str, Any]], after: Sequence[bytes] = ()) -> list[bytes]:
    """The lines `after`, and then a line for each record."""
    lines = list(after)
    for record in records:
        lines.append(canonical(_seal(record, lines)))
    return lines


def _fault(line: bytes, record: dict[str, Any] | None, previous: str) -> str | None:
    if record is None:
        return "not a JSON object"
    if not is_intact(line, record):
        return "the line was changed: its hash does not match"
    if record.get("prev") != previous:
        return "does not follow the line before it: a line was changed, removed or inserted"
    return None


class Chain:
    def __init__(self, path: Path, version: int) -> None:
        """`version` is the newest that can be read. A record is given it unless it has a `v` of its own."""
        self.path = path
        self._version = version
        self._head = Document(path.with_suffix(".head"), _HEAD_FORMAT)

    def stamp(self) -> object:
        """A cheap value that changes whenever the log or its head does."""
        stamps: list[tuple[int, ...] | None] = []
        for path in (self._head.path, self.path):
            try:
                status = path.lstat()
                stamps.append((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
            except OSError:
                stamps.append(None)
        return stamps

    def read(self) -> ChainState:
        # The head first: a concurrent append can then only make the log longer than expected.
        head_data = read_file(self._head.path)
        state = self._read(head_data)
        # Unless the log was replaced just then, which changes the head.
        while state.issues and (latest := read_file(self._head.path)) != head_data:
            state = self._read(head_data := latest)
        return state

    def _read(self, head_data: bytes | None) -> ChainState:
        state = self._split(read_file(self.path) or b"")
        previous = _START
        for number, line in enumerate(state.lines, 1):
            record = parse_object(line)
            if record is not None:
                refuse_newer(record, self._version, self.path, number)
            if fault := _fault(line, record, previous):
                state.issues.append(Issue(number, fault))
            elif record is not None and not state.issues:
                state.records.append(record)
            previous = link_to(line)
        if head_data is not None:
            state.has_head = True
            self._check_head(parse_object(head_data) or {}, state)
        return state

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold this around a `read` and the `append` or `replace` that depends on it."""
        with locked(self.path.with_suffix(".lock")):
            yield

    def append(self, state: ChainState, record: dict[str, Any], highest: int) -> dict[str, Any]:
        """Add `record` after the undamaged `state`, and return it with its hashes."""
        if state.torn:
            append_line(self.path.with_suffix(".torn"), state.torn, durable=True)
        if state.ragged:
            replace_file(self.path, b"".join(line + b"\n" for line in state.lines))
        sealed = _seal({"v": self._version, **record}, state.lines)
        line = canonical(sealed)
        append_line(self.path, line, durable=True)
        self._write_head([*state.lines, line], highest)
        return sealed

    def back_up(self) -> Path:
        backup = self.path.with_suffix(f".backup-{time.time_ns()}.jsonl")
        replace_file(backup, read_file(self.path) or b"")
        return backup

    def replace(self, kept: Sequence[bytes], records: Sequence[dict[str, Any]], highest: int) -> None:
        """Replace the whole log, in one step, by the lines `kept` and then `records`."""
        lines = sealed_lines([{"v": self._version, **record} for record in records], kept)
        if (head_data := read_file(self._head.path)) is not None:
            self._head.write({**(parse_object(head_data) or {}), "next": _head_of(lines, highest)})
        replace_file(self.path, b"".join(line + b"\n" for line in lines))
        self._write_head(lines, highest)

    @staticmethod
    def _split(data: bytes) -> ChainState:
        # An editor or a sync tool may add a byte order mark, CRLF or blank last lines; no record changes.
        *lines, rest = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").split(b"\n")
        if parse_object(rest) is not None:
            return ChainState([*lines, rest])
        count = len(lines)
        while lines and not lines[-1].strip():
            lines.pop()
        return ChainState(lines, torn=rest.strip(), ragged=bool(rest) or len(lines) < count)

    def _write_head(self, lines: Sequence[bytes], highest: int) -> None:
        """The lines are stored by now, so a full disk must not be reported as a failed write."""
        with suppress(StoreError):
            self._head.write(_head_of(lines, highest))

    def _check_head(self, head: dict[str, Any], state: ChainState) -> None:
        refuse_newer(head, _HEAD_FORMAT, self._head.path)
        match head.get("next"):
            case {"lines": int(length), "last": last} if last == _link(state.lines[:length]):
                head = head["next"]
        count, highest, present = head.get("lines"), head.get("highest"), len(state.lines)
        if not isinstance(count, int) or not isinstance(highest, int) or count < 0:
            reason = f"{self._head.path.name} is damaged, so a cut tail cannot be ruled out"
            state.issues.append(Issue(present + 1, reason))
            return
        state.highest = highest
        if count > present:
            reason = f"the tail was cut: {count} lines were written and {present} remain"
            state.issues.append(Issue(present + 1, reason))
        elif head.get("last") != _link(state.lines[:count]) and not state.issues:
            state.issues.append(Issue(count, "not the line that was written last: the log was replaced"))
            del state.records[max(count - 1, 0) :]
