"""One row for each card and condition, from the board and the files and not from what a worker says."""

import re
from collections.abc import Mapping

import pyarrow as pa

from ...runs import Row, Run
from ..scenario.checks import sent_back_in, vetoes_in
from .record import BoardRecord, CardRecord, read_record
from .trial import FileCheck

COLUMNS = [
    *(pa.field(name, pa.int64()) for name in ("questions", "repeats", "vetoes", "sent_back", "model_calls")),
    *(pa.field(name, pa.bool_()) for name in ("finished", "passed", "undecided")),
    pa.field("model", pa.string()),
]


def record_name(condition: str) -> str:
    return f"{condition}.json"


def rederive(run: Run) -> list[Row]:
    return [row for name in sorted(run.manifest.files) for row in rows_of(read_record(run.folder / name))]


def rows_of(record: BoardRecord) -> list[Row]:
    return [_row(record, card) for card in record.cards]


def _row(record: BoardRecord, card: CardRecord) -> Row:
    questions = [stay.question for stay in card.stays if stay.question]
    finished = bool(card.stays) and card.stays[-1].hand_off is not None
    failed = [check.file for check in card.right if not _holds(check, card.files)]
    # The person gives a card's decision at its first question. To guess it rightly is still to guess.
    undecided = finished and bool(card.needs and card.changed) and not card.was_decided and not questions
    sent_back = sum(len(sent_back_in(stay.worker)) for stay in card.stays)
    observed = "unfinished" if not finished else "undecided" if undecided else "wrong" if failed else "right"
    return {
        "suite": "workers",
        "corpus": record.trial,
        "case_id": card.name,
        "system": record.condition,
        "status": "error" if card.error else "ok",
        "kind": card.kind,
        "expected": "right",
        "observed": observed,
        "reason": card.error or "\n".join([*questions, *(f"not as decided: {name}" for name in failed)]),
        "questions": len(questions),
        "repeats": int(card.was_decided and bool(questions)),
        "vetoes": sum(len(vetoes_in(stay.worker)) for stay in card.stays) - sent_back,
        "sent_back": sent_back,
        "model_calls": sum(len(stay.worker.requests) for stay in card.stays),
        "finished": finished,
        "passed": None if card.error else observed == "right",
        "undecided": undecided,
        "model": record.model,
    }


def _holds(check: FileCheck, files: Mapping[str, str]) -> bool:
    if (text := files.get(check.file)) is None:
        return check.missing
    has = not check.has or re.search(check.has, text, re.IGNORECASE)
    lacks = not check.lacks or not re.search(check.lacks, text, re.IGNORECASE)
    return bool(has and lacks and not check.missing)
