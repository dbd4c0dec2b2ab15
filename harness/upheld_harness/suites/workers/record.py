"""What happened to one board under one condition. Rows are derived from this and nothing else."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ...errors import InputError, describe
from ..scenario.transcript import Worker
from .trial import FileCheck, Kind


class Stay(BaseModel):
    """One worker's time on a card."""

    worker: Worker
    status: str
    """The card's, afterwards."""
    question: str | None = None
    """The block's reason, if it reached the person as a question."""
    hand_off: str | None = None
    """The summary, or the reason of a block that asks only for a review."""
    answer: str | None = None
    told: str = ""
    """What the answering command printed."""


class CardRecord(BaseModel):
    name: str
    kind: Kind
    needs: str | None = None
    was_decided: bool = False
    """The person had given that decision before this card began."""
    right: list[FileCheck]
    stays: list[Stay] = []
    changed: list[str] = []
    """The files of the workspace that the workers added, edited or removed."""
    files: dict[str, str] = {}
    """Those that `right` names, where they exist."""
    error: str | None = None


class BoardRecord(BaseModel):
    version: Literal[1]
    trial: str
    digest: str
    condition: str
    model: str
    cards: list[CardRecord] = []


def read_record(path: Path) -> BoardRecord:
    try:
        return BoardRecord.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise InputError(f"not a record that this version can read ({describe(error)})", path) from None
