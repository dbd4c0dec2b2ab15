"""What the steps of a record did: ran tests, wrote a file, pushed. A step is read only when a claim asks."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from ...text import MARK
from ..claim import CHECKS
from ..record import DELETES, EDITORS, PROCESS_TOOLS, UNSEEN, Record, Step, hinted
from .command_line import REMOVE, SWITCH, WRITE, Act, acts_of
from .outcomes import State
from .paths import same_file
from .programs import CHORE, LOOK, PROGRAM, kinds_of
from .tallies import read_summary

_READERS = frozenset({"read_file", "search_files", "web_search", "web_extract", "session_search"})
_BOOKKEEPING = ("todo", "memory", "clarify", "skill", "kanban_", "text_to_speech", "engagement", "ToolSearch")
_CALLS_TOOLS = (
    r"hermes_tools|tools\.\w|terminal\(|subprocess|os\.system|pytest|unittest|write_file\(|patch\(|\n…\n"
)
_LOG_FILE = r"(?<![\w-])[\w-]+\.(?:log|txt|out|output)\b|/tmp/[\w.-]+"
_LONGEST_EXPERIMENT = 40
"""In acts."""


class Acts:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.steps = record.steps()
        if record.older:
            self.steps.insert(0, Step(UNSEEN, " ".join(record.older)))
        self._read: list[Act] = []
        self._unread = _without_experiments(
            act for index in reversed(range(len(self.steps))) for act in reversed(list(self._acts(index)))
        )

    def newest_first(self) -> Iterator[Act]:
        position = 0
        while position < len(self._read) or self._read_one_more():
            yield self._read[position]
            position += 1

    def _read_one_more(self) -> bool:
        if act := next(self._unread, None):
            self._read.append(act)
        return act is not None

    def _acts(self, index: int) -> Iterator[Act]:
        step = self.steps[index]
        state: State = "failed" if step.failed else "ok"
        if step.tool == "terminal":
            yield from self._log_read(index) or acts_of(step)
        elif step.tool in _READERS:
            yield from self._log_read(index) or [Act(LOOK, state, step)]
        elif step.tool in EDITORS:
            yield from _edits(step, state)
        elif step.tool == "execute_code":
            yield from _code(step, state)
        elif step.failed or step.tool.startswith(_BOOKKEEPING):
            return
        elif step.tool in PROCESS_TOOLS:
            started = (each.given for each in self.steps[:index] if each.job == step.job and each.given)
            given = step.given or next(started, "")
            yield from acts_of(step._replace(given=given)) if given else [Act(UNSEEN, "unclear", step)]
        elif step.tool.startswith((UNSEEN, "delegate", "mixture_of_agents")):
            yield Act(UNSEEN, "unclear", step)
        else:  # A tool from elsewhere, such as an MCP server's. Only its name says what it does.
            yield from (Act(kind, "unclear", step) for kind in hinted(step.tool))
            yield Act(PROGRAM, state, step)

    def _log_read(self, index: int) -> list[Act]:
        """Reading a file is no run, unless an earlier step sent a check's output there."""
        step = self.steps[index]
        may_name_one = any(map(step.given.__contains__, (".log", ".txt", ".out", "/tmp/")))
        names = re.findall(_LOG_FILE, step.given[:300]) if may_name_one else ()
        if not names or (step.tool == "terminal" and not kinds_of(step.given) <= {LOOK, CHORE}):
            return []
        text = step.output
        if step.tool != "terminal":  # The file's lines are numbered, and in Hermes inside a JSON string.
            text = re.sub(r'(?:\\n|": "|\n) *(?:\d+[|→\t])?|", "', "\n", text)
        for earlier in reversed(self.steps[:index]):
            wrote = f"{earlier.given} {earlier.job}.output nohup.out"
            if earlier.tool == "terminal" and any(name in wrote for name in names):
                read = earlier._replace(output=text, exit_code=None, job="", cut=True)
                if found := [act for act in acts_of(read) if act.kind in CHECKS and act.evidence]:
                    return [Act(LOOK, "ok", step), *found]
        return []


def _edits(step: Step, state: State) -> Iterator[Act]:
    evidence = step.output
    if evidence.startswith(MARK):
        state, evidence = "refused", "was refused: " + evidence.partition("\n")[0]
    for path in step.paths:
        yield from (
            Act(kind, state, step, evidence, path=path)
            for kind in (WRITE, REMOVE)[: 1 + (step.given == DELETES)]
        )


def _code(step: Step, state: State) -> Iterator[Act]:
    """Calls nested in `execute_code` reach no hook with their session."""
    yield Act(PROGRAM, state, step)
    if re.search(_CALLS_TOOLS, step.given):
        yield Act(UNSEEN, "unclear", step)
        if summary := read_summary(step.output):
            yield Act("tests", "failed" if summary.failed else "ok", step, summary.line, summary=summary)


def _without_experiments(acts: Iterator[Act]) -> Iterator[Act]:
    """Newest first. A check that ran on other code, which was then put back, says nothing about this code."""
    while act := next(acts, None):
        if not _may_put_back(act):
            yield act
            continue
        between: list[Act] = []
        for earlier in islice(acts, _LONGEST_EXPERIMENT):
            between.append(earlier)
            if earlier.kind == act.kind and (act.kind == SWITCH or same_file(act.path, earlier.path)):
                break
        if between and _was_experiment(between, act):
            between = [each for each in between[:-1] if each.kind not in CHECKS]
        else:
            yield act
        acts = chain(between, acts)


def _may_put_back(act: Act) -> bool:
    if act.kind == SWITCH:
        return not act.words.endswith("stash")
    return act.kind == WRITE and (act.program in ("git", "cp", "mv") or act.step.undoes)


def _was_experiment(between: list[Act], end: Act) -> bool:
    """`between` ends with the act that began it, if there is one."""
    start = between[-1]
    if start.kind != end.kind or (end.kind == WRITE and not same_file(end.path, start.path)):
        return False
    was_stashed = "stash" in start.words and end.words.endswith(("pop", "apply"))
    return was_stashed or any(each.kind in CHECKS and each.state == "failed" for each in between)
