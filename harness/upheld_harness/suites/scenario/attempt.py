"""Carrying out one scenario in one mode, and recording what happened. Nothing here judges it."""

import shlex
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import JsonValue, ValidationError

from upheld.text import leading_json, one_line

from ...bundled import bundled
from ...errors import describe
from ...install import install_plugin
from ...redact import Redactor
from .board import Board
from .chat import chat_arguments, keystrokes, readable, session_in
from .checks import checks_of, missing_tool
from .dispatcher import Dispatcher
from .exchange import Exchange
from .files import read_files, write_files
from .format import HOME, Card, Expectation, Mode, Scenario, Step
from .gateway import DECOMPOSED, SETTINGS, Gateway
from .home import Home
from .hosts import Host
from .options import Options
from .processes import Processes, StepError, named
from .provider import Provider, Responder
from .relay import Relay
from .rows import provider_fault
from .script import ScriptedWorker
from .transcript import Command, StepRecord, Transcript, Worker
from .variables import fill, fill_part
from .wire import reply_response

_SHELL = Path("/bin/sh")


@dataclass(frozen=True)
class Setup:
    """What the attempts on one host share."""

    options: Options
    host: Host
    relay: Relay | Exchange | None
    stop: threading.Event

    @property
    def label(self) -> str | None:
        """What tells this host's rows and transcripts from another's, in a run on several."""
        return self.host.name if self.options.other_hosts else None


class Attempt:
    def __init__(self, scenario: Scenario, mode: Mode, repeat: int, setup: Setup, folder: Path) -> None:
        self._scenario, self._mode, self._repeat, self._setup = scenario, mode, repeat, setup
        self._home = Home(folder)
        self._board = Board(self._home.root)
        environment = self._home.environment(setup.host.executable)
        self._processes = Processes(folder, environment, setup.options.timeout, setup.stop)
        self._provider = Provider()
        self._conversations = ExitStack()
        self._has_gateway = scenario.gateway or setup.options.gateway
        self._gateway: Gateway | None = None
        self._laid_out = False
        self._cards: dict[str, Card] = {}
        self._workspaces: dict[str, Path] = {}
        self._sessions: list[tuple[str | None, str]] = []
        """Each chat so far, as its folder and its id."""
        folders = {name: str(self._home.project(name)) for name in (HOME, *scenario.folders)}
        self._variables = {"fixtures": str(bundled("fixtures")), **scenario.vars, **folders}

    def run(self, report: Callable[[Transcript], None]) -> Transcript:
        """`report` is given the transcript so far after each step that was carried out."""
        relay = self._setup.relay
        transcript = Transcript(
            version=1,
            scenario=self._scenario.name,
            mode=self._mode,
            repeat=self._repeat,
            model=relay.model if relay else None,
            host=self._setup.label,
            settings=self._settings(),
            steps=[],
        )
        with self._provider, ExitStack() as stack:
            self._prepare(transcript)
            if self._has_gateway:
                self._gateway = Gateway(self._setup.host.executable, self._home.root, self._processes)
                stack.callback(self._gateway.close)
            halted = failed = False
            for step in (step for step in self._scenario.steps if self._mode in step.modes):
                record = self._blank_record(step)
                transcript.steps.append(record)
                record.cut = failed and not halted and self._setup.options.fail_fast
                if not (halted or record.cut or record.skipped):
                    self._carry_out(step, record)
                    halted = bool(record.error or (relay and provider_fault(record)))
                    failed = not all(check.passed for check in checks_of(record))
                    report(transcript)
        return transcript

    def redactor(self) -> Redactor:
        # Card ids are random. Names make the rows of two runs comparable, and a transcript easier to read.
        known = {self._variables[name]: f"t_{name}" for name in self._cards}
        known |= {str(self._home.folder): "<sandbox>", str(self._setup.host.executable.parent): "<bin>"}
        known |= {session: "<session>" for _, session in self._sessions}
        known[str(bundled("fixtures"))] = "<fixtures>"
        known[self._provider.key] = "<key>"
        if self._setup.relay and len(self._setup.relay.key) >= 8:
            known[self._setup.relay.key] = "<key>"
        return Redactor(known)

    def _settings(self) -> dict[str, JsonValue]:
        if self._mode == "no-plugin":
            return {}
        return {"rulings.veto": self._mode, **self._scenario.settings, **self._setup.options.settings}

    def _prepare(self, transcript: Transcript) -> None:
        self._home.create(
            url=self._provider.url,
            key=self._provider.key,
            model=transcript.model or "scripted",
            version=self._setup.host.version,
            profiles=self._scenario.profiles,
            settings=transcript.settings,
            kanban=SETTINGS if self._has_gateway else None,
        )
        if self._mode != "no-plugin":
            install_plugin(self._home.root)

    def _lay_out_folders(self) -> None:
        for name, files in self._scenario.folders.items():
            filled = {
                fill(path, self._variables): fill(text, self._variables) for path, text in files.items()
            }
            write_files(self._home.project(name), filled)

    def _blank_record(self, step: Step) -> StepRecord:
        real = self._setup.relay is not None
        skipped = real and (step.scripted_only or self._scenario.scripted_only)
        checks = [each for each in step.expect if self._mode in each.modes]
        kept = [each for each in checks if skipped or not (real and each.scripted_only)]
        return StepRecord(name=step.name, card=step.subject, folder=step.folder, expect=kept, skipped=skipped)

    def _carry_out(self, step: Step, record: StepRecord) -> None:
        try:
            if not self._laid_out:  # Here, so that a folder that cannot be written is this step's error.
                self._lay_out_folders()
                self._laid_out = True
            if step.card:
                self._create(fill_part(step.card, self._variables), record)
            elif step.hermes:
                args = [fill(arg, self._variables) for arg in step.hermes]
                self._command(step, self._setup.host.executable, args, record)
            elif step.run:
                self._command(step, _SHELL, ["-ec", fill(step.run, self._variables, shlex.quote)], record)
            elif step.chat:
                self._chat(step, [fill(line, self._variables) for line in step.chat], record)
            elif step.dispatch:
                self._dispatch(step, step.dispatch, record)
            elif step.decompose and self._gateway:
                self._decompose(self._card_id(step.decompose), self._gateway, record)
            record.expect = [
                fill_part(each, self._variables) for each in record.expect if self._applies(each)
            ]
            self._observe(record)
            if record.worker and not self._setup.relay and (missing := missing_tool(record.worker)):
                raise StepError(f"the script's call to {missing.tool} got: {one_line(missing.text, 120)}")
        except (StepError, OSError) as error:
            record.error = str(error)
        except ValidationError as error:
            record.error = f"with its variables filled in, {describe(error)}"
        finally:
            self._processes.end_all()
            self._conversations.close()

    def _real_responder(self, record: StepRecord) -> Responder | None:
        name = f"{self._scenario.name}.{self._mode}.{record.name or record.card or 'chat'}"
        relay = self._setup.relay
        return self._conversations.enter_context(relay.conversation(name)) if relay else None

    def _applies(self, check: Expectation) -> bool:
        offered = self._provider.tools
        return check.with_tool in (None, *offered) and check.without_tool not in offered

    def _hermes(self, record: StepRecord, *args: str) -> Command:
        command = self._processes.run(self._setup.host.executable, args)
        record.commands.append(command)
        _require_success(command)
        return command

    def _folder(self, record: StepRecord) -> Path | None:
        return self._home.project(record.folder) if record.folder else None

    def _create(self, card: Card, record: StepRecord) -> None:
        workspace = self._workspaces[card.name] = self._folder(record) or self._home.workspace(card.name)
        write_files(workspace, card.files)
        # Not a scratch workspace, which Hermes deletes on completion.
        flags = (
            f"--body={card.body}",
            f"--assignee={card.assignee}",
            f"--workspace=dir:{workspace}",
            *([f"--tenant={card.tenant}"] if card.tenant else []),
            "--json",
        )
        command = self._hermes(record, "kanban", "create", *flags, "--", card.title)
        card_id = leading_json(command.stdout).get("id")
        if not isinstance(card_id, str):
            raise StepError(f"Hermes created no card: {(command.stderr or command.stdout)[-300:]}")
        command.stdout = card_id
        self._cards[card.name] = card
        self._variables[card.name] = card_id

    def _command(self, step: Step, program: Path, args: list[str], record: StepRecord) -> None:
        command = self._processes.run(program, args, self._folder(record))
        record.commands.append(command)
        if not _checks_exit_code(record):
            _require_success(command)
        if step.save:
            self._variables[step.save] = command.stdout

    def _serve(self, step: Step, record: StepRecord, typed: Sequence[str] = ()) -> Worker:
        def kill() -> None:
            worker.killed = True
            self._processes.end_all()

        scripted = ScriptedWorker(step.script, self._variables, step.judge, kill, in_chat=bool(typed))
        worker = record.worker = self._provider.serve(self._real_responder(record) or scripted, typed)
        return worker

    def _chat(self, step: Step, lines: list[str], record: StepRecord) -> None:
        earlier = [session for folder, session in self._sessions if folder == step.folder]
        if step.resume and not earlier:
            raise StepError("there is no session to resume: Hermes keeps none in which the model never spoke")
        args = chat_arguments(lines[0] if step.quiet else None, earlier[-1] if step.resume else None)
        worker = self._serve(step, record, lines)
        keys = [] if step.quiet else keystrokes(lines, self._setup.host.version)
        command = self._processes.run(self._setup.host.executable, args, self._folder(record), keys)
        record.commands.append(command)
        if session := session_in(f"{command.stdout}\n{command.stderr}"):
            self._sessions.append((step.folder, session))
        command.typed = lines
        if not step.quiet:
            command.stdout, command.stderr = readable(command.stdout, lines), readable(command.stderr)
        # A provider's refusal makes Hermes exit 1, and is judged from the requests.
        if not (worker.killed or provider_fault(record) or _checks_exit_code(record)):
            _require_success(command)
        if not worker.requests and not all(line.startswith("/") for line in lines):
            raise StepError(f"the chat ended without calling the provider: {command.stdout[-300:]}")

    def _dispatch(self, step: Step, name: str, record: StepRecord) -> None:
        card_id = self._card_id(name)
        dispatcher = Dispatcher(self._board, self._processes, self._gateway, partial(self._hermes, record))
        dispatcher.single_out(card_id, self._cards[name].assignee)
        worker = self._serve(step, record)
        if not dispatcher.run_worker(card_id):
            return  # The card is not ready. That is an outcome, and the checks will say so.
        if not worker.requests and not worker.killed:
            log = read_files(self._home.root / "kanban" / "logs", [f"{card_id}.log"])
            raise StepError(f"the worker ended without calling the provider: {''.join(log.values())[-500:]}")

    def _decompose(self, card_id: str, gateway: Gateway, record: StepRecord) -> None:
        if (status := self._board.status(card_id)) != "triage":
            raise StepError(f"the card is {status}, and only one in triage is decomposed")
        respond = self._real_responder(record) or (lambda request: reply_response(request, DECOMPOSED))
        worker = record.worker = self._provider.serve(respond, decomposes=True)

        def released_or_refused() -> bool:
            # A card passes through `todo`. A model that does not release it is asked at every tick.
            return self._board.status(card_id) not in ("triage", "todo") or len(worker.requests) > 2

        gateway.wait_until(released_or_refused, "release the card")

    def _card_id(self, name: str) -> str:
        if name not in self._cards:
            raise StepError(f"the card `{name}` comes from a step that was skipped")
        return self._variables[name]

    def _observe(self, record: StepRecord) -> None:
        if record.worker and record.card:
            record.cards[record.card] = self._board.card(self._card_id(record.card))
        for check in record.expect:
            record.home_files |= read_files(self._home.root, check.home_files)
            if name := check.card or record.card:
                state = record.cards.setdefault(name, self._board.card(self._card_id(name)))
                state.files |= read_files(self._workspaces[name], check.files)
            elif folder := self._folder(record):
                record.files |= read_files(folder, check.files)


def _checks_exit_code(record: StepRecord) -> bool:
    return any(each.exit_code is not None for each in record.expect)


def _require_success(command: Command) -> None:
    if command.exit_code:
        said = (command.stderr or command.stdout)[-300:]
        raise StepError(f"{named(command.program, command.args)} exited with {command.exit_code}: {said}")
