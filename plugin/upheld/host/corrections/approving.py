"""A worker's side of an approval: its call waits for the person, and then runs once."""

import logging
import os
from collections.abc import Sequence

from ...corrections.approvals import Approvals, HeldCall, held_call
from ...corrections.matching import Action, Hit
from ...corrections.store import Store
from ...text import MARK, as_data, one_line
from ..hermes import Hermes, worker_task
from ..rulings.boards import board_name

logger = logging.getLogger(__name__)

# Hermes cuts a turn's context at 10,000 characters, and the other jobs share it.
_PROMPT_CALLS = 3
_PROMPT_CHARACTERS = 400


def attempt(hermes: Hermes, store: Store, action: Action, hits: Sequence[Hit]) -> HeldCall | None:
    """None without a card, or if the call cannot be stored. The rule then refuses it."""
    rules = {hit.rule.id: hit.rule.text for hit in hits}
    run = os.environ.get("HERMES_KANBAN_RUN_ID", "")
    try:
        approvals = _of_this_card(hermes, store)
        call = held_call(action.tool, action.args, action.cwd or "", rules, run)
        return approvals.attempt(call) if approvals else None
    except Exception as error:  # A hook that raises would let the call run.
        logger.warning("upheld: the call cannot wait for approval: %s", error)
        return None


def decisions(hermes: Hermes, store: Store, *, in_full: bool = False) -> str:
    """What the person has approved or refused on this card, for the model."""
    try:
        approvals = _of_this_card(hermes, store)
        decided = [
            call for call in (approvals.calls() if approvals else ()) if call.state in ("approved", "refused")
        ]
        shown = decided if in_full else decided[-_PROMPT_CALLS:]
        return "\n".join(decision(call, None if in_full else _PROMPT_CHARACTERS) for call in shown)
    except Exception as error:  # This is part of a refusal, and a hook that raises would let the call run.
        logger.warning("upheld: %s", error)
        return ""


def decision(call: HeldCall, limit: int | None = None) -> str:
    is_cut = limit is not None and len(call.text) > limit
    text = as_data(call.text[:limit]) + " (cut short; a call that differs is told the whole)" * is_cut
    if call.state == "refused":
        return (
            f"{MARK} The person REFUSED this {call.tool} call: {text}\n"
            f"Their reason: {as_data(one_line(call.reason, 500))}. Do not ask for it again, and do not"
            " reach the same result another way."
        )
    return (
        f"{MARK} The person approved one {call.tool} call on this card. It runs once, and only exactly as"
        f" written, from the folder {as_data(call.folder)}: {text}"
    )


def _of_this_card(hermes: Hermes, store: Store) -> Approvals | None:
    task_id = worker_task()
    return Approvals(store.folder, board_name(hermes.root()), task_id) if task_id else None
