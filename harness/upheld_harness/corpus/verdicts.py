"""A person's own verdicts on vetoes, read from a Hermes home as labelled questions."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from upheld.masking import mask_secrets
from upheld.rulings import Board, Ruling, RulingError
from upheld.rulings.board import stored_names
from upheld.rulings.matching import restates
from upheld.rulings.trail import Label
from upheld.storage import StoreError


class Labelled(NamedTuple):
    board: str
    label: Label
    rulings: tuple[Ruling, ...]
    """Those that stood when the question was asked, without what the verdict itself taught them."""

    @property
    def expect(self) -> str | None:
        return None if self.label.verdict == "overturned" else self.label.ruling_id


def store_in(folder: Path) -> Path | None:
    """The plugin's data folder, if `folder` is a Hermes home that has one, or is that folder itself."""
    store = folder if folder.parts[-2:] == ("plugin-data", "upheld") else folder / "plugin-data" / "upheld"
    return store if store.is_dir() else None


def read_verdicts(store: Path) -> tuple[list[Labelled], list[str]]:
    """Oldest first on each board, and a line for each file that cannot be read."""
    found: list[Labelled] = []
    problems: list[str] = []
    for name, profile in stored_names(store):
        board = Board(store, name, profile)
        try:
            trails, errors = board.trail.everywhere()
            problems += map(str, errors)
            labels = [each for trail in trails for each in trail.labels if each.verdict != "inherited"]
            found += _with_rulings(board, sorted(labels, key=lambda each: (each.asked_at, each.task_id)))
        except (RulingError, StoreError) as error:
            problems.append(str(error))
    return found, problems


def _with_rulings(board: Board, labels: list[Label]) -> Iterator[Labelled]:
    for label in labels:
        # A ruling may be used on a card that asked before it was saved.
        stood = board.log.as_of(label.labelled_at if label.verdict == "used" else label.asked_at)
        rulings = stood.within(label.client).active
        is_erased = board.log.read().added.get(label.ruling_id, {}).get("erased")
        if not is_erased and any(ruling.id == label.ruling_id for ruling in rulings):
            yield Labelled(board.name, label, tuple(_unaided(ruling, label) for ruling in rulings))


def _unaided(ruling: Ruling, label: Label) -> Ruling:
    """With secrets masked, since a run keeps the text. Using a ruling taught it the very wording to test."""
    taught = label.verdict == "used" and ruling.id == label.ruling_id
    also = (each for each in ruling.also if not (taught and restates(each, label.question)))
    return replace(
        ruling,
        question=mask_secrets(ruling.question),
        ruling=mask_secrets(ruling.ruling, answering=ruling.question),
        also=tuple(map(mask_secrets, also)),
    )
