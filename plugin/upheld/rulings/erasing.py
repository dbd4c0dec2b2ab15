"""Removing a ruling's text from every file of ours, for a secret or a name that should never have been saved.

The log goes last, since only it says what to look for: after a crash, erasing again finishes the job.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..storage import Chain, locked
from ..storage.chain import sealed_lines
from ..storage.files import canonical, naming, parse_object, read_file, replace_file
from ..storage.owners import ALL
from .board import Board
from .log import FORMAT, Author
from .records import ERASED, Record, without_text

# A shorter answer, such as "yes", also stands in records that have nothing to do with the ruling.
_DISTINCTIVE = 8
# What a person wrote on purpose, and what decisions rest on, is named but not edited behind their back.
_THEIR_OWN = ("rules.json", "rules.last-good.json", "tasks.json", "rulings.jsonl")
# The only fields that a short text is cut from. An answer such as "12" also stands in times and ids.
_PROSE = ("reason", "question", "answer", "ruling")
# Fields that say what a record is. An answer such as "confirmed" must not turn them into nonsense.
_STRUCTURE = ("event", "kind", "stage", "board", "profile", "type", "verdict", "state", "ts", "id", "ids")


class Erased(NamedTuple):
    rewritten: list[Path]
    left: list[str]
    """Other rulings and files that hold the same answer in their own right."""


def erase(board: Board, id: str, author: Author) -> Erased:
    rulings, log = board.log.read(), board.log.holding(id)
    ruling = rulings.record(id)
    texts = _texts([record for record in log.own().chain.records if record["id"] == id])
    answer = ruling["ruling"] if len(ruling["ruling"]) >= _DISTINCTIVE and not ruling.get("erased") else None
    left = [
        other for other, add in rulings.added.items() if other != id and answer and answer in add["ruling"]
    ]
    # While another ruling gives that answer, a record that quotes it may be about the other one.
    anywhere = [answer] if answer and not left else []
    # Elsewhere, the same id is another ruling's.
    reach = "boards" if ruling["board"] == ALL else board.folder.relative_to(board.store).as_posix()
    rewritten = []
    for path in _files(board.store):
        if path == log.path:
            continue
        is_live = path.name == "rulings.jsonl" and board.store / "boards" in path.parents
        if path.match("rulings.*jsonl") and not is_live and _erase_from_copy(path, ruling):
            rewritten.append(path)
        elif path.name in _THEIR_OWN or path.name.startswith("rulings.") or path.suffix == ".md":
            left += [str(path)] if answer and _holds(read_file(path) or b"", [answer]) else []
        elif _erase_from_records(path, id, texts if f"/{reach}/" in path.as_posix() else [], anywhere):
            rewritten.append(path)
    with locked(log.path.with_suffix(".lock")), naming(log.path):
        # Writes that never finished can hold any part of the text, and nothing reads them.
        for suffix in (".torn", ".jsonl.partial"):
            log.path.with_suffix(suffix).unlink(missing_ok=True)
    board.log.erase(id, author)
    return Erased([*rewritten, log.path], left)


def _texts(records: Sequence[Record]) -> list[str]:
    """Longest first, since one may be part of another."""
    found = {
        text for each in records for text in (each.get("question"), each.get("ruling"), *each.get("also", ()))
    }
    return sorted((text for text in found if text and text != ERASED), key=len, reverse=True)


def _files(store: Path) -> Iterator[Path]:
    # `hermes profile create --clone-all` copies the whole store into the new profile, where nothing reads it.
    clones = store.parent.parent.glob(f"profiles/*/{store.parent.name}/{store.name}")
    for path in sorted(path for folder in (store, *clones) for path in folder.rglob("*")):
        if path.is_file() and not path.is_symlink() and path.suffix not in (".lock", ".head"):
            yield path


def _escaped(text: str) -> bytes:
    return canonical(text)[1:-1]


def _holds(data: bytes, texts: Sequence[str]) -> bool:
    return any(_escaped(text) in data or text.encode(errors="replace") in data for text in texts)


def _erase_from_copy(path: Path, ruling: Record) -> bool:
    """A backup, or a log that was set aside. Its sound lines are sealed again, so it can be restored."""
    if _escaped(ruling["created_at"]) not in (read_file(path) or b""):
        return False
    with locked(path.with_name("rulings.lock")):
        _rewrite_copy(path, ruling)
    return True


def _rewrite_copy(path: Path, ruling: Record) -> None:
    copy = (chain := Chain(path, FORMAT)).read()
    # It may have had another id there.
    adds = (each for each in copy.records if each.get("op") == "add")
    id = next((each["id"] for each in adds if each.get("created_at") == ruling["created_at"]), ruling["id"])
    records = [without_text(each) if each.get("id") == id else each for each in copy.records]
    texts = _texts([ruling])
    damaged = [
        ERASED.encode() if canonical(id) in line or _holds(line, texts) else line
        for line in copy.lines[len(records) :]
    ]
    lines = [*sealed_lines(records), *damaged]
    if copy.has_head:
        chain.replace(lines, [], copy.highest)
    else:
        replace_file(path, b"".join(line + b"\n" for line in lines))


def _erase_from_records(path: Path, id: str, texts: Sequence[str], anywhere: Sequence[str]) -> bool:
    """Vetoes, journals and the like: `texts` go from whatever names the ruling, and `anywhere` from all."""
    if not _holds(read_file(path) or b"", [*texts, *anywhere]):
        return False
    with locked(path.with_name(".lock")):
        old = read_file(path) or b""
        new = b"\n".join(_erased_line(line, id, texts, anywhere) for line in old.split(b"\n"))
        if new != old:
            replace_file(path, new)
    return new != old


def _erased_line(line: bytes, id: str, texts: Sequence[str], anywhere: Sequence[str]) -> bytes:
    if not _holds(line, [*texts, *anywhere]):
        return line
    if (record := parse_object(line)) is None:
        for text in (*texts, *anywhere) if canonical(id) in line else anywhere:
            line = line.replace(_escaped(text), ERASED.encode())
        return line

    def clean(value: Any, wanted: Sequence[str], field: str) -> Any:
        if isinstance(value, dict):
            is_about = any(each == id or (isinstance(each, list) and id in each) for each in value.values())
            wanted = [*texts, *wanted] if is_about else wanted
            return {name: clean(each, wanted, name) for name, each in value.items()}
        if isinstance(value, list):
            return [clean(each, wanted, field) for each in value]
        if not isinstance(value, str) or field in _STRUCTURE or field.endswith(("_at", "_id")):
            return value
        return _without(value, wanted, is_prose=field in _PROSE)

    cleaned = clean(record, anywhere, "")
    return line if cleaned == record else canonical(cleaned)


def _without(value: str, texts: Sequence[str], *, is_prose: bool) -> str:
    for text in texts:
        if len(text) >= _DISTINCTIVE:
            value = value.replace(text, ERASED)
        elif is_prose:
            value = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", ERASED, value)
    return value
