"""What the steps of a record did: ran tests, wrote a file, pushed. Steps are read only when a claim asks."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..shell import Command, changes
from .claim import CHECKS
from .outcomes import Ending, Outcome, State, failure_line, success_line
from .programs import ANY_CHECK, CHORE, LOOK, PROGRAM, Program, programs
from .record import EDITORS, PROCESS_TOOLS, UNSEEN, Record, Step
from .summaries import Summary, read_summary

WRITE, REMOVE = "write", "remove"

_READERS = frozenset({"read_file", "search_files", "web_search", "web_extract", "session_search"})
_BOOKKEEPING = ("todo", "memory", "clarify", "skill", "kanban_", "send_message", "text_to_speech", "client_")
_DELEGATES = ("delegate", "mixture_of_agents", UNSEEN)
_OTHER_AGENTS = frozenset({"claude", "codex", "opencode", "aider", "hermes", "gemini"})
_REACHES_OUT = re.compile(
    r"hermes_tools|terminal\(|subprocess|os\.system|pytest|unittest|write_file\(|patch\("
)
_TOOL_WORDS = {
    "tests": "test", "commit": "commit|push_files|update_file", "push": "push|update_file", "build": "build",
    "pull-request": "pull_request|merge_request", "deploy": "deploy|release", "migrate": "migrat|sql",
    "restart": "restart", "lint": "lint|diagnostic", "types": "type_?check|diagnostic",
}  # fmt: skip
_CHANGES_TREE = frozenset({"apply", "pull", "merge", "rebase", "cherry-pick", "revert"})


class Act(NamedTuple):
    kind: str
    """A kind of program, or `WRITE`, `REMOVE` or `UNSEEN`."""
    state: State
    step: Step
    evidence: str = ""
    command: Command | None = None
    path: str = ""
    summary: Summary | None = None


class Acts:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.steps = record.steps()
        self._read: dict[int, list[Act]] = {}

    def newest_first(self, among: Callable[[Step], bool] | None = None) -> Iterator[Act]:
        """`among` is a cheap test that spares the reading of steps which cannot matter."""
        for index in range(len(self.steps) - 1, -1, -1):
            if index not in self._read:
                if among and not among(self.steps[index]):
                    continue
                self._read[index] = list(self._acts(index))[::-1]
            yield from self._read[index]

    def _acts(self, index: int) -> Iterator[Act]:
        step = self.steps[index]
        state: State = "failed" if step.failed else "ok"
        if step.tool == "terminal":
            yield from self._log_read(index) or _command_line(step)
        elif step.tool in PROCESS_TOOLS:
            started = (each.given for each in self.steps[:index] if each.job == step.job and each.given)
            if not step.failed:
                yield from _command_line(step._replace(given=step.given or next(started, "job")))
        elif step.tool in EDITORS:
            yield from (Act(WRITE, state, step, step.output, path=path) for path in step.paths)
        elif step.tool == "execute_code":
            yield Act(PROGRAM, state, step)
            if _REACHES_OUT.search(step.given):
                yield Act(UNSEEN, "unclear", step)
                if summary := read_summary(step.output):
                    yield Act(
                        "tests", "failed" if summary.failed else "ok", step, summary.line, summary=summary
                    )
        elif step.tool.startswith(_DELEGATES):
            if not step.failed:
                yield Act(UNSEEN, "unclear", step)
        elif step.tool in _READERS:
            yield from self._log_read(index) or [Act(LOOK, state, step)]
        elif not step.tool.startswith(_BOOKKEEPING):
            yield Act(PROGRAM, state, step)
            if not step.failed:
                name = step.tool.lower()
                yield from (
                    Act(kind, "unclear", step)
                    for kind, words in _TOOL_WORDS.items()
                    if re.search(words, name)
                )

    def _log_read(self, index: int) -> list[Act]:
        """Reading a file is no run, unless an earlier step sent a check's output there."""
        step = self.steps[index]
        names = re.findall(r"[\w-]+\.(?:log|txt|out)\b|/tmp/[\w.-]+", step.given[:300])
        if not names or (
            step.tool == "terminal" and any(not each.kinds <= {LOOK, CHORE} for each in programs(step.given))
        ):
            return []
        for earlier in reversed(self.steps[:index]):
            if earlier.tool == "terminal" and any(
                name in earlier.given or name == "nohup.out" for name in names
            ):
                text = (
                    step.output
                    if step.tool == "terminal"
                    else re.sub(r'(?:\\n|": ") *(?:\d+\|)?', "\n", step.output)
                )
                read = earlier._replace(
                    output=text.rpartition('", "')[0] or text, exit_code=0, job="", cut=True
                )
                if found := [act for act in _command_line(read) if act.kind in CHECKS and act.evidence]:
                    return [Act(LOOK, "ok", step), *found]
        return []


def _command_line(step: Step) -> Iterator[Act]:
    line = programs(step.given)
    runs = [each for each in line if "tests" in each.kinds]
    unknown = [each for each in line if not each.kinds <= {LOOK, CHORE, "commit", "push", "lint", "types"}]
    repeated = (
        len(runs) > 1
        and len({each.command.args for each in runs}) == 1
        and len({each.command.folder for each in runs}) == 1
    )
    summary = read_summary(step.output, last_only=repeated) if runs or unknown else None
    ending = Ending(step, line, summary)
    named = {kind for each in line for kind in each.kinds}
    stashed = False
    for index, program in enumerate(line):
        command = program.command
        if command.name == "git" and command.args[:1] == ("stash",):
            stashed = command.args[1:2] not in (("pop",), ("apply",), ("list",))
        kinds = set(program.kinds)
        if unknown and program is unknown[-1]:
            kinds |= _by_output(program, ending.output, summary) - named
        for kind in sorted(kinds):
            if kind == CHORE or (stashed and kind in CHECKS):  # That ran on other code than the agent's.
                continue
            state, evidence = ending.of(index, kind) if kind != LOOK else Outcome("unclear")
            yield Act(kind, state, step, evidence, command, summary=summary if kind == "tests" else None)
        if command.name in _OTHER_AGENTS:
            yield Act(UNSEEN, "unclear", step)
        yield from _changes(step, command, ending, index)


def _by_output(program: Program, output: str, summary: Summary | None) -> set[str]:
    """What a script or a task turned out to run."""
    kinds = {"tests"} if summary and (summary.tallies or not summary.empty) else set()
    if not program.kinds.isdisjoint((PROGRAM, ANY_CHECK, "deploy")) or "\n> " in output:
        for kind in ("lint", "types", "build", "commit", "push"):
            if success_line(kind, output) or (ANY_CHECK in program.kinds and failure_line(kind, output)):
                kinds.add(kind)
    return kinds


def _changes(step: Step, command: Command, ending: Ending, index: int) -> Iterator[Act]:
    for change in changes(command):
        if command.name in ("chmod", "chown", "chgrp", "mkdir"):
            continue
        state, evidence = ending.of(index, WRITE)
        # A program's own failure leaves its redirected output written.
        if state != "skipped" and not re.search(
            r"(?i)denied|no such file|read-only|cannot|can't|sed: ", evidence
        ):
            state = "ok"
        yield Act(WRITE if change.kind == "write" else REMOVE, state, step, evidence, command, change.path)
    patches = command.name == "patch" or (
        command.name == "git" and not _CHANGES_TREE.isdisjoint(command.args[:1])
    )
    if patches and not step.exit_code and not re.search("(?i)already up.to.date|is up to date", step.output):
        yield Act(WRITE, "ok", step, command=command, path="*")
