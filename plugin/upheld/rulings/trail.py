"""What was decided in a person's name on each card, and what they made of it.

It shares each card's file with the vetoes, so that one reading gives all of a card's story.
"""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from ..storage import Document, StoreError, file_name
from ..storage.files import naming
from .cards import FORMAT, Veto, parse_vetoes

KEPT_ADVISORY = 20

Kind = Literal["veto", "sent_back", "advisory"]
Verdict = Literal[
    "confirmed",
    "overturned",
    "used",  # The person answered the card with the ruling.
    "inherited",  # On a follow-up card: its parent's veto was overturned. It is no label of its own.
]


@dataclass(frozen=True)
class Label:
    """A person's word on whether a ruling settles a question."""

    task_id: str
    ruling_id: str
    question: str
    """With secrets masked, as is the answer."""
    verdict: Verdict
    asked_at: str
    """Also says which of the card's vetoes this is about."""
    labelled_at: str
    author: str
    client: str | None = None
    answer: str | None = None
    """The right one, if it was given with an overturn."""
    follow_up: str | None = None

    @property
    def is_overturn(self) -> bool:
        return self.verdict in ("overturned", "inherited")


class Stopped(NamedTuple):
    """A block that was vetoed or sent back, or that an advisory veto let through."""

    kind: Kind
    veto: Veto
    label: Label | None

    @property
    def id(self) -> str:
        key = f"{self.veto.task_id} {self.veto.created_at}"
        return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:10]


class CardTrail(NamedTuple):
    stopped: list[Stopped]
    """Oldest first."""
    labels: list[Label]


class Trail:
    """One board's. Not safe to share between threads, since it keeps what it has read."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[str, tuple[object, CardTrail | StoreError]] = {}

    def of(self, task_id: str) -> CardTrail:
        document = self._document(task_id)
        return _parse(document.read(), document)

    def card_names(self) -> list[str]:
        """The ids of the cards that have a file. An id that is no plain name appears as a digest."""
        return [path.stem for path in self._folder.glob("*.json")]

    def everywhere(self) -> tuple[list[CardTrail], list[StoreError]]:
        """Each card's trail, and each file's error. Only the files that have changed are read again."""
        known, self._kept = self._kept, {}
        for name, stamp in self._stamps().items():
            kept = known.get(name)
            self._kept[name] = kept if kept and kept[0] == stamp else (stamp, self._read(name))
        found = [each for _, each in self._kept.values()]
        errors = [each for each in found if isinstance(each, StoreError)]
        return [each for each in found if isinstance(each, CardTrail)], errors

    def add_advisory(self, veto: Veto) -> None:
        document = self._document(veto.task_id)
        with document.edit() as stored:
            earlier = parse_vetoes(stored, document, "advisory")
            stored["advisory"] = [asdict(each) for each in (*earlier, veto)][-KEPT_ADVISORY:]

    def set_label(self, label: Label) -> None:
        """It replaces an earlier word on the same question and ruling."""
        document = self._document(label.task_id)
        with document.edit() as stored:
            others = [each for each in _labels(stored, document) if _subject(each) != _subject(label)]
            stored["labels"] = [asdict(each) for each in (*others, label)]

    def _stamps(self) -> dict[str, object]:
        if not self._folder.is_dir():
            return {}
        with naming(self._folder), os.scandir(self._folder) as entries:
            return {each.name: _stamp(each) for each in entries if each.name.endswith(".json")}

    def _read(self, name: str) -> CardTrail | StoreError:
        document = Document(self._folder / name, FORMAT)
        try:
            return _parse(document.read(), document)
        except StoreError as error:
            return error

    def _document(self, task_id: str) -> Document:
        return Document(self._folder / f"{file_name(task_id)}.json", FORMAT)


def _stamp(file: os.DirEntry[str]) -> object:
    status = file.stat(follow_symlinks=False)
    return status.st_ino, status.st_size, status.st_mtime_ns


def _subject(label: Label) -> tuple[str, str]:
    return label.asked_at, label.ruling_id


def _parse(stored: Mapping[str, Any], document: Document) -> CardTrail:
    labels = _labels(stored, document)
    verdicts = {_subject(each): each for each in labels if each.verdict in ("confirmed", "overturned")}
    found: list[tuple[Kind, Veto]] = [
        ("sent_back" if veto.sent_back else "veto", veto) for veto in parse_vetoes(stored, document)
    ]
    found += [("advisory", veto) for veto in parse_vetoes(stored, document, "advisory")]
    stopped = [Stopped(kind, veto, verdicts.get((veto.created_at, veto.ruling_id))) for kind, veto in found]
    return CardTrail(sorted(stopped, key=lambda each: each.veto.created_at), labels)


def _labels(stored: Mapping[str, Any], document: Document) -> list[Label]:
    try:
        labels = [Label(**each) for each in stored.get("labels", [])]
        if all(map(_is_sound, labels)):
            return labels
    except TypeError:
        pass
    raise StoreError(document.path, "damaged: not a list of labels")


def _is_sound(label: Label) -> bool:
    texts = (label.task_id, label.ruling_id, label.question, label.asked_at, label.labelled_at, label.author)
    optional = (label.client, label.answer, label.follow_up)
    return (
        label.verdict in get_args(Verdict)
        and all(isinstance(text, str) for text in texts)
        and all(isinstance(text, str | None) for text in optional)
    )
