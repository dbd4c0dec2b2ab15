"""What a person has said on one card. On that card it outranks every ruling."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..kanban import shown_history
from .cards import Veto
from .citations import named_ids
from .messages import ANSWER_SUFFIX, without_note


class OwnAnswer(NamedTuple):
    question: str
    answer: str
    set_aside: frozenset[str] = frozenset()
    """The rulings that the person had in front of them, and did not answer with."""
    used: frozenset[str] = frozenset()
    """The rulings that the answer saved or used."""


def own_answers(task_id: str, shown: Mapping[str, Any], vetoes: Sequence[Veto]) -> list[OwnAnswer]:
    """From a `kanban_show` result, oldest first. A forged comment can only let a question through."""
    blocks = shown_history(task_id, shown).blocks
    said = [(block.reason, block.answer) for block in blocks if block.answer]
    replies = {reply.text for block in blocks for reply in block.replies}
    # A card whose worker died after a veto is answered without ever having been blocked.
    for comment in shown.get("comments") or ():
        text = str(comment.get("body") or "").removeprefix("UNBLOCK:").strip()
        if ANSWER_SUFFIX.search(text) and text not in replies:
            said.append((vetoes[-1].reason if vetoes else "", text))
    return [_own_answer(reason, text, vetoes) for reason, text in said]


def _own_answer(reason: str, text: str, vetoes: Sequence[Veto]) -> OwnAnswer:
    suffix = ANSWER_SUFFIX.search(text)
    used = frozenset(named_ids(suffix[0]) if suffix else ())
    question = without_note(reason)
    seen = {*named_ids(reason), *(veto.ruling_id for veto in vetoes if veto.reason.strip() in question)}
    return OwnAnswer(question, ANSWER_SUFFIX.sub("", text), frozenset(seen - used), used)
