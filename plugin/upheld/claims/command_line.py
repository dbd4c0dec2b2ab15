"""The acts of one shell command line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..shell import Command, changes, inline_code
from .claim import CHECKS
from .outcomes import Ending, Outcome, State, failure_line, success_line
from .paths import is_file_name
from .pattern import lazy
from .programs import ANY_CHECK, CHORE, LOOK, PROGRAM, Program, kinds_of, programs
from .record import UNSEEN, Step
from .summaries import Summary, read_summary

WRITE, REMOVE = "write", "remove"
ANY_FILE = "*"

_NO_TESTS_INSIDE = frozenset({LOOK, CHORE, "commit", "push", "merge", "lint", "types"})
_OTHER_AGENTS = frozenset({"claude", "codex", "opencode", "aider", "hermes", "gemini"})
# npm, yarn, make and `sh -x` print each command before they run it.
_ECHOED = lazy(r"(?m)^(?:[>$+] |(?=ruff |mypy |flake8 |npx |go |cargo ))([^@\n]{3,200})$")
_CODE_WRITES = lazy(r"""write_text\(|writeFile|, *['"][wa]b?['"]""")
_FILE_ERROR = lazy(r"(?i)denied|no such file|read-only|no space|cannot|can't|sed: ")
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

    @property
    def program(self) -> str:
        return self.command.name if self.command else ""

    @property
    def words(self) -> str:
        return " ".join([self.command.program, *self.command.args]) if self.command else self.step.given


def acts_of(step: Step, *, stashed: bool = False) -> Iterator[Act]:
    """In order. A check that runs while the agent's changes are `stashed` says nothing about them."""
    line = programs(step.given)
    opaque = [each for each in line if not each.kinds <= _NO_TESTS_INSIDE]
    runs = [(each.command.folder, each.command.args) for each in line if "tests" in each.kinds]
    summary = read_summary(step.output, last_only=len(runs) > len(set(runs)) == 1) if opaque else None
    ending = Ending(step, line, summary)
    for index, program in enumerate(line):
        command = program.command
        if command.name == "git" and command.args[:1] == ("stash",):
            stashed = command.args[1:2] not in (("pop",), ("apply",), ("list",))
        outcomes = {
            kind: None if kind == LOOK else ending.of(index, kind) for kind in program.kinds - {CHORE}
        }
        if opaque and program is opaque[-1]:
            inner = _inside(program, ending.output, summary).difference(*(each.kinds for each in line))
            outcomes |= {kind: ending.shown(kind) for kind in inner}
        if "commit" in program.kinds and "...Passed" in step.output:
            outcomes[ANY_CHECK] = None  # Its hooks ran.
        if command.name in _OTHER_AGENTS:
            outcomes[UNSEEN] = None
        for kind, outcome in sorted(outcomes.items()):
            if not (stashed and kind in CHECKS):
                state, evidence = outcome or Outcome("unclear")
                yield Act(kind, state, step, evidence, command, summary=summary if kind == "tests" else None)
        yield from _changes(step, command, ending, index)


def _inside(program: Program, output: str, summary: Summary | None) -> set[str]:
    """What a script or a task turned out to run."""
    kinds = {"tests"} if summary and (summary.tallies or not summary.empty) else set()
    echoed = _ECHOED.findall(output, 0, 2000)[:8]
    kinds.update(kind for line in echoed for kind in kinds_of(line) if kind in CHECKS)
    if echoed or not program.kinds.isdisjoint((PROGRAM, ANY_CHECK, "deploy")):
        for kind in ("lint", "types", "build", "commit", "push"):
            if success_line(kind, output) or (ANY_CHECK in program.kinds and failure_line(kind, output)):
                kinds.add(kind)
    return kinds


def _changes(step: Step, command: Command, ending: Ending, index: int) -> Iterator[Act]:
    for change in () if command.name in ("chmod", "chown", "chgrp", "mkdir") else changes(command):
        if is_file_name(change.path.rpartition("/")[0]):
            continue  # The scanner also reads a copy's destination as a folder.
        state, evidence = ending.of(index, WRITE)
        # A program's own failure leaves its redirected output written.
        if state not in ("skipped", "refused") and not _FILE_ERROR.search(evidence):
            state = "ok"
        yield Act(WRITE if change.kind == "write" else REMOVE, state, step, evidence, command, change.path)
    if not step.exit_code:
        yield from (Act(WRITE, "ok", step, command=command, path=path) for path in _rewritten(step, command))


def _rewritten(step: Step, command: Command) -> Iterator[str]:
    """What inline code, a patch or Git changes."""
    for code in inline_code(command):
        paths = {name for name in re.findall(r"""['"]([^'"\s]{1,200})['"]""", code) if is_file_name(name)}
        if len(paths) == 1 and _CODE_WRITES.search(code):
            yield from paths
    action = command.args[0] if command.name == "git" and command.args else ""
    if action in ("checkout", "restore") and "--staged" not in command.args:
        yield from filter(is_file_name, command.args)
    elif command.name == "patch" or action in _CHANGES_TREE:
        moved_a_branch = action == "merge" and "Fast-forward" in step.output
        if not (moved_a_branch or re.search("(?i)up.to.date", step.output)):
            yield ANY_FILE
