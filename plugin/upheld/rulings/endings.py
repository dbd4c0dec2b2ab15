"""What a block that went through, or a completion, leaves in the store."""

import logging
from collections.abc import Sequence

from ..storage import StoreError
from .board import Board
from .citations import cited_ids
from .observations import Event
from .records import Rulings

logger = logging.getLogger(__name__)

_MAX_SEARCHED = 20_000


def record_blocked(board: Board, task_id: str, kind: str | None, *, restored: bool = False) -> None:
    observe(board, "blocked", task_id, kind=kind, restored=restored)
    board.vetoes.settle(task_id)


def record_completed(board: Board, task_id: str, summary: str) -> None:
    if relied := active_citations(summary, board.log.inspect()):
        observe(board, "relied", task_id, relied)
    board.vetoes.settle(task_id)


def active_citations(text: str, rulings: Rulings) -> list[str]:
    active = {ruling.id for ruling in rulings.active}
    return [id for id in cited_ids(text[:_MAX_SEARCHED]) if id in active]


def observe(board: Board, event: Event, task_id: str, ids: Sequence[str] = (), **details: object) -> None:
    try:
        board.observations.add(event, task_id, ids, **details)
    except StoreError as error:  # Statistics must never change a decision.
        logger.warning("upheld: an observation was lost: %s", error)
