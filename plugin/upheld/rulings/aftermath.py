"""What became of a card after one of its blocks was stopped."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from ..kanban import Blocked, History
from ..text import one_line
from .citations import named_ids
from .messages import is_restored, without_note
from .trail import Stopped

FINISHED = ("done", "archived", "review")

Then = Literal["finished", "asked", "answered", "restored", "working", "stopped", "unknown"]

_LINES: dict[Then, str] = {
    "finished": "The worker finished the card",
    "asked": "The worker blocked the card",
    "answered": "The card was blocked, and answered",
    "restored": "The worker stopped, so its question was put on the card",
    "working": "The worker is still at work",
    "stopped": "The worker stopped without finishing the card",
    "unknown": "The card is no longer on the board",
}


class Aftermath(NamedTuple):
    then: Then
    text: str = ""
    """The completion's summary, the next block's reason, or its answer."""

    def line(self, limit: int = 300) -> str:
        return f"{_LINES[self.then]}: {one_line(self.text, limit)}" if self.text else f"{_LINES[self.then]}."


def next_block(stopped: Stopped, blocks: Sequence[Blocked]) -> Blocked | None:
    """The first of a card's `blocks` after this one was stopped. Hermes's times are whole seconds."""
    second = int(datetime.fromisoformat(stopped.veto.created_at).timestamp())
    return next((block for block in blocks if block.at >= second), None)


def asks_again(stopped: Stopped, block: Blocked) -> bool:
    """Whether the card's next block is the stopped question once more, and not some other one."""
    reason, veto = without_note(block.reason), stopped.veto
    if stopped.kind != "veto" or is_restored(block.reason):
        return True
    return without_note(veto.reason) in reason or veto.ruling_id in named_ids(reason)


def aftermath(stopped: Stopped, history: History, blocks: Sequence[Blocked]) -> Aftermath:
    """`blocks` are those of the card."""
    card = history.cards.get(stopped.veto.task_id)
    if card is None:
        return Aftermath("unknown")
    if block := next_block(stopped, blocks):
        if block.answer:
            return Aftermath("answered", block.answer)
        return (
            Aftermath("restored")
            if is_restored(block.reason)
            else Aftermath("asked", without_note(block.reason))
        )
    if card.id in history.summaries or card.status in ("done", "review"):
        return Aftermath("finished", history.summaries.get(card.id, ""))
    return Aftermath("working" if card.has_live_worker() else "stopped")
