"""What a worker's block does to the store."""

from dataclasses import dataclass, replace

from ..storage import now
from .board import Board
from .cards import Veto
from .endings import active_citations, observe
from .gate import Block, Decision, decide, exemption
from .matching import MAX_REASON, AskModel
from .messages import card_note, veto_message, with_note
from .observations import Event
from .prompt import retired_notices
from .records import Rulings


@dataclass(frozen=True)
class Review:
    """What the host should do with a block. With no field set, it goes through untouched."""

    reason: str | None = None
    """The reason to put on the card in place of the worker's."""
    kind: str | None = None
    """The kind to use in place of the worker's."""
    refusal: str | None = None
    """The message that refuses the block."""
    veto: Veto | None = None


def review_block(
    board: Board,
    task_id: str,
    block: Block,
    *,
    advisory: bool,
    judge: AskModel | None,
    client: str | None = None,
) -> Review:
    """Decide on a block and record it. Raises rather than veto a question that could not be saved."""
    if exemption(block):
        return Review()
    stored = board.log.read()
    if not stored.added:
        return Review()
    rulings = stored.within(client)
    earlier = len(board.vetoes.of(task_id))
    decision = decide(block, rulings.matcher, earlier_vetoes=earlier, advisory=advisory, judge=judge)
    if decision.match.stage == "judge" and decision.match.ruling not in board.log.read().active:
        # Retired during the call.
        return review_block(board, task_id, block, advisory=advisory, judge=None, client=client)
    ruling = decision.match.ruling
    if ruling and decision.outcome == "veto":
        veto = Veto(task_id, block.reason, block.kind, ruling.id, now())
        if board.vetoes.add(veto):
            _observe_decision(board, task_id, block, decision, rulings)
            return Review(refusal=veto_message(ruling), veto=veto)
        decision = replace(decision, passage="capped")  # A parallel call took the last veto.
    _observe_decision(board, task_id, block, decision, rulings)
    note = card_note(decision, len(rulings.active), [] if client else stored.related_of_clients(block.reason))
    notes = [note, *retired_notices(rulings, block.reason[:MAX_REASON])]
    # Hermes 0.19 requeues a `dependency` block with no open parent, so nobody would read this question.
    kind = "needs_input" if earlier and block.kind == "dependency" else None
    return Review(reason=with_note(block.reason, "\n".join(notes)), kind=kind)


def _observe_decision(board: Board, task_id: str, block: Block, decision: Decision, rulings: Rulings) -> None:
    match = decision.match
    vetoed = decision.outcome == "veto"
    event: Event = "suggestion" if match.related else "unmatched"
    if vetoed:
        event = "veto"
    elif decision.passage == "explained":
        event = "justification"
    elif decision.passage == "capped":
        event = "uncited"
    ids = [match.ruling.id] if match.ruling else [ruling.id for ruling in match.related]
    observe(board, event, task_id, ids, stage=match.stage)
    if cited := active_citations(block.reason, rulings):
        observe(board, "citation", task_id, cited, veto=vetoed)
