"""What a person has said on one card. On that card it outranks every ruling."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..kanban import is_our_comment, shown_history
from .cards import Veto
from .citations import named_ids
from .messages import ANSWER_SUFFIX, without_note
from .trail import Label


class OwnAnswer(NamedTuple):
    question: str
    answer: str
    set_aside: frozenset[str] = frozenset()
    """The rulings that the person had in front of them, and did not answer with."""
    used: frozenset[str] = frozenset()
    """The rulings that the answer saved or used."""


def own_answers(
    task_id: str, shown: Mapping[str, Any], vetoes: Sequence[Veto], labels: Sequence[Label] = ()
) -> list[OwnAnswer]:
    """From a `kanban_show` result, oldest first. A forged comment can only let a question through."""
    blocks = shown_history(task_id, shown).blocks
    said = [(block.reason, block.answer) for block in blocks if block.answer]
    replies = {reply.text for block in blocks for reply in block.replies}
    # A card whose worker died after a veto is answered without ever having been blocked.
    for comment in shown.get("comments") or ():
        text = str(comment.get("body") or "").removeprefix("UNBLOCK:").strip()
        if ANSWER_SUFFIX.search(text) and text not in replies and not is_our_comment(text):
            said.append((vetoes[-1].reason if vetoes else "", text))
    answers = [_own_answer(reason, text, vetoes) for reason, text in said]
    # An overturn's answer is among those already if it released the card.
    given = {each.answer for each in answers}
    return answers + [
        OwnAnswer(label.question, label.answer, frozenset([label.ruling_id]))
        for label in labels
        if label.is_overturn and label.answer and label.answer not in given
    ]


def _own_answer(reason: str, text: str, vetoes: Sequence[Veto]) -> OwnAnswer:
    suffix = ANSWER_SUFFIX.search(text)
    used = frozenset(named_ids(suffix[0]) if suffix else ())
    question = without_note(reason)
    seen = {*named_ids(reason), *(veto.ruling_id for veto in vetoes if veto.reason.strip() in question)}
    return OwnAnswer(question, ANSWER_SUFFIX.sub("", text), frozenset(seen - used), used)
