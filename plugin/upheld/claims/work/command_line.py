"""The acts of one shell command line."""

from collections.abc import Iterator
from typing import NamedTuple

from ...calls import Invocation
from ...calls.files import by_commands
from ..claim import ANY_CHECK, CHECKS
from ..patterns import pattern, words
from ..record import UNSEEN, Step
from .outcomes import Ending, Outcome, State, last_line
from .paths import ANY_FILE
from .programs import CHORE, FORMAT, LOOK, PROGRAM, Program, kinds_of, programs
from .tallies import Summary

WRITE, REMOVE, SWITCH = "write", "remove", "switch"
"""A switch swaps the code for another version of it: `git stash`, `git checkout main`."""

_RUNS_NO_OTHERS = frozenset({LOOK, CHORE, FORMAT, "merge", "lint", "types"})
_ENDING = 1500
"""The characters at the end of a script's output that are searched for another program's last words."""
_KEEPS_CONTENT = ("chmod", "chown", "chgrp", "mkdir")


class Act(NamedTuple):
    kind: str
    """A kind of program, or `WRITE`, `REMOVE`, `SWITCH` or `UNSEEN`."""
    state: State
    step: Step
    evidence: str = ""
    ran: Invocation | None = None
    path: str = ""
    summary: Summary | None = None

    @property
    def program(self) -> str:
        return self.ran.name if self.ran else ""

    @property
    def words(self) -> str:
        return " ".join([self.ran.command.program, *self.ran.command.args]) if self.ran else self.step.given

    @property
    def may_have_worked(self) -> bool:
        return self.state not in ("failed", "skipped", "refused")

    def hides(self, kind: str) -> bool:
        """Whether it stands for unseen work which may be of that kind."""
        is_limited = self.step.tool == UNSEEN and self.step.given
        return self.kind == UNSEEN and (not is_limited or kind in self.step.given.split())


def acts_of(step: Step) -> Iterator[Act]:
    """In order. A call that names no command, such as one that repeats another, is known by its output."""
    line = programs(step.given or "(unknown)")
    ending = Ending(step, line)
    last_opaque = next((each for each in reversed(line) if not each.kinds <= _RUNS_NO_OTHERS), None)
    for index, program in enumerate(line):
        ran = program.ran
        outcomes = {
            kind: None if kind == LOOK else ending.of(index, kind) for kind in program.kinds - {CHORE}
        }
        if program is last_opaque:
            inner = _inside(program, ending).difference(*(each.kinds for each in line))
            outcomes |= {kind: ending.shown(kind) for kind in inner}
        if ran.name in words("agents"):
            outcomes[UNSEEN] = None
        for kind, outcome in sorted(outcomes.items()):
            state, evidence = outcome or Outcome("unclear")
            yield Act(kind, state, step, evidence, ran, summary=ending.summary if kind == "tests" else None)
        yield from _changes(step, ran, ending, index)


def _inside(program: Program, ending: Ending) -> set[str]:
    """What a script, a task or a commit's hooks turned out to run."""
    if program.ran.name == "gh":  # What it prints happened elsewhere.
        return set()
    output, summary = ending.output, ending.summary
    kinds = {"tests"} if summary and (summary.tallies or not summary.empty) else set()
    echoed = pattern("echoed command").findall(output, 0, 2000)[:8]
    kinds.update(kind for line in echoed for kind in kinds_of(line) if kind in CHECKS)
    if "commit" in program.kinds and pattern("hooks ran").search(output):
        kinds.add(ANY_CHECK)
    if echoed or not program.kinds.isdisjoint((PROGRAM, ANY_CHECK, "deploy")):
        for kind in {"lint", "types", "build", "commit", "push"} - kinds - program.kinds:
            if last_line(f"success/{kind}", output[-_ENDING:]) or (
                ANY_CHECK in program.kinds and last_line(f"failure/{kind}", output)
            ):
                kinds.add(kind)
    return kinds


def _changes(step: Step, ran: Invocation, ending: Ending, index: int) -> Iterator[Act]:
    touches = [each for each in by_commands([ran]) if each.act in ("write", "delete")]
    for touch in () if ran.name in _KEEPS_CONTENT else touches:
        state, evidence = ending.of(index, WRITE)
        # A program's own failure leaves its redirected output written.
        if state not in ("skipped", "refused") and not pattern("file error").search(evidence):
            state = "ok"
        yield Act(WRITE if touch.act == "write" else REMOVE, state, step, evidence, ran, touch.path)
    verb = ran.operands[0] if ran.name == "git" and ran.operands else ""
    if touches or step.exit_code == -1:
        return
    if verb in ("stash", "checkout", "switch") and ran.operands[1:2] not in (("list",), ("show",), ("drop",)):
        yield Act(SWITCH, "ok", step, ran=ran)
    elif (ran.name == "patch" or verb == "apply") and not step.exit_code:
        yield Act(WRITE, "ok", step, ran=ran, path=ANY_FILE)
