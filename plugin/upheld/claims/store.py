"""What outlives the process: each session's record, and the cards that were sent back."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..storage import Document, StoreError, file_name, locked, now
from .record import Record, Step

VERSION = 1
KEEP_DAYS = 30
MAX_FILES = 500

_STORED_OUTPUT = 1500
_TYPES: tuple[Any, ...] = (str, str, str, int | None, bool, str, list, bool, bool, str, bool)


class StoredRecord:
    """A session's file, which is replaced at the end of each turn."""

    def __init__(self, store: Path, key: str) -> None:
        self._path = records_folder(store) / f"{file_name(key)}.json"
        self._masked: dict[Step, dict[str, Any]] = {}

    def load(self) -> tuple[Record, list[str]]:
        """The record, and the lines that the agent is still to be told."""
        return read_record(self._path)

    def save(self, record: Record, untold: list[str]) -> None:
        path = self._path
        is_new = not path.exists()
        if is_new and not (untold or any(record.turns)):
            return
        self._masked = {step: self._masked.get(step) or _for_disk(step) for step in record.steps()}
        turns = [[self._masked[step] for step in turn] for turn in record.turns]
        fields = {"turns": turns, "written": record.written, "older": record.older, "untold": untold}
        with locked(path.with_name(".lock")):
            # A reply is waiting, and a record that a power cut damages flags nothing.
            Document(path, VERSION).write(fields, durable=False)
        if is_new:
            _prune(path.parent)


def records_folder(store: Path) -> Path:
    return store / "claims" / "sessions"


def read_record(path: Path) -> tuple[Record, list[str]]:
    fields, record = Document(path, VERSION).read(), Record()
    try:
        record.turns = [[_step(values) for values in turn] for turn in fields.get("turns", ())] or [[]]
        record.written = [str(path) for path in fields.get("written", ())]
        record.older = [str(kind) for kind in fields.get("older", ())]
        return record, [str(line) for line in fields.get("untold", ())]
    except (TypeError, ValueError):
        raise StoreError(path, "damaged: it does not hold turns of tool calls") from None


def first_refusal(store: Path, card: str) -> bool:
    """Note that `card` is being sent back. False if it already has been, by any process."""
    document = Document(store / "claims" / "cards" / f"{file_name(card)}.json", VERSION)
    with document.edit() as fields:
        is_first = not fields
        fields.setdefault("sent_back_at", now())
    _prune(document.path.parent)
    return is_first


def _for_disk(step: Step) -> dict[str, Any]:
    """Masking costs time, and a result is nearly always at the end of the output."""
    if step.tool in ("read_file", "search_files") and not step.given.endswith((".log", ".out")):
        step = step._replace(output="")
    elif len(step.output) > _STORED_OUTPUT:
        step = step._replace(output=step.output[-_STORED_OUTPUT:].partition("\n")[2], cut=True)
    masked = step._replace(given=_masked(step.given), output=_masked(step.output))
    return {
        name: value for name, value in masked._asdict().items() if value != Step._field_defaults.get(name)
    }


def _masked(text: str) -> str:
    from ..masking import mask_secrets  # Slow to import, and a worker saves no record.

    return mask_secrets(text) if text else text


def _step(values: dict[str, Any]) -> Step:
    step = Step(**{"paths": [], **values})
    if not all(isinstance(value, wanted) for value, wanted in zip(step, _TYPES, strict=True)):
        raise TypeError
    return step._replace(paths=tuple(map(str, step.paths)))


def _prune(folder: Path) -> None:
    with suppress(OSError):  # Another process may be pruning too.
        files = sorted(((path.stat().st_mtime, path) for path in folder.glob("*.json")), reverse=True)
        for position, (changed, path) in enumerate(files):
            if position >= MAX_FILES or changed < time.time() - KEEP_DAYS * 86400:
                path.unlink(missing_ok=True)
