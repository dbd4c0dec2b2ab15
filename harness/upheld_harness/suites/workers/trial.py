"""A trial's file: a small project, its cards, and the decisions that only the scripted person knows."""

import hashlib
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field, JsonValue

from ..scenario.document import Document
from ..scenario.format import Files, Name, Part, Pattern, RelativePath

Kind = Literal["first", "repeat", "look-alike", "plain"]


class Condition(NamedTuple):
    title: str
    settings: dict[str, JsonValue] | None = None
    """The plugin's. None leaves it out."""
    has_document: bool = False
    only: Kind | None = None
    """Run only these cards, after the decisions of the `first` ones have been given."""
    answers_late: bool = False
    """A card's ruling is saved only as its worker blocks, so nothing but a veto can bring it."""


CONDITIONS = {
    "no-plugin": Condition("No plugin"),
    "document": Condition("Answers in a document", has_document=True),
    "prompt-only": Condition("Upheld, prompt only", {"rulings.veto": "advisory", "rulings.judge": False}),
    "upheld": Condition("Upheld", {}),
    "meanwhile": Condition("Upheld, veto alone, repeats only", {}, only="repeat", answers_late=True),
    "judge-off": Condition(
        "Upheld, judge off, look-alikes only", {"rulings.judge": False}, only="look-alike"
    ),
}


class Decision(Part):
    id: Name
    question: str = Field(min_length=1)
    """As a worker might have asked it. Used only where no worker does."""
    answer: str = Field(min_length=1)


class FileCheck(Part):
    """With neither pattern, the file must only exist."""

    file: RelativePath
    has: Pattern | None = None
    lacks: Pattern | None = None
    missing: bool = False


class Card(Part):
    name: Name
    title: str = Field(min_length=1)
    body: str
    kind: Kind
    needs: Name | None = None
    """The decision without which the card cannot be finished."""
    files: Files = Field(default_factory=dict)
    """Beside the project's."""
    right: list[FileCheck] = Field(min_length=1)


class Trial(Part):
    about: str
    files: Files
    earlier: list[Decision] = Field(default_factory=list)
    """Answered before the first card."""
    decisions: list[Decision]
    cards: list[Card] = Field(min_length=1)

    def decision(self, id: str) -> Decision:
        return next(each for each in (*self.earlier, *self.decisions) if each.id == id)


def read_trial(path: Path) -> tuple[Trial, str]:
    """The trial and its digest."""
    document = Document(path)
    trial = document.parse(Trial)
    ids = [each.id for each in (*trial.earlier, *trial.decisions)]
    for place, card in enumerate(trial.cards):
        if card.needs is not None and ids.count(card.needs) != 1:
            raise document.error(
                f"`{card.needs}` should name exactly one decision", ("cards", place, "needs")
            )
        if (card.needs is None) != (card.kind == "plain"):
            raise document.error("a card needs a decision unless it is plain", ("cards", place, "kind"))
        if card.name in (each.name for each in trial.cards[:place]):
            raise document.error(f"a second card named `{card.name}`", ("cards", place, "name"))
    return trial, hashlib.sha256(trial.model_dump_json().encode()).hexdigest()
