"""What the steps of a record did: ran tests, wrote a file, pushed. A step is read only when a claim asks."""

import re
from collections.abc import Iterator

from ..text import MARK
from .claim import CHECKS
from .command_line import WRITE, Act, acts_of
from .outcomes import State
from .pattern import lazy
from .programs import CHORE, LOOK, PROGRAM, kinds_of
from .record import EDITORS, PROCESS_TOOLS, UNSEEN, Record, Step
from .summaries import read_summary

_READERS = frozenset({"read_file", "search_files", "web_search", "web_extract", "session_search"})
_BOOKKEEPING = ("todo", "memory", "clarify", "skill", "kanban_", "text_to_speech", "engagement")
_DELEGATES = ("delegate", "mixture_of_agents", UNSEEN)
_REACHES_OUT = lazy(
    r"hermes_tools|terminal\(|subprocess|os\.system|pytest|unittest|write_file\(|patch\(|\n…\n"
)
# What a tool from elsewhere, such as an MCP server's, may have done, going by its name.
_TOOL_WORDS = {
    "tests": "test",
    "lint": "lint|diagnostic",
    "types": "type_?check|diagnostic",
    "build": "build",
    "commit": "commit|push_files|update_file",
    "push": "push|update_file",
    "merge": "merge",
    "pull-request": "pull_request|merge_request",
    "deploy": "deploy|release",
    "migrate": "migrat|sql",
    "restart": "restart",
}
_LOG = lazy(r"(?<![\w-])[\w-]+\.(?:log|txt|out)\b|/tmp/[\w.-]+")
_STASH = lazy(r"git stash ?(pop|apply|list|show|)")


class Acts:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.steps = record.steps()
        self._read: dict[int, list[Act]] = {}
        self._stashed = _while_stashed(self.steps)

    def newest_first(self) -> Iterator[Act]:
        for index in range(len(self.steps) - 1, -1, -1):
            if index not in self._read:
                self._read[index] = list(self._acts(index))[::-1]
            yield from self._read[index]

    def _acts(self, index: int) -> Iterator[Act]:
        step = self.steps[index]
        state: State = "failed" if step.failed else "ok"
        if step.tool == "terminal":
            yield from self._log_read(index) or acts_of(step, stashed=index in self._stashed)
        elif step.tool in _READERS:
            yield from self._log_read(index) or [Act(LOOK, state, step)]
        elif step.tool in EDITORS:
            evidence = step.output
            if evidence.startswith(MARK):
                state, evidence = "refused", f"was refused: {evidence.splitlines()[0]}"
            yield from (Act(WRITE, state, step, evidence, path=path) for path in step.paths)
        elif step.tool == "execute_code":
            yield from _code(step, state)
        elif step.failed or step.tool.startswith(_BOOKKEEPING):
            return
        elif step.tool in PROCESS_TOOLS:
            started = (each.given for each in self.steps[:index] if each.job == step.job and each.given)
            yield from acts_of(step._replace(given=step.given or next(started, "job")))
        elif step.tool.startswith(_DELEGATES):
            yield Act(UNSEEN, "unclear", step)
        else:
            yield Act(PROGRAM, state, step)
            name = step.tool.lower()
            yield from (
                Act(kind, "unclear", step) for kind, words in _TOOL_WORDS.items() if re.search(words, name)
            )

    def _log_read(self, index: int) -> list[Act]:
        """Reading a file is no run, unless an earlier step sent a check's output there."""
        step = self.steps[index]
        names = _LOG.findall(step.given, 0, 300)
        if not names or (step.tool == "terminal" and not kinds_of(step.given) <= {LOOK, CHORE}):
            return []
        text = step.output
        if step.tool != "terminal":  # The file's lines are numbered, inside a JSON string.
            text = re.sub(r'(?:\\n|": ") *(?:\d+\|)?|", "', "\n", text)
        for earlier in reversed(self.steps[:index]):
            if earlier.tool == "terminal" and any(
                name in earlier.given or name == "nohup.out" for name in names
            ):
                read = earlier._replace(output=text, exit_code=0, job="", cut=True)
                if found := [act for act in acts_of(read) if act.kind in CHECKS and act.evidence]:
                    return [Act(LOOK, "ok", step), *found]
        return []


def _code(step: Step, state: State) -> Iterator[Act]:
    """Calls nested in `execute_code` reach no hook with their session."""
    yield Act(PROGRAM, state, step)
    if _REACHES_OUT.search(step.given):
        yield Act(UNSEEN, "unclear", step)
        if summary := read_summary(step.output):
            yield Act("tests", "failed" if summary.failed else "ok", step, summary.line, summary=summary)


def _while_stashed(steps: list[Step]) -> set[int]:
    """The steps that began with the agent's changes put aside, and later taken back."""
    between: set[int] = set()
    since = None
    for index, step in enumerate(steps):
        for action in _STASH.findall(step.given) if "git stash" in step.given else ():
            if not action:
                since = index
            elif action in ("pop", "apply") and since is not None:
                between.update(range(since + 1, index + 1))
                since = None
    return between
