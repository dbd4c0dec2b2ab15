"""Rulings in one Kanban worker, from its first prompt to its exit."""

import logging
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from ...hand_offs import HAND_OFFS
from ...rulings import Board, RulingError
from ...rulings.cards import Veto
from ...rulings.endings import record_blocked, record_completed
from ...rulings.messages import overturn_message, reminder, restored_reason, with_note
from ...rulings.prompt import retired_notices, worker_prompt
from ...rulings.records import Rulings
from ...rulings.settings import Settings
from ...storage import StoreError
from ...text import leading_json
from ..hermes import Hermes
from ..profiles import note_run
from .boards import open_board
from .reminder import add_card_lookup

if TYPE_CHECKING:
    from ...rulings.gate import Block
    from ...rulings.own_answers import OwnAnswer
    from ...rulings.review import Review
    from ...rulings.trail import Label

logger = logging.getLogger(__name__)


@dataclass
class Worker:
    hermes: Hermes
    task_id: str
    _opened: Board | None = None
    _prompts: dict[str, str | None] = field(default_factory=dict)
    """The last prompt given to each of the worker's own sessions."""
    _refusals: dict[tuple[str, str], str] = field(default_factory=dict)
    _pending: list[Veto] = field(default_factory=list)
    """This process's vetoes. Not read from the store: a Hermes started by the worker's shell inherits the
    card's variables, and must not block the card when it exits."""
    _restores: bool = True
    """The setting as it was at the veto, so that as little as possible can fail on the way out."""
    _vetoed_args: Mapping[str, Any] = field(default_factory=dict)
    """Of the latest vetoed block. A newer host may take arguments that the plugin does not know."""
    _reminder_call: str | None = None

    @property
    def _settings(self) -> Settings:
        return Settings.parse(self.hermes.settings("rulings"))

    @property
    def _board(self) -> Board:
        self._opened = self._opened or open_board(self.hermes)
        return self._opened

    def _client(self, stored: Rulings, session_id: str) -> str | None:
        if not any("client" in add for add in stored.added.values()):
            return None
        from ..clients.binding import bound_client

        return bound_client(self.hermes, session_id)

    def _rulings(self, stored: Rulings, session_id: str) -> Rulings:
        return stored.within(self._client(stored, session_id))

    def prompt(self, session_id: str) -> str | None:
        """The board's rulings, unless this session already has the same ones."""
        if not self._settings.enabled:
            return None
        if not self._prompts:
            self._prompts[session_id] = None
            with suppress(StoreError):  # Only `doctor` reads it.
                note_run(self.hermes)
        try:
            rulings = self._rulings(self._board.log.read(), session_id)
        except RulingError as error:  # If the worker asks a question, the card will say so too.
            logger.warning("upheld: %s", error)
            return None
        shown = self.hermes.call("kanban_show")
        task = shown.get("task") or {}
        # What was asked and answered on this card tells as much about it as its brief does.
        said = [
            each.get("body") or each.get("summary")
            for key in ("comments", "runs")
            for each in shown.get(key, ())
        ]
        card = "\n".join(str(text) for text in (task.get("title"), task.get("body"), *said) if text)
        try:
            earlier = self._board.vetoes.of(self.task_id)
        except StoreError as error:
            logger.warning("upheld: %s", error)
            earlier = []
        unanswered = [veto for veto in earlier if veto.pending and veto not in self._pending]
        history = str(shown.get("worker_context") or "")
        prompt = worker_prompt(rulings, card, history, unanswered, self._own_answers(shown, earlier))
        repeated = self._prompts.get(session_id) == prompt
        self._prompts[session_id] = prompt
        return None if repeated else prompt

    def _own_answers(self, shown: Mapping[str, Any], vetoes: Sequence[Veto]) -> list["OwnAnswer"]:
        # Most cards have no comment and follow up no other, and then nothing more is loaded.
        if not shown.get("comments") and not shown.get("parents"):
            return []
        from ...rulings.own_answers import own_answers

        return own_answers(self.task_id, shown, vetoes, self._labels())

    def _labels(self) -> list["Label"]:
        try:
            return self._board.trail.of(self.task_id).labels
        except StoreError as error:
            logger.warning("upheld: %s", error)
            return []

    def review(self, args: Mapping[str, Any], call_id: str, session_id: str) -> dict[str, str] | None:
        """Decide on a block. Returns the arguments to change; a veto waits for `refusal`."""
        reason, settings = args.get("reason"), self._settings
        if (
            not settings.enabled
            or not isinstance(reason, str)
            or not reason.strip()
            or not self._is_mine(args)
        ):
            return None
        from ...rulings.gate import Block, exemption

        kind = args.get("kind")
        block = Block(reason, kind, has_open_parent=kind == "dependency" and self._has_open_parent())
        if exemption(block):
            return None
        review = self._review(block, settings, session_id)
        if review.veto and review.refusal:
            self._pending.append(review.veto)
            self._restores, self._vetoed_args = settings.restore, dict(args)
            self._refusals[call_id, reason] = review.refusal
            self._comment(review.comment)
        return {name: value for name, value in (("reason", review.reason), ("kind", review.kind)) if value}

    def _comment(self, text: str | None) -> None:
        from ...kanban import our_comment

        try:
            if text and (
                error := self.hermes.call("kanban_comment", task_id=self.task_id, body=our_comment(text)).get(
                    "error"
                )
            ):
                logger.warning("upheld: the card was not told of a veto: %s", error)
        except Exception:  # The veto is stored and listed, so it holds without its comment.
            logger.exception("upheld: the card was not told of a veto")

    def _review(self, block: "Block", settings: Settings, session_id: str) -> "Review":
        from ...rulings.review import Review, review_block

        ask = partial(self.hermes.ask_model, seconds=settings.judge_seconds)
        judge = ask if settings.judge and self.hermes.has_model() else None
        try:
            if problems := list(settings.invalid.values()):
                raise RulingError(problems[0])
            return review_block(
                self._board,
                self.task_id,
                block,
                advisory=settings.veto == "advisory",
                judge=judge,
                profile=self.hermes.profile(),
                session_id=session_id,
                client=self._client(self._board.log.read(), session_id),
                own_answers=self._own_answers(
                    self.hermes.call("kanban_show"), self._board.vetoes.of(self.task_id)
                ),
            )
        except (RulingError, StoreError) as error:
            # The card is where the person will look; a worker's log is not.
            logger.warning("upheld: %s", error)
            return Review(reason=with_note(block.reason, f"Rulings were not applied: {error}"))

    def refusal(self, args: Mapping[str, Any], call_id: str) -> str | None:
        return self._refusals.pop((call_id, str(args.get("reason"))), None)

    def overturn_notice(self, args: Mapping[str, Any]) -> str | None:
        """Refuses a completion, once, if a person has overturned this run's veto since."""
        if not self._pending or not self._is_mine(args):
            return None
        asked = {(veto.created_at, veto.ruling_id) for veto in self._pending}
        for label in self._labels():
            if label.is_overturn and (label.asked_at, label.ruling_id) in asked:
                # Nor is the worker reminded to follow that ruling any more.
                self._pending = [veto for veto in self._pending if veto.ruling_id != label.ruling_id]
                return overturn_message(label.ruling_id, label.answer)
        return None

    def after_board_call(self, tool: str, args: Mapping[str, Any], result: object) -> None:
        if tool not in HAND_OFFS or not self._is_mine(args):
            return
        if not leading_json(result).get("ok") or not self._settings.enabled:
            return
        self._pending.clear()
        if tool == "kanban_block":
            record_blocked(self._board, self.task_id, args.get("kind"))
        else:
            said = args.get(HAND_OFFS[tool]) or args.get("result") or ""
            record_completed(self._board, self.task_id, str(said))

    def card_notes(self, result: object, call_id: str) -> dict[str, str] | None:
        """For a `kanban_show` result: the reminder, or word of the retired rulings that it mentions."""
        if not self._settings.enabled or not (card := leading_json(result)):
            return None
        notes: dict[str, str] = {}
        if self._pending and call_id == self._reminder_call:
            notes["upheld_reminder"] = reminder(self._pending[-1])
        if retired := retired_notices(self._board.log.inspect(), str(card.get("worker_context"))):
            notes["upheld_retired"] = " ".join(retired)
        return notes

    def remind(self, request: Any, response: Any, call: Mapping[str, Any]) -> None:
        if self._pending and not self._reminder_call and self._settings.remind and self._is_running():
            self._reminder_call = add_card_lookup(request, response, call)

    def reminder_after_edits(self, session_id: str) -> str | None:
        if self._pending and session_id in self._prompts and self._is_running():
            return reminder(self._pending[-1])
        return None

    def restore(self) -> None:
        """Put the vetoed question on the board if the worker is leaving its card unfinished."""
        if not self._pending or not self._restores or not self._is_running():
            return
        # Always `needs_input`: a `dependency` block would not wait for a person, and goal cards need a kind.
        block = {"reason": restored_reason(self._pending), "kind": "needs_input"}
        result = self.hermes.call("kanban_block", **{**self._vetoed_args, **block})
        if (
            not result.get("ok") and self._vetoed_args.keys() - block.keys()
        ):  # Hermes never checked the others.
            result = self.hermes.call("kanban_block", **block)
        if not result.get("ok"):
            logger.error("upheld: the question of %s was not restored: %s", self.task_id, result.get("error"))
            return
        self._pending.clear()
        record_blocked(self._board, self.task_id, "needs_input", restored=True)

    def _is_mine(self, args: Mapping[str, Any]) -> bool:
        return (args.get("task_id") or self.task_id) == self.task_id

    def _is_running(self) -> bool:
        """Whether this run still holds the card. If the board cannot say, assume so: Hermes checks again."""
        task = self.hermes.call("kanban_show").get("task")
        if not task:
            return True
        run = os.environ.get("HERMES_KANBAN_RUN_ID")
        return task["status"] == "running" and (not run or run == str(task.get("current_run_id")))

    def _has_open_parent(self) -> bool:
        """If the board cannot say, assume so: a real wait must never be vetoed."""
        shown = self.hermes.call("kanban_show")
        if "unsatisfied_parents" in shown:
            return bool(shown["unsatisfied_parents"])
        return "parents" not in shown or any(
            self.hermes.call("kanban_show", task_id=parent).get("task", {}).get("status")
            not in ("done", "archived")
            for parent in shown["parents"]
        )
