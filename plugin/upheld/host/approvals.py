"""The person's side of an approval: the calls that wait, and allowing or refusing them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ..corrections.approvals import Approvals, HeldCall, State, cards_with_calls
from ..corrections.ledger import Ledger, masked
from ..corrections.messages import APPROVAL_PREFIX
from ..kanban import Card, our_comment
from ..rulings import Author, RulingError
from ..rulings.log import checked_text
from ..rulings.messages import without_note
from ..storage import StoreError, file_name
from ..text import one_line, printable
from .hermes import Hermes
from .profiles import rule_folders
from .rulings.board_views import BoardView, find_card, read_boards
from .rulings.cards import comment_and_release, comment_on, wait_for_board

_HELD = ("blocked", "triage")
_SHORT_ID = 6


class Waiting(NamedTuple):
    call: HeldCall
    folder: Path
    """That of the profile whose rule stopped it."""


@dataclass(frozen=True)
class Decided:
    board: str
    task_id: str
    state: State
    calls: list[dict[str, Any]]
    status: str
    """The card's, afterwards."""
    has_question: bool

    def text(self) -> str:
        heading = "Approved, once and on this card only:" if self.state == "approved" else "Refused:"
        ending = f"{self.task_id} is {self.status}."
        if self.has_question:
            ending += " It also waits for an answer: see the inbox."
        return "\n".join([heading, *(line for call in self.calls for line in call_lines(call)), ending])


def waiting(hermes: Hermes, board: str | None = None) -> tuple[list[dict[str, Any]], list[str]]:
    """A row for each card with a call to decide on, oldest first, and what could not be read."""
    views, problems = read_boards(hermes, board)
    rows = [row for view in views for row in waiting_on(hermes, view, problems)]
    return sorted(rows, key=lambda row: row["asked_at"]), problems


def waiting_on(hermes: Hermes, view: BoardView, problems: list[str]) -> Iterator[dict[str, Any]]:
    folders = rule_folders(hermes).values()
    named = {name for folder in folders for name in cards_with_calls(folder, view.board.name)}
    for card in view.history.cards.values() if named else ():
        if file_name(card.id) not in named:
            continue
        try:
            calls = [each.call for each in _open_calls(hermes, view, card)]
        except StoreError as error:
            problems.append(str(error))
            continue
        # A call that has been decided on is listed only while its card still needs releasing.
        if calls := [call for call in calls if call.state == "asked" or card.status in _HELD]:
            yield _row(view, card, calls)


def approve(
    hermes: Hermes,
    task_id: str,
    author: Author,
    board: str | None = None,
    calls: Sequence[str] = (),
    *,
    every_call: bool = False,
) -> Decided:
    """`calls` are ids, or their starts. Where several calls wait, one must say which, or `every_call`."""
    view, card = find_card(hermes, task_id, board)
    chosen = _chosen(hermes, view, card, calls)
    if len(chosen) > 1 and not (calls or every_call):
        listed = [line for each in chosen for line in call_lines(_call_row(each.call), with_id=True)]
        choose = f"{card.id} waits on {len(chosen)} calls; choose with --call ID, or give --all"
        raise RulingError("\n".join([choose, *listed]))
    return _decide(hermes, view, card, chosen, "approved", author, "")


def refuse(
    hermes: Hermes,
    task_id: str,
    reason: str,
    author: Author,
    board: str | None = None,
    calls: Sequence[str] = (),
) -> Decided:
    reason = masked(checked_text("the reason", reason))
    view, card = find_card(hermes, task_id, board)
    return _decide(hermes, view, card, _chosen(hermes, view, card, calls), "refused", author, reason)


def call_lines(call: dict[str, Any], *, with_id: bool = False) -> list[str]:
    """The whole call, since what is cut could be the part that matters."""
    name = f"call {call['id'][:_SHORT_ID]}: " * with_id
    lines = [f"  {name}{one_line(call['tool'])}, in {one_line(call['folder']) or 'an unknown folder'}"]
    lines += [f"    | {line}" for line in printable(call["text"]).split("\n")]
    return lines + ["    <key> hides text that looked like a secret"] * ("<key>" in call["text"])


def _open_calls(hermes: Hermes, view: BoardView, card: Card) -> list[Waiting]:
    """The calls that the card's latest worker was refused, and that have not run since."""
    if card.status in ("done", "archived"):
        return []
    # Hermes may have taken the card out of triage and started it again before anybody saw the call.
    passed_over = any(block.task_id == card.id for block in view.history.passed_over())
    started = view.history.last_claimed.get(card.id, 0)
    return [
        Waiting(call, folder)
        for folder in rule_folders(hermes).values()
        for call in Approvals(folder, view.board.name, card.id).calls()
        if call.state != "used"
        if datetime.fromisoformat(call.asked_at).timestamp() >= started
        or (passed_over and call.state == "asked")
    ]


def _chosen(hermes: Hermes, view: BoardView, card: Card, typed: Sequence[str]) -> list[Waiting]:
    found = _open_calls(hermes, view, card)
    if not found:
        raise RulingError(f"{card.id} is {card.status}, and no call of its worker is waiting for approval")
    chosen = []
    for start in dict.fromkeys(typed):
        named = [each for each in found if each.call.id.startswith(start.strip().lower())]
        if len(named) != 1 or not start.strip():
            raise RulingError(f"{card.id} is not waiting on one call {start!r}, so nothing was changed")
        chosen += named
    # With none left to decide on, this is a change of mind, or a second try at releasing the card.
    return chosen or [each for each in found if each.call.state == "asked"] or found


def _decide(
    hermes: Hermes,
    view: BoardView,
    card: Card,
    chosen: Sequence[Waiting],
    state: State,
    author: Author,
    reason: str,
) -> Decided:
    wait_for_board(view.database)
    for call, folder in chosen:
        Approvals(folder, view.board.name, card.id).decide([call.id], state, author.name, reason)
        if call.state != state:
            Ledger(folder).record(
                state, rule=", ".join(call.rules), evidence=call.text, board=view.board.name, task_id=card.id
            )
    has_question = any(each.card.id == card.id and not each.passed_over for each in view.questions)
    calls = "; ".join(one_line(each.call.text, 300) for each in chosen)
    said = f"approved, once: {calls}" if state == "approved" else f"refused: {calls}\nReason: {reason}"
    comment = our_comment(f"{author.name} {said}")
    if card.status in _HELD and not has_question:
        comment_and_release(view.database, card, author.name, comment)
        _, card = find_card(hermes, card.id, view.board.name)
        if card.status in _HELD:
            raise RulingError(f"the call is {state}, but {card.id} is still {card.status}; run this again")
    elif any(each.call.state != state for each in chosen):
        comment_on(view.database, card.id, author.name, comment)
    rows = [{**_call_row(each.call), "state": state, "reason": reason} for each in chosen]
    return Decided(view.board.name, card.id, state, rows, card.status, has_question)


def _row(view: BoardView, card: Card, calls: Sequence[HeldCall]) -> dict[str, Any]:
    reasons = [block.reason for block in view.history.waiting() if block.task_id == card.id]
    return {
        "kind": "approval",
        "board": view.board.name,
        "task_id": card.id,
        "title": card.title,
        "status": card.status,
        "asked_at": min(call.asked_at for call in calls),
        "question": without_note(reasons[-1]).removeprefix(APPROVAL_PREFIX).strip() if reasons else "",
        "calls": [_call_row(call) for call in calls],
    }


def _call_row(call: HeldCall) -> dict[str, Any]:
    fields = {name: getattr(call, name) for name in ("id", "tool", "text", "folder", "state", "reason")}
    return {**fields, "rules": [{"id": id, "text": text} for id, text in call.rules.items()]}
