"""Applying the rules and tasks in one session, and keeping what it must be told later."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...corrections import messages
from ...corrections.ledger import snippet
from ...corrections.matching import Action, Hit, RuleSet, Verdict
from ...corrections.rule import RuleError
from ...corrections.rulebook import Book
from ...corrections.settings import Settings
from ...corrections.store import Store
from ...corrections.tasks import Task, says_done
from ...storage import StoreError, now
from ...text import MARK, leading_json, one_line
from ..hermes import Hermes, is_unattended, worker_task
from ..job import Call, Stop, Turn
from . import health
from .place import place, shell_folder

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 300
_MAX_NOTICES = 10


def rules_for(hermes: Hermes, book: Book, session_id: str) -> RuleSet:
    if not book.has_clients:
        return book.ruleset()
    try:
        from ..clients.binding import bound_client

        return book.ruleset(bound_client(hermes, session_id))
    except Exception:  # The rules that belong to no client must still hold.
        logger.exception("upheld: the session's client is unknown")
        return book.ruleset()


class Session:
    def __init__(
        self,
        hermes: Hermes,
        store: Store,
        session_id: str,
        post: Callable[[str], object] | None,
        refused_cards: set[str],
    ) -> None:
        """`refused_cards` holds the cards that need an approval. A worker shares it with its subagents."""
        self._refused_cards = refused_cards
        self.hermes, self.store, self.id = hermes, store, session_id
        self._post = post
        self._notices: list[str] = []
        self._reported: set[str] = set()
        self._checked_at = 0.0
        self._running: dict[str, tuple[Action, Book]] = {}
        """By the call's id. It is judged in the folder, and by the rules, with which it began."""

    def settings(self) -> Settings:
        return Settings.parse(self.hermes.settings("corrections"))

    def rules(self, book: Book) -> RuleSet:
        return rules_for(self.hermes, book, self.id)

    def context(self, turn: Turn, *, from_person: bool) -> str | None:
        settings = self.settings()
        if not settings.enabled:
            return None
        parts = [self._listen(turn.message, settings) if from_person else ""]
        book, cwd = self.store.rulebook.read(), shell_folder(self.hermes, self.id)
        self._report(book.problems)
        if settings.inject_rules:
            here = [rule for rule in self.rules(book).rules if rule.applies(cwd)]
            parts.append(messages.standing_rules(here, settings.max_injected_rules))
        if worker_task() and (self.store.folder / "approvals").exists():
            from .approving import decisions

            parts.append(decisions(self.hermes, self.store))
        if not turn.is_subagent and (tasks := self._open_tasks()):
            parts.append(messages.open_tasks(tasks))
        return "\n\n".join(filter(None, parts))

    def stop(self, call: Call) -> Stop | None:
        book = self.store.rulebook.read()
        action = Action(call.tool, call.args, place(self.hermes, self.id))
        if len(self._running) > 64:  # Hermes does not report the end of every call.
            self._running.clear()
        self._running[call.id] = (action, book)
        self._heartbeat(book)
        hits = self._hits(self.rules(book).before(action), book, call.tool)
        if guards := [hit for hit in hits if hit.rule.rung == "guard"]:
            self._record("block", guards, call.tool)
            if self.settings().notify_catches:
                rule, evidence = guards[0]
                self.tell(f"Rule {rule.id} blocked `{snippet(evidence)}`: {one_line(rule.text, 100)}")
            return Stop(messages.blocked(guards, call.tool))
        if hits and is_unattended():
            return self._without_a_person(action, hits)
        if hits:
            self._record("review", hits, call.tool)
            from ...corrections.trust_ladder import approval_key, their_folder

            key = approval_key(self.store, their_folder(self.hermes.home()), [hit.rule.id for hit in hits])
            return Stop(messages.needs_approval(hits), key)
        return None

    def _without_a_person(self, action: Action, hits: Sequence[Hit]) -> Stop | None:
        """A review rule in a worker: the call runs only if the person has approved it on this card."""
        from . import approving

        held = approving.attempt(self.hermes, self.store, action, hits)
        if held and held.state == "used":
            self._record("approval_used", hits, action.tool)
            self._awaits_approval(False)
            return None
        self._record("review_unattended", hits, action.tool)
        if held and held.state == "refused":
            return Stop(approving.decision(held))
        self._awaits_approval(True)
        refusal = messages.nobody_to_approve(hits, action.tool, has_card=bool(worker_task()))
        return Stop(f"{refusal}\n{approving.decisions(self.hermes, self.store, in_full=True)}".rstrip())

    def after(self, call: Call, result: object) -> None:
        if call.tool == "kanban_block" and leading_json(result).get("ok"):
            self._awaits_approval(False)
        elif (
            self.store.tasks.exist()
            and (paths := self._begun(call)[0].edited())
            and not _failed(call, result)
        ):
            for task in self.store.tasks.note_edits(paths, self.id):
                self._log("task_reopened", task=task.id, tool=call.tool)

    def notes(self, call: Call, result: object) -> Mapping[str, str] | None:
        action, book = self._begun(call)
        self._running.pop(call.id, None)
        if not book.has_checks:
            return None
        rules = self.rules(book)
        output = _output(result) if rules.checks_output else None
        verdict = rules.after(action, output)
        if verdict.hits and _failed(call, result):
            verdict = rules.after(Action(call.tool, {}, action.place), output)
        hits = self._hits(verdict, book, call.tool)
        self._record("check_failed", hits, call.tool)
        return {"upheld_failed_checks": messages.failed_checks(hits)} if hits else None

    def for_board(self, call: Call) -> Mapping[str, Any] | None:
        """A worker's reply is not shown to anyone, so what a person must know goes on the card."""
        if call.tool == "kanban_block":
            reason = str(call.args.get("reason") or "")
            if worker_task() not in self._refused_cards or reason.lstrip().startswith(
                messages.APPROVAL_PREFIX
            ):
                return None
            return {"reason": f"{messages.APPROVAL_PREFIX} {reason}"}
        lines = [f"{MARK} {line}" for line in self._unverified()]
        said = str(call.args.get("summary") or call.args.get("result") or "")
        return {"summary": "\n".join([said, *lines]).strip()} if lines else None

    def keep_going(self) -> str | None:
        tasks = self._open_tasks()
        return messages.open_tasks(tasks) if tasks and self.settings().enabled else None

    def footer(self, reply: str) -> list[str]:
        notices, self._notices = self._notices, []
        return notices + (self._unverified() if self.store.tasks.exist() and says_done(reply) else [])

    def tell(self, line: str) -> None:
        """Show the user a line: at once where the host can, else under the reply."""
        with suppress(Exception):
            if self._post and getattr(self._post(f"{MARK} {line}"), "ok", True):
                return
        if line not in self._notices and len(self._notices) < _MAX_NOTICES:
            self._notices.append(line)

    def _begun(self, call: Call) -> tuple[Action, Book]:
        begun = self._running.get(call.id)
        if begun and (begun[0].tool, begun[0].args) == (call.tool, call.args):
            return begun
        return Action(call.tool, call.args, place(self.hermes, self.id)), self.store.rulebook.read()

    def _hits(self, verdict: Verdict, book: Book, tool: str) -> list[Hit]:
        """The hits to act on. The settings are read only when there is one."""
        if not (verdict.hits or verdict.undecided) or not (settings := self.settings()).enabled:
            return []
        self._record("undecided", verdict.undecided, tool)
        if book.mode(settings.mode) == "observe":
            self._record("observe", verdict.hits, tool)
            return []
        return verdict.hits

    def _listen(self, message: str, settings: Settings) -> str:
        from ...corrections.noticing import notice
        from .actions import teach

        sentence, is_correction = notice(message)
        if sentence and settings.auto_learn:
            with suppress(RuleError, StoreError):
                added, _ = teach(self.hermes, self.store, sentence, self.id, source="chat")
                for rule, status in added:
                    if status != "known":
                        self.tell(
                            f"Learned {rule.id} ({rule.rung}): {one_line(rule.text, 100)} To undo: /trust"
                            f" remove {rule.id}"
                        )
                return messages.recorded([rule for rule, _ in added])
        return messages.NUDGE if is_correction and settings.correction_nudge else ""

    def _open_tasks(self) -> list[Task]:
        try:
            tasks = self.store.tasks.all()
        except StoreError as error:
            self._report([f"{error}; run `hermes trust-ladder repair`"])
            return []
        cwd = shell_folder(self.hermes, self.id)
        return [task for task in tasks if task.status != "passed" and task.concerns(self.id, cwd)]

    def _unverified(self) -> list[str]:
        tasks = self._open_tasks()
        if not tasks or not self.settings().enabled:
            return []
        self._log("unverified_done", tasks=[task.id for task in tasks])
        return [messages.not_verified(task) for task in tasks]

    def _awaits_approval(self, waiting: bool) -> None:
        if card := worker_task():
            (self._refused_cards.add if waiting else self._refused_cards.discard)(card)

    def _report(self, problems: Sequence[str]) -> None:
        for problem in problems:
            if problem not in self._reported:
                self._reported.add(problem)
                logger.warning("upheld: %s", problem)
                self.tell(one_line(problem))

    def _heartbeat(self, book: Book) -> None:
        if book.rules and time.time() - self._checked_at > _HEARTBEAT_SECONDS:
            self._checked_at = time.time()
            with suppress(StoreError), health.last_check(self.store).edit() as stored:
                stored["at"] = now()

    def _record(self, kind: str, hits: Sequence[Hit], tool: str) -> None:
        for hit in hits:
            self._log(kind, rule=hit.rule.id, tool=tool, evidence=hit.evidence)

    def _log(self, kind: str, **fields: Any) -> None:
        """A full disk must not let a blocked call through."""
        if card := worker_task():
            from ..claims.card import worker_board

            fields |= {"board": worker_board(), "task_id": card}
        try:
            self.store.ledger.record(kind, session=self.id, profile=self.hermes.profile(), **fields)
        except StoreError:
            logger.exception("upheld: the ledger could not be written")


def _output(result: object) -> str:
    output = leading_json(result).get("output")
    return output if isinstance(output, str) else str(result)


def _failed(call: Call, result: object) -> bool:
    """A file tool that reports an error has written nothing. A command may have, whatever its exit code."""
    fields = leading_json(result)
    return (
        call.tool in ("write_file", "patch")
        and bool(fields.get("error"))
        and not fields.get("files_modified")
    )
