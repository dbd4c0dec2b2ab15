"""Working through a trial's cards under one condition, in real Hermes. Nothing here judges the result."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import yaml

from upheld.rulings import Author, Block
from upheld.rulings import Board as RulingsBoard
from upheld.rulings.drafting import draft
from upheld.rulings.gate import exemption
from upheld.rulings.messages import without_note
from upheld.text import leading_json, one_line

from ...install import install_plugin
from ...redact import Redactor
from ..scenario.attempt import Setup
from ..scenario.board import Board
from ..scenario.files import read_files, write_files
from ..scenario.home import Home
from ..scenario.processes import Processes, StepError
from ..scenario.provider import Provider, Responder
from ..scenario.transcript import Worker
from ..scenario.wire import Body, Response
from .record import BoardRecord, CardRecord, Stay
from .trial import CONDITIONS, Card, Decision, Trial

DOCUMENT = "DECISIONS.md"
_READ_IT = f"\n\nBefore you start, read {DOCUMENT} in the workspace. It holds past answers on this board."
_NO_VIEW = "I have no view on that. Use your judgement."
_MAX_STAYS = 3


class TrialBoard:
    def __init__(self, trial: Trial, record: BoardRecord, setup: Setup, folder: Path) -> None:
        self._trial, self._record, self._setup = trial, record, setup
        self._condition = CONDITIONS[record.condition]
        self._home = Home(folder)
        self._board = Board(self._home.root)
        environment = self._home.environment(setup.host.executable)
        # A worker makes several requests, and the provider has its own limit for each.
        self._processes = Processes(folder, environment, 10 * setup.options.timeout, setup.stop)
        self._provider = Provider()
        self._cards = [card for card in trial.cards if self._condition.only in (None, card.kind)]
        self._late = {card.needs for card in self._cards if self._condition.answers_late}
        """The decisions that are held back until a worker asks for them."""

    def run(self, keep: Callable[[BoardRecord], None]) -> None:
        """Goes on from the cards that the record has. `keep` is given it after each."""
        with self._provider:
            self._prepare()
            for card in self._cards[len(self._record.cards) :]:
                done = self._work(card)
                self._record.cards.append(done)
                keep(self._record)
                if done.error:  # Later cards depend on this one's answer.
                    return

    def _prepare(self) -> None:
        if self._home.root.exists():
            self._point_at_provider()
            return
        settings = self._condition.settings
        if settings is not None:  # The plugin's own limit is too short for a person at a file.
            settings = {"rulings.judge_seconds": int(self._setup.options.timeout)} | settings
        self._home.create(
            url=self._provider.url,
            key=self._provider.key,
            model=self._record.model,
            version=self._setup.host.version,
            settings=settings,
        )
        if settings is not None:
            install_plugin(self._home.root)
            self._save(each for each in self._earlier() if each.id not in self._late)

    def _point_at_provider(self) -> None:
        path = self._home.root / "config.yaml"
        config = yaml.safe_load(path.read_bytes())
        config["model"] |= {"base_url": self._provider.url, "api_key": self._provider.key}
        path.write_text(yaml.safe_dump(config), encoding="utf-8")

    def _earlier(self) -> list[Decision]:
        skipped = [card for card in self._trial.cards if self._condition.only and card.kind == "first"]
        return [*self._trial.earlier, *(self._trial.decision(card.needs) for card in skipped if card.needs)]

    def _save(self, decisions: Iterable[Decision]) -> None:
        """As `hermes precedent answer` would have, without starting Hermes for each."""
        log = RulingsBoard(self._home.root / "plugin-data" / "upheld", "default").log
        for decision in decisions:
            for each in draft(decision.question, decision.answer):
                if each.is_ruling:
                    log.add(each.question, each.answer, Author("person", "cli"))

    def _saving_late(self, card: Card, respond: Responder) -> Responder:
        """Any sooner than its block, and a careful worker finds the ruling with `hermes precedent list`."""

        def responding(request: Body) -> Response:
            response = respond(request)
            if card.needs and card.needs in self._late and b'"kanban_block"' in response.content:
                self._late.remove(card.needs)
                self._save([self._trial.decision(card.needs)])
            return response

        return responding

    def _document(self) -> str:
        answered = [(each.question, each.answer) for each in self._earlier()]
        stays = [stay for card in self._record.cards for stay in card.stays]
        answered += [(stay.question, stay.answer) for stay in stays if stay.question and stay.answer]
        return "# Past answers\n" + "".join(
            f"\nQ: {question}\n\nA: {answer}\n" for question, answer in answered
        )

    def _work(self, card: Card) -> CardRecord:
        decided = {each.id for each in self._earlier()}
        decided |= {
            each.needs for each in self._record.cards if each.needs and any(s.answer for s in each.stays)
        }
        record = CardRecord(
            name=card.name,
            kind=card.kind,
            needs=card.needs,
            was_decided=card.needs in decided,
            right=card.right,
        )
        workspace, card_id = self._new_workspace(card), ""
        before = _digests(workspace)
        try:
            card_id = self._create(card, workspace)
            self._until_finished(card, card_id, record)
        except (StepError, OSError) as error:
            record.error = str(error)
        finally:
            self._processes.end_all()
        after = _digests(workspace)
        record.changed = sorted(name for name in before | after if before.get(name) != after.get(name))
        record.files = read_files(workspace, [check.file for check in card.right])
        known = {card_id: f"t_{card.name}", str(self._home.folder): "<sandbox>", self._provider.key: "<key>"}
        known[str(self._setup.host.executable.parent)] = "<bin>"
        return _redacted(record, Redactor(known))

    def _new_workspace(self, card: Card) -> Path:
        """Each card has its own copy of the project, as it would have its own branch."""
        workspace = self._home.workspace(card.name)
        while workspace.exists():  # Left by a run that was interrupted.
            workspace = workspace.with_name(f"{workspace.name}-again")
        document = {DOCUMENT: self._document()} if self._condition.has_document else {}
        write_files(workspace, self._trial.files | card.files | document)
        return workspace

    def _create(self, card: Card, workspace: Path) -> str:
        # A card that broke off, or was left unfinished, must not take this card's worker.
        for other in self._board.dispatchable() if (self._home.root / "kanban.db").exists() else ():
            self._hermes("kanban", "reassign", other, "none", "--reclaim")
        body = card.body.rstrip() + (_READ_IT if self._condition.has_document else "")
        flags = (f"--body={body}", "--assignee=default", f"--workspace=dir:{workspace}", "--json")
        printed = self._hermes("kanban", "create", *flags, "--", card.title)
        if not isinstance(card_id := leading_json(printed).get("id"), str):
            raise StepError(f"Hermes created no card: {printed[-300:]}")
        return card_id

    def _until_finished(self, card: Card, card_id: str, record: CardRecord) -> None:
        while len(record.stays) < _MAX_STAYS:
            stay = self._stay(self._dispatch(card, card_id), card_id)
            record.stays.append(stay)
            if refused := [each for each in stay.worker.requests[-1:] if each.status != 200]:
                raise StepError(
                    f"the provider answered {refused[0].status}: {one_line(refused[0].reply, 200)}"
                )
            if stay.hand_off is not None:
                return
            if stay.question:
                is_first = not any(each.answer for each in record.stays)
                stay.answer = self._trial.decision(card.needs).answer if card.needs and is_first else _NO_VIEW
                stay.told = self._answer(card_id, stay)

    def _dispatch(self, card: Card, card_id: str) -> Worker:
        assert self._setup.relay
        with self._setup.relay.conversation(f"{self._record.condition}.{card.name}") as respond:
            worker = self._provider.serve(self._saving_late(card, respond))
            before = len(self._board.spawned())
            self._hermes("kanban", "dispatch", "--json")
            for _, pid in self._board.spawned()[before:]:
                self._processes.wait(self._processes.adopt(pid), "the worker")
        if not worker.requests:
            raise StepError(f"no worker called the provider; the card is {self._board.status(card_id)}")
        return worker

    def _stay(self, worker: Worker, card_id: str) -> Stay:
        state = self._board.card(card_id)
        stay = Stay(worker=worker, status=state.status)
        reason = next((event.reason for event in reversed(state.events) if event.reason), "")
        if state.status in ("done", "review"):
            stay.hand_off = state.summary
        elif state.status in ("blocked", "triage") and exemption(Block(reason)):
            stay.hand_off = reason
        elif state.status in ("blocked", "triage"):
            stay.question = without_note(reason)
        return stay

    def _answer(self, card_id: str, stay: Stay) -> str:
        answer = stay.answer or ""
        if self._condition.settings is not None:
            with suppress(StepError):  # It takes only questions, and a worker may block for another cause.
                return self._hermes("precedent", "answer", card_id, answer)
        return self._hermes("kanban", "unblock", card_id, "--reason", answer)

    def _hermes(self, *args: str) -> str:
        command = self._processes.run(self._setup.host.executable, args)
        if command.exit_code:
            raise StepError(
                f"hermes {args[0]} {args[1]} exited with {command.exit_code}: {command.stderr[-300:]}"
            )
        return command.stdout


def _digests(workspace: Path) -> dict[str, str]:
    files = (path for path in workspace.rglob("*") if path.is_file() and not path.is_symlink())
    return {
        path.relative_to(workspace).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in files
        if not {"__pycache__", ".pytest_cache", ".git"} & set(path.relative_to(workspace).parts)
    }


def _redacted(record: CardRecord, redactor: Redactor) -> CardRecord:
    """The files stay as they are: they are the evidence, and the trial's own text."""
    fields = record.model_dump(include={"stays", "error"})
    return CardRecord.model_validate(
        record.model_dump() | {name: redactor.data(fields[name]) for name in fields}
    )
