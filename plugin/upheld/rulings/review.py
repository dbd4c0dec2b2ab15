"""What a worker's block does to the store."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..storage import StoreError, now
from .board import Board
from .cards import Veto
from .endings import active_citations, observe
from .gate import Block, CardHistory, Decision, decide, exemption
from .matching import MAX_REASON, AskModel, Matcher
from .matching.reach import spelled_out
from .messages import card_note, hearing_note, sent_back_message, veto_comment, veto_message, with_note
from .observations import Event
from .own_answers import OwnAnswer
from .prompt import retired_notices
from .records import Rulings

logger = logging.getLogger(__name__)

_PASSAGE_EVENTS: dict[str | None, Event] = {"explained": "justification", "capped": "uncited"}


@dataclass(frozen=True)
class Review:
    """What the host should do with a block. With no field set, it goes through untouched."""

    reason: str | None = None
    """The reason to put on the card in place of the worker's."""
    kind: str | None = None
    """The kind to use in place of the worker's."""
    refusal: str | None = None
    """The message that vetoes the block or sends it back."""
    veto: Veto | None = None
    hearing_note: str | None = None
    """What became of the call to the judge, if one was due."""
    comment: str | None = None
    """What to write on the card about a veto, or about a block that is sent back."""


class _Origin(NamedTuple):
    task_id: str
    client: str | None
    profile: str
    session_id: str


def review_block(
    board: Board,
    task_id: str,
    block: Block,
    *,
    advisory: bool,
    judge: AskModel | None,
    client: str | None = None,
    own_answers: Sequence[OwnAnswer] = (),
    profile: str = "",
    session_id: str = "",
) -> Review:
    """Decide on a block and record it. Raises rather than stop a question that could not be saved."""
    if exemption(block):
        return Review()
    stored = board.log.read()
    if not stored.added:
        return Review()
    rulings = stored.within(client)
    earlier = board.vetoes.of(task_id)
    overturned = {each.ruling_id for each in board.trail.of(task_id).labels if each.is_overturn}
    card = _card_history(earlier, own_answers, overturned, rulings.matcher)
    started = time.monotonic()
    decision = decide(
        block, rulings.matcher, earlier_vetoes=len(earlier), advisory=advisory, judge=judge, card=card
    )
    heard = _observe_hearing(board, task_id, decision, time.monotonic() - started)
    if heard and decision.stopped_by and decision.stopped_by not in board.log.read().active:
        # Retired during the call.
        return review_block(
            board,
            task_id,
            block,
            advisory=advisory,
            judge=None,
            client=client,
            own_answers=own_answers,
            profile=profile,
            session_id=session_id,
        )
    origin = _Origin(task_id, client, profile, session_id)
    if decision.passage == "advisory" and decision.match.ruling:
        _note_advisory(board, _veto(block, decision, decision.match.ruling.id, origin))
    if ruling := decision.stopped_by:
        veto = _veto(block, decision, ruling.id, origin)
        if board.vetoes.add(veto):
            _observe_decision(board, task_id, block, decision, rulings)
            message = sent_back_message if decision.sent_back else veto_message
            shown = spelled_out(ruling)
            comment = veto_comment(veto, shown, heard)
            return Review(refusal=message(shown), veto=veto, hearing_note=heard, comment=comment)
        decision = replace(decision, passage="capped")  # A parallel call took the last veto.
    _observe_decision(board, task_id, block, decision, rulings)
    note = card_note(decision, len(rulings.active), [] if client else stored.related_of_clients(block.reason))
    notes = [note, *filter(None, [heard]), *retired_notices(rulings, block.reason[:MAX_REASON])]
    # Hermes 0.19 requeues a `dependency` block with no open parent, so nobody would read this question.
    kind = "needs_input" if earlier and block.kind == "dependency" else None
    return Review(reason=with_note(block.reason, "\n".join(notes)), kind=kind, hearing_note=heard)


def _veto(block: Block, decision: Decision, ruling_id: str, origin: _Origin) -> Veto:
    hearing = decision.match.hearing
    return Veto(
        reason=block.reason,
        kind=block.kind,
        ruling_id=ruling_id,
        created_at=now(),
        sent_back=decision.sent_back,
        stage=decision.match.stage,
        hearing=hearing.fate if hearing else None,
        **origin._asdict(),
    )


def _note_advisory(board: Board, veto: Veto) -> None:
    try:
        board.trail.add_advisory(replace(veto, pending=False))
    except StoreError as error:  # The question goes through either way.
        logger.warning("upheld: an advisory veto was not recorded: %s", error)


def _card_history(
    vetoes: Sequence[Veto], answers: Sequence[OwnAnswer], overturned: set[str], matcher: Matcher
) -> CardHistory:
    outranked = set(overturned)
    for each in answers:
        related = {ruling.id for ruling in matcher.match(each.question).related}
        outranked = (outranked | each.set_aside | related) - each.used
    return CardHistory(
        just_sent_back=bool(vetoes) and vetoes[-1].sent_back and vetoes[-1].pending,
        stopped_under=frozenset(veto.ruling_id for veto in vetoes),
        outranked=frozenset(outranked),
    )


def _observe_hearing(board: Board, task_id: str, decision: Decision, seconds: float) -> str | None:
    """Returns the line for the card."""
    if not (hearing := decision.match.hearing):
        return None
    observe(board, "hearing", task_id, fate=hearing.fate, detail=hearing.detail, seconds=round(seconds, 2))
    return hearing_note(hearing, seconds)


def _observe_decision(board: Board, task_id: str, block: Block, decision: Decision, rulings: Rulings) -> None:
    match = decision.match
    event: Event = _PASSAGE_EVENTS.get(decision.passage) or ("suggestion" if match.related else "unmatched")
    if decision.stopped_by:
        event = "sent_back" if decision.sent_back else "veto"
    ids = [match.stopped_by.id] if match.stopped_by else [ruling.id for ruling in match.related]
    observe(board, event, task_id, ids, stage=match.stage)
    if cited := active_citations(block.reason, rulings):
        observe(board, "citation", task_id, cited, veto=bool(decision.stopped_by))
