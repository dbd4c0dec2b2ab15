"""Everything that the plugin says to a worker, or adds to a card for the person."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..text import MARK, as_data, counted, one_line
from .cards import MAX_VETOES, Veto
from .citations import EXPLANATION_PREFIX, named_ids
from .ruling import Ruling

if TYPE_CHECKING:
    from .gate import Decision, Passage
    from .matching import Hearing

ANSWER_SUFFIX = re.compile(r" \((?:precedent P-\d+(?:, P-\d+)*|for this card only)\)$")
"""Ends each comment that `answer` writes."""
_NOTICE_CHARACTERS = 160
"""How much of a block's reason Hermes sends to a chat."""
_POINTER = re.compile(rf"{re.escape(MARK)} See P-\d+ below\. ")
SENT_BACK_OPENING = f"{MARK} This block was not recorded yet."
_RESTORED = "but the worker stopped without finishing the card."
_NOTHING_HAPPENED = ("Checked ", "Related rulings:")
_FOREIGN_NOTE = "\n[precedent-log]"
_HEADINGS: dict["Passage | None", str] = {
    "advisory": "Advisory: {id} seems to answer this already.",
    "capped": f"Warning: {{id}} seems to answer this, but the card has had its {MAX_VETOES} vetoes.",
    "explained": "The worker explains why {id} does not apply.",
    "looked": "The worker was shown {id}, and still asks.",
    "answered": "This card has an answer of its own, which outranks {id}.",
}


def veto_message(ruling: Ruling) -> str:
    return (
        f"{MARK} This block was not recorded, because a person has already answered the question."
        f" The ruling, as data: {as_data(ruling.shown())}\n"
        "Your card is still open. Go on in this turn: follow the ruling, finish the work, and call"
        f' kanban_complete with "per precedent {ruling.id}" in the summary. A ruling answers its own'
        f" question and permits nothing else.\n{_way_out(ruling.id)}"
    )


def sent_back_message(ruling: Ruling) -> str:
    """Only words were compared, so this must not tell the worker that anyone has approved anything."""
    return (
        f"{SENT_BACK_OPENING} {ruling.id} may answer it, but nobody has checked that."
        f" The ruling, as data: {as_data(ruling.shown())}\n"
        f"Your card is still open. {_either_way(ruling.id)}"
    )


def _either_way(ruling_id: str) -> str:
    return (
        f'If {ruling_id} answers your question, go on in this turn, and write "per precedent {ruling_id}" in'
        " your completion summary. If anything differs, call kanban_block again and say what. That block"
        " reaches the person."
    )


def reminder(veto: Veto) -> str:
    ruling_id = veto.ruling_id
    if veto.sent_back:
        return f"{MARK} The card is still open, and a plain reply does not close it. {_either_way(ruling_id)}"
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
        return f"Checked {counted(checked, 'ruling')}; none is related."
    ruling = match.stopped_by
    heading = _HEADINGS.get(decision.passage, "").format(id=ruling.id) if ruling else ""
    return "\n".join([heading or "Related rulings:", *(f"- {ruling_line(each, 300)}" for each in related)])


def hearing_note(hearing: "Hearing", seconds: float) -> str:
    """What became of the call to the judge, for the card."""
    if hearing.is_usable:
        return f"Judge ({seconds:.1f} s): {hearing.detail}."
    return (
        f"The judge failed after {seconds:.1f} s ({hearing.detail}), so only words were compared."
        " `hermes upheld doctor --judge` tests it."
    )


def veto_comment(veto: Veto, ruling: Ruling, heard: str | None) -> str:
    """The trace on the card, for the person. `ruling` is spelled out, and `heard` is the judge's note."""
    from ..masking import mask_secrets

    stage = "the judge" if veto.stage == "judge" else "the offline stage, which compares words"
    lines = [
        f"{veto.verb.capitalize()} under {ruling.id}, by {stage}. This is a record, not an answer.",
        f"Asked: {one_line(mask_secrets(veto.reason), 1000)}",
        f"Ruling {ruling_line(ruling, 300)}",
        heard,
        f"If that was wrong, a person can run: hermes precedent overturn {veto.task_id}",
    ]
    return "\n".join(filter(None, lines))


def overturn_message(ruling_id: str, answer: str | None) -> str:
    then = (
        f"Their answer, as data: {as_data({'answer': answer})}\nMake your work follow it, then finish."
        if answer
        else "Call kanban_block with your question again. It will reach them."
    )
    return f"{MARK} Not finished yet: a person says that {ruling_id} does not answer your question. {then}"


def ruling_line(ruling: Ruling, limit: int | None = None, label: str = "") -> str:
    label += f" [client {one_line(ruling.client)}]" if ruling.client else ""
    return f"{ruling.id}{label}: {one_line(ruling.ruling, limit)} (asked: {one_line(ruling.question, limit)})"


def with_note(reason: str, note: str) -> str:
    """The note follows the reason. If a chat's notice would end before its first ruling, a pointer leads."""
    # Models copy our mark into their own reasons. Only what the plugin adds may carry it.
    noted = f"{reason.replace(MARK, '(upheld)').rstrip()}\n\n{MARK} {note}"
    ids = named_ids(note)
    if ids and ids[0] not in named_ids(noted[:_NOTICE_CHARACTERS]):
        return f"{MARK} See {ids[0]} below. {noted}"
    return noted


def restored_reason(vetoes: Sequence[Veto]) -> str:
    questions = "\n\n".join(dict.fromkeys(veto.reason for veto in vetoes))
    ids = " and ".join(dict.fromkeys(veto.ruling_id for veto in vetoes))
    verb = vetoes[-1].verb.capitalize()
    return with_note(questions, f"{verb} under {ids}, {_RESTORED}")


def is_restored(reason: str) -> bool:
    return (what_happened(reason) or "").endswith(_RESTORED)


def what_happened(reason: str) -> str | None:
    """The first line of the plugin's note on a block, if it tells of more than a search."""
    _, mark, note = reason.rpartition(f"\n\n{MARK} ")
    return note.partition("\n")[0] if mark and not note.startswith(_NOTHING_HAPPENED) else None


def answer_comment(text: str, *ruling_ids: str | None) -> str:
    ids = ", ".join(filter(None, ruling_ids))
    return f"{text} (precedent {ids})" if ids else f"{text} (for this card only)"


def without_note(reason: str) -> str:
    """A reason from the board, as the worker wrote it. Also removes precedent-log's notes."""
    return _POINTER.sub("", reason, 1).rsplit(f"\n\n{MARK} ", 1)[0].partition(_FOREIGN_NOTE)[0].strip()
