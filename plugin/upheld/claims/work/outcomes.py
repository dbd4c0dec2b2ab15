"""How each program on a line ended. They share one output, and an exit code that a pipe can hide."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ..claim import CHECKS, CI
from ..patterns import pattern, words
from ..record import Step
from .programs import LOOK, Program
from .tallies import Summary, read_summary

State = Literal["ok", "failed", "unfinished", "skipped", "refused", "unclear"]

_NEVER_FAIL = frozenset({"echo", "printf", "tail", "head", "tee", "cat"})
_KILLED = (130, 137, 143, -1, None)


class Outcome(NamedTuple):
    state: State
    evidence: str = ""


def last_line(name: str, output: str) -> str:
    """The last line that matches a section of `words/output.txt`, since a total comes after its details."""
    ends = [found.end() - 1 for found in pattern(name).finditer(output)]
    return output[output.rfind("\n", 0, ends[-1]) + 1 :].partition("\n")[0].strip() if ends else ""


class Ending:
    """What one step's exit code and output say about each of its programs."""

    def __init__(self, step: Step, programs: Sequence[Program]) -> None:
        self._step, self._programs = step, programs
        self.output = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", step.output)
        self._working = [index for index, each in enumerate(programs) if each.does_work]
        self._joins = [each.ran.command.then for each in programs[:-1]]
        if "pipefail" in step.given:
            self._joins = ["&&" if join == "|" else join for join in self._joins]
        if "set -e" in step.given:
            self._joins = ["&&" if join == ";" else join for join in self._joins]

    @cached_property
    def summary(self) -> Summary | None:
        runs = [(each.ran.folder, each.ran.command.args) for each in self._programs if "tests" in each.kinds]
        output = self.output
        if "commit" in self._step.given:  # A commit's subject may say anything.
            output = pattern("success/commit").sub("", output)
        return read_summary(output, last_only=len(runs) > len(set(runs)) == 1)

    def of(self, index: int, kind: str) -> Outcome:
        step, code = self._step, self._step.exit_code
        if kind in CHECKS[1:] and self._succeeded(
            index
        ):  # A linter or a compiler that exits 0 has only warned.
            return Outcome("ok")
        shown = self.shown(kind)
        if shown and self._is_believed(index, kind, shown):
            return shown
        if code == 124 or (code in _KILLED and re.search(r"(?i)timed out|interrupted", self.output[-300:])):
            return Outcome("unfinished", "was cut off before it ended")
        is_detached = self._programs[index].ran.command.then == "&" and "wait" not in step.given
        if (code is None and step.job) or (is_detached and kind in CHECKS):
            return Outcome("unfinished", "was started in the background and not seen to end")
        if step.failed and code in (None, -1):
            return Outcome("refused", "was refused: " + self.output.strip().partition("\n")[0])
        if self._succeeded(index):
            return Outcome("ok")
        if code and set(self._joins[index:]) <= {"&&"}:
            return self._in_a_failed_chain(index, kind)
        return self._by_any_error(index, kind)

    def shown(self, kind: str) -> Outcome | None:
        """What the output alone says."""
        if kind == "tests":
            return self.summary and Outcome("failed" if self.summary.failed else "ok", self.summary.line)
        if kind == CI:
            return self._ci_result()
        if put_off := last_line(f"put off/{kind}", self.output):
            return Outcome("unfinished", f'only said "{put_off}"')
        failure, success = (last_line(f"{name}/{kind}", self.output) for name in ("failure", "success"))
        # A commit that was made stays made, whatever `git status` says next. A push may be tried twice.
        outranks = kind == "commit" or (
            kind == "push" and self.output.rfind(success) > self.output.rfind(failure)
        )
        if success and (not failure or outranks):
            return Outcome("ok", success)
        return Outcome("failed", failure) if failure else None

    def _ci_result(self) -> Outcome | None:
        """A watched run lists each job again and again, so only its last row counts."""
        jobs = {row[1]: row for row in pattern("ci job").finditer(self.output)}
        rows = {row[2]: " ".join(row[0].split()[:-1]) for row in jobs.values()}
        if "fail" in rows:
            return Outcome("failed", rows["fail"])
        return Outcome("unfinished", f'still showed "{rows["pending"]}"') if "pending" in rows else None

    def _succeeded(self, index: int) -> bool:
        """Whether the line could only have exited 0 if this program did."""
        joins = self._joins[index:]
        return self._step.exit_code == 0 and joins[:1] != ["|"] and set(joins) <= {"&&", "|"}

    def _is_believed(self, index: int, kind: str, shown: Outcome) -> bool:
        """Whether that output is this program's, and outranks the exit code."""
        summary, code = self.summary, self._step.exit_code
        if kind != "tests" or summary is None:
            return shown.state != "failed" or not (self._succeeded(index) or self._shows_other_text(index))
        if summary.failed:
            # Tests can print the failures that they provoke, but a task can swallow its runner's exit code.
            ends_well = bool(summary.tallies) and not summary.tallies[-1].failed and len(summary.tallies) > 1
            return not (self._succeeded(index) and ends_well and not self._is_task(index))
        if not (summary.tallies or summary.empty) and (code == 124 or (code is None and self._step.job)):
            return False  # Without a tally, a mark such as "PASS" may be only the first file's.
        if not code or summary.empty or index < len(self._programs) - 1:
            return True
        has_other_cause = pattern("other cause").search(self.output) or self._programs[index].kinds != {
            "tests"
        }
        others = (self.shown(other) for other in CHECKS[1:])
        return bool(summary.tallies) and bool(
            has_other_cause or any(each and each.state == "failed" for each in others)
        )

    def _is_task(self, index: int) -> bool:
        return self._programs[index].ran.name in words("task runners")

    def _shows_other_text(self, index: int) -> bool:
        """Whether the line also prints a file, a log or a status, in which an error's words may stand."""
        program = self._programs[index]
        own_log = {target for _, target in program.ran.command.redirects}
        looks = (each.ran for each in self._programs if LOOK in each.kinds and not each.ran.command.fed_by)
        others = (ran for ran in looks if own_log.isdisjoint(ran.operands))
        return any(
            ran.name != "git" or program.ran.name == "git" or "status" not in ran.operands for ran in others
        )

    def _in_a_failed_chain(self, index: int, kind: str) -> Outcome:
        """Which program of `a && b && c` the exit code belongs to."""
        for other in self._working:
            results = [self.shown(each) for each in self._programs[other].kinds - {kind}]
            if other > index and any(results):
                return Outcome("ok")
            is_chained = set(self._joins[other:index]) == {"&&"}
            if is_chained and any(each and each.state == "failed" for each in results):
                return Outcome("skipped", "came after a command that failed")
        if not all(each.ran.name in _NEVER_FAIL for each in self._programs[index + 1 :]):
            return Outcome("unclear")
        line = last_line("any failure", self.output) or self.output.strip().rpartition("\n")[2].strip()
        return Outcome("failed", f"{line} (exit code {self._step.exit_code})".strip())

    def _by_any_error(self, index: int, kind: str) -> Outcome:
        """With no exit code of its own. An error of no known shape is its own if no other could print it."""
        prints_code = "$?" in self._step.given or "PIPESTATUS" in self._step.given
        codes = pattern("echoed exit code").findall(self.output[-400:]) if prints_code else None
        if codes and self._working[-1:] == [index]:
            return Outcome("ok") if codes[-1] == "0" else Outcome("failed", f"exit code {codes[-1]}")
        if self._working not in ([index], []) or self._shows_other_text(index):
            return Outcome("unclear")
        line = last_line("any failure", self.output) or (
            kind == "tests" and last_line("says failed", self.output)
        )
        return Outcome("failed", line) if line else Outcome("unclear")
