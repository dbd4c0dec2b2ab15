"""Open questions across boards."""

import time
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ...rulings import Ruling, RulingError
from ...rulings.harvest import PastAnswers
from ...rulings.inbox import OpenQuestion, ask_and_options, grouped, is_question
from ...rulings.messages import ruling_line
from ...rulings.records import Rulings
from ...storage import ChainState, StoreError, timestamp
from ...text import counted, one_line
from .. import approvals
from ..hermes import Hermes
from .board_views import BoardView, read_boards
from .harvest import past_answers

__all__ = ["BoardView", "Inbox", "describe_group", "earlier_answer", "read_boards", "read_inbox"]


class Inbox(NamedTuple):
    groups: list[dict[str, Any]]
    """One for each question, with every card that waits on it. Oldest first."""
    other_blocks: int
    problems: list[str]
    approvals: list[dict[str, Any]]
    proposals: int = 0
    """Past answers that `harvest` would offer to save."""

    def entries(self) -> list[dict[str, Any]]:
        """For `--json`. An approval also has a group's fields, so that one reader serves for both."""
        card_fields = ("task_id", "title", "status", "question", "asked_at")
        as_groups = [
            {**row, "client": None, "related": [], "cards": [{name: row[name] for name in card_fields}]}
            for row in self.approvals
        ]
        return [*self.groups, *as_groups]

    def text(self, *, in_chat: bool = False) -> str:
        ruling, upheld = ("/ruling", "/upheld") if in_chat else ("hermes precedent", "hermes upheld")
        parts = [_group_text(group) for group in self.groups] or ["No open questions."]
        if self.groups:
            related = [each["id"] for group in self.groups for each in group["related"]]
            or_use = f" (or --use {related[0]})" if related else ""
            parts.append(f'Answer with: {ruling} answer TASK "text"{or_use}')
        parts += map(_approval_text, self.approvals)
        if self.approvals:
            parts.append(f'Allow a call once: {upheld} approve TASK. Or: {upheld} refuse TASK "reason"')
        if self.proposals:
            parts.append(f"{counted(self.proposals, 'earlier answer')} could be saved: {ruling} harvest")
        if self.other_blocks:
            parts.append(f"Blocked for a review or another cause, and not listed: {self.other_blocks}.")
        return "\n\n".join(parts)


def read_inbox(hermes: Hermes, only: str | None) -> Inbox:
    views, problems = read_boards(hermes, only)
    groups: list[dict[str, Any]] = []
    calls: list[dict[str, Any]] = []
    others = proposals = 0
    for view in views:
        try:
            rulings = view.board.log.read()
        except (RulingError, StoreError) as error:  # The questions matter more than the suggestions.
            problems.append(str(error))
            rulings = Rulings(ChainState())
        past = past_answers(view)
        proposals += len(past.proposals)
        groups += [
            describe_group(view.board.name, questions, rulings)
            | {"earlier_answer": earlier_answer(past, questions[0])}
            for questions in grouped(view.questions)
        ]
        waiting = {row["task_id"]: row for row in approvals.waiting_on(hermes, view, problems)}
        calls += waiting.values()
        others += sum(
            not is_question(each) and each.task_id not in waiting for each in view.history.waiting()
        )
    return Inbox(_oldest_first(groups), others, problems, _oldest_first(calls), proposals)


def _oldest_first(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(entries, key=lambda entry: entry["asked_at"])


def earlier_answer(past: PastAnswers, question: OpenQuestion) -> dict[str, Any] | None:
    """One that was given with Hermes's own `unblock`, and never saved."""
    if not (found := past.closest(question.text, question.client)):
        return None
    return {
        "task_id": found.task_id,
        "question": found.question,
        "text": found.ruling,
        "authors": found.authors,
    }


def describe_group(board: str, questions: list[OpenQuestion], rulings: Rulings) -> dict[str, Any]:
    def age(question: OpenQuestion) -> dict[str, Any]:
        asked_at = timestamp(datetime.fromtimestamp(question.asked_at, UTC))
        return {"asked_at": asked_at, "age_seconds": max(int(time.time() - question.asked_at), 0)}

    cards = [
        {
            "task_id": each.card.id,
            "title": each.card.title,
            "status": each.card.status,
            "question": each.text,
            "times_asked": each.times_asked,
            "vetoed_by": each.vetoed_by,
            "passed_over": each.passed_over,
            "happened": each.happened,
            **age(each),
        }
        for each in questions
    ]
    text, client = questions[0].text, questions[0].client
    related = [*rulings.within(client).matcher.match(text).related]
    related += [] if client else rulings.related_of_clients(text)
    ask, options = ask_and_options(text)
    return {
        "kind": "question",
        "board": board,
        "client": client,
        "question": text,
        "ask": ask,
        "options": options,
        **age(questions[0]),
        "cards": cards,
        "related": [{**ruling.shown(), "client": ruling.client} for ruling in related],
    }


def _group_text(group: dict[str, Any]) -> str:
    where = ", client ".join(filter(None, (group["board"], group["client"])))
    lines = [f"[{where}] {one_line(group['ask'], 1000)}"]
    lines += [f"    {one_line(option, 300)}" for option in group["options"]]
    if one_line(group["ask"]) != one_line(group["question"]):
        lines.append(f"  In full: {one_line(group['question'], 2000)}")
    for card in group["cards"]:
        facts = [card["status"], _span(card["age_seconds"])]
        facts += [f"asked {card['times_asked']} times"] * (card["times_asked"] > 1)
        lines.append(f"  {card['task_id']} ({', '.join(facts)}): {one_line(card['title'], 80)}")
        if card["question"] != group["question"]:
            lines.append(f"    In its own words: {one_line(card['question'], 2000)}")
        if card["happened"]:
            lines.append(f"    {one_line(card['happened'], 300)}")
    if earlier := group["earlier_answer"]:
        said = f"{one_line(earlier['text'], 300)} (asked: {one_line(earlier['question'], 120)})"
        lines.append(f"  answered on {earlier['task_id']}, and not saved: {said}")
    lines += [f"  related {ruling_line(Ruling(**ruling), 120)}" for ruling in group["related"]]
    return "\n".join(lines)


def _approval_text(row: dict[str, Any]) -> str:
    lines = [
        f"[{row['board']}] {row['task_id']} ({row['status']}) needs approval: {one_line(row['title'], 80)}"
    ]
    for call in row["calls"]:
        lines += approvals.call_lines(call, with_id=len(row["calls"]) > 1)
        lines += [f"    stopped by {rule['id']}: {one_line(rule['text'], 200)}" for rule in call["rules"]]
        if call["state"] != "asked":
            lines.append(f"    already {call['state']}; decide again to release the card")
    if row["question"]:
        lines.append(f"  The worker says: {one_line(row['question'], 500)}")
    return "\n".join(lines)


def _span(seconds: int) -> str:
    unit, size = next(((u, s) for u, s in (("d", 86400), ("h", 3600), ("min", 60)) if seconds >= s), ("s", 1))
    return f"{seconds // size} {unit}"
