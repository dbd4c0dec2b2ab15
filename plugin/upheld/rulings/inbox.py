"""The questions on one board that are waiting for a person."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ..kanban import Blocked, Card, History
from .cards import Veto
from .drafting import with_comment
from .gate import Block, exemption
from .matching.options import on_offer
from .matching.sentences import is_question as is_asking
from .matching.sentences import sentences
from .messages import what_happened, without_note
from .repeats import group_repeats

_SHORT_REASON = 300


@dataclass(frozen=True)
class OpenQuestion:
    card: Card
    text: str
    asked_at: float
    times_asked: int = 1
    vetoed_by: str | None = None
    """Set if the question never reached the board, because its worker stopped after a veto."""
    client: str | None = None
    passed_over: bool = False
    """Hermes released the card from triage with no answer, so it may be running or done."""
    happened: str | None = None
    """What Upheld or Hermes did about it, in a sentence for the person."""


def is_question(block: Blocked) -> bool:
    waits_for_parent = block.event == "dependency_wait"
    return bool(without_note(block.reason)) and not exemption(
        Block(block.reason, block.kind, waits_for_parent)
    )


def question_of(block: Blocked) -> str:
    return with_comment(without_note(block.reason), block.comment)


def unresolved(history: History, vetoes: Sequence[Veto]) -> list[OpenQuestion]:
    """Vetoed questions whose card was neither finished nor blocked afterwards, and has no live worker."""
    last_block = {block.task_id: block.at for block in history.blocks}
    found = []
    for veto in vetoes:
        card, asked_at = history.cards.get(veto.task_id), datetime.fromisoformat(veto.created_at).timestamp()
        if not veto.pending or card is None or card.status in ("done", "archived") or card.has_live_worker():
            continue
        # A new worker that was claimed a moment ago has no process yet.
        starting = (
            card.status == "running"
            and not card.worker_pid
            and history.last_claimed.get(card.id, 0) > asked_at
        )
        if last_block.get(card.id, 0) < asked_at and not starting:
            happened = f"The worker was {veto.verb} under {veto.ruling_id} and never finished."
            found.append(
                OpenQuestion(
                    card, without_note(veto.reason), asked_at, vetoed_by=veto.ruling_id, happened=happened
                )
            )
    return found


def open_questions(history: History, vetoes: Sequence[Veto]) -> list[OpenQuestion]:
    """Oldest first, and one for each card and question however often it was asked."""
    asked = Counter((block.task_id, question_of(block)) for block in history.blocks)
    found = {(each.card.id, each.text): each for each in reversed(unresolved(history, vetoes))}
    latest = {veto.task_id: veto for veto in vetoes}
    for block in filter(is_question, [*history.passed_over(), *history.waiting()]):
        key = block.task_id, question_of(block)
        found[key] = OpenQuestion(
            history.cards[block.task_id],
            key[1],
            block.at,
            asked[key],
            passed_over=block.unanswered,
            happened=_happened(block, latest.get(block.task_id)),
        )
    return sorted(found.values(), key=lambda question: question.asked_at)


def _happened(block: Blocked, veto: Veto | None) -> str | None:
    earlier = f"Earlier on this card, a question was {veto.verb} under {veto.ruling_id}." if veto else None
    passed_over = "Hermes released it from triage without an answer." if block.unanswered else None
    return " ".join(filter(None, [what_happened(block.reason) or earlier, passed_over])) or None


def ask_and_options(question: str) -> tuple[str, list[str]]:
    """What to show first: the sentences that ask something, and the list that an answer can pick from."""
    items = on_offer(question)
    listed = [f"{item.name.upper()}) {item.text}" if item.name else item.text for item in items]
    parts = sentences(question)
    # With no question in it, a long reason tends to end in its request.
    asking = [part for part in parts if is_asking(part)] or (
        parts[-1:] if len(question) > _SHORT_REASON else []
    )
    # Numbered questions are no options. The last item is not tried, since the ask may trail it.
    if any(is_asking(item.text) for item in items[:-1]):
        listed = []
    return " ".join(asking) or question, listed


def grouped(questions: Sequence[OpenQuestion]) -> list[list[OpenQuestion]]:
    groups = defaultdict(list)
    for question, group in zip(questions, group_repeats(each.text for each in questions), strict=True):
        groups[group, question.client].append(question)  # Two clients may want opposite answers.
    return list(groups.values())
