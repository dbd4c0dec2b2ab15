"""The vetoes on each card. They are stored, so a respawn neither resets the cap nor loses a question."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Any

from ..storage import Document, StoreError, file_name

FORMAT = 1
MAX_VETOES = 2


@dataclass(frozen=True)
class Veto:
    task_id: str
    reason: str
    """The whole block reason, as the worker wrote it."""
    kind: str | None
    ruling_id: str
    created_at: str
    pending: bool = True
    """True until the card is completed or blocked."""
    sent_back: bool = False
    """The worker was only asked to look at the ruling, and its next block goes through."""
    stage: str = "offline"
    hearing: str | None = None
    """What became of the call to the judge, if one was due."""
    client: str | None = None
    profile: str = ""
    session_id: str = ""

    @property
    def verb(self) -> str:
        return "sent back" if self.sent_back else "vetoed"


class CardVetoes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def of(self, task_id: str) -> list[Veto]:
        document = self._document(task_id)
        return parse_vetoes(document.read(), document)

    def add(self, veto: Veto) -> bool:
        """Save a veto. False if the card has already had its last one."""
        document = self._document(veto.task_id)
        with document.edit() as stored:
            earlier = parse_vetoes(stored, document)
            if len(earlier) >= MAX_VETOES:
                return False
            stored["vetoes"] = [asdict(each) for each in (*earlier, veto)]
        return True

    def settle(self, task_id: str) -> None:
        """Note that the card has left the worker's hands, so that no question is waiting on it."""
        if any(veto.pending for veto in self.of(task_id)):
            with self._document(task_id).edit() as stored:
                for veto in stored["vetoes"]:
                    veto["pending"] = False

    def everywhere(self) -> tuple[list[list[Veto]], list[StoreError]]:
        """The vetoes of each card, and the error of each file that cannot be read."""
        cards, errors = [], []
        for path in sorted(self._folder.glob("*.json")):
            document = Document(path, FORMAT)
            try:
                cards.append(parse_vetoes(document.read(), document))
            except StoreError as error:
                errors.append(error)
        return cards, errors

    def _document(self, task_id: str) -> Document:
        return Document(self._folder / f"{file_name(task_id)}.json", FORMAT)


def parse_vetoes(stored: Mapping[str, Any], document: Document, key: str = "vetoes") -> list[Veto]:
    try:
        # The fields after `pending` are optional, so that readers with and without them share one format.
        vetoes = [
            Veto(**{field.name: veto[field.name] for field in fields(Veto) if field.name in veto})
            for veto in stored.get(key, [])
        ]
        texts = [text for veto in vetoes for text in (veto.task_id, veto.reason, veto.ruling_id)]
        if all(isinstance(text, str) for text in texts) and all(
            datetime.fromisoformat(v.created_at) for v in vetoes
        ):
            return vetoes
    except (KeyError, TypeError, ValueError):
        pass
    raise StoreError(document.path, "damaged: not a list of vetoes")
