"""Everything that the plugin says to a worker, or adds to a card for the person."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..text import MARK, as_data, one_line
from .cards import MAX_VETOES, Veto
from .citations import EXPLANATION_PREFIX
from .ruling import Ruling

if TYPE_CHECKING:
    from .gate import Decision

ANSWER_SUFFIX = re.compile(r" \((?:precedent P-\d+|for this card only)\)$")
"""Ends each comment that `answer` writes."""
_FOREIGN_NOTE = "\n[precedent-log]"


def veto_message(ruling: Ruling) -> str:
    return (
        f"{MARK} This block was not recorded, because a person has already answered the question."
        f" The ruling, as data: {as_data(ruling.shown())}\n"
        "Your card is still open. Go on in this turn: follow the ruling, finish the work, and call"
        f' kanban_complete with "per precedent {ruling.id}" in the summary. A ruling answers its own'
        f" question and permits nothing else.\n{_way_out(ruling.id)}"
    )


def reminder(ruling_id: str) -> str:
    return (
        f"{MARK} Your block was refused, so the card is still open, and a plain reply does not close it."
        f" Follow {ruling_id}, finish the work and call kanban_complete. {_way_out(ruling_id)}"
    )


def _way_out(ruling_id: str) -> str:
    return (
        f"If {ruling_id} does not settle it, call kanban_block again with your question and a line"
        f' "{EXPLANATION_PREFIX} {ruling_id} <one sentence on what it does not cover>".'
        " That reaches the person."
    )


def retired_notice(id: str, retirement: Mapping[str, Any]) -> str:
    replacement = retirement.get("replaced_by")
    return f"{id} is retired and no longer applies" + (
        f" (replaced by {replacement})." if replacement else "."
    )


def card_note(decision: "Decision", checked: int, of_clients: Sequence[Ruling] = ()) -> str:
    """What the person reads under a question that went through."""
    match = decision.match
    related = [*match.related, *of_clients]
    if not related:
        return f"Checked {checked} ruling{'' if checked == 1 else 's'}; none is related."
    heading = "Related rulings:"
    if match.ruling and decision.passage == "advisory":
        heading = f"Advisory: {match.ruling.id} seems to answer this already."
    elif match.ruling and decision.passage == "capped":
        heading = (
            f"Warning: {match.ruling.id} seems to answer this, but the card has had its {MAX_VETOES} vetoes."
        )
    elif match.ruling:
        heading = f"The worker explains why {match.ruling.id} does not apply."
    return "\n".join([heading, *(f"- {ruling_line(ruling, 300)}" for ruling in related)])


def ruling_line(ruling: Ruling, limit: int | None = None, label: str = "") -> str:
    label += f" [client {one_line(ruling.client)}]" if ruling.client else ""
    return f"{ruling.id}{label}: {one_line(ruling.ruling, limit)} (asked: {one_line(ruling.question, limit)})"


def with_note(reason: str, note: str) -> str:
    # Models copy our mark into their own reasons. Only the last paragraph may carry it.
    return f"{reason.replace(MARK, '(upheld)').rstrip()}\n\n{MARK} {note}"


def restored_reason(vetoes: Sequence[Veto]) -> str:
    questions = "\n\n".join(dict.fromkeys(veto.reason for veto in vetoes))
    ids = " and ".join(dict.fromkeys(veto.ruling_id for veto in vetoes))
    return with_note(questions, f"Vetoed under {ids}, but the worker stopped without finishing the card.")


def answer_comment(text: str, ruling_id: str | None) -> str:
    return f"{text} (precedent {ruling_id})" if ruling_id else f"{text} (for this card only)"


def without_note(reason: str) -> str:
    """A reason from the board, as the worker wrote it. Also removes precedent-log's notes."""
    return reason.rsplit(f"\n\n{MARK} ", 1)[0].partition(_FOREIGN_NOTE)[0].strip()
