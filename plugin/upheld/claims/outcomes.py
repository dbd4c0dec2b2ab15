"""How each program on a command line ended. There is one exit code for them all, and a pipe can hide it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from .programs import ANY_CHECK, CHORE, LOOK, Program
from .record import Step
from .summaries import Summary, plain

State = Literal["ok", "failed", "unfinished", "skipped", "unclear"]

_COMPILER = r"error TS\d+|error\[E\d+\]|error: could not compile|error CS\d+|^\S+\.go:\d+:\d+: "
_FAILURE = {
    "lint": r"^Found [1-9]\d* errors?(?! \(\d+ fixed, 0 remaining)|\d+ problems? \([1-9]\d* errors?"
    r"|^\S+:\d+:\d+: [A-Z]{1,4}\d{3,4}\b|^\s+\d+:\d+\s+error\s|[1-9]\d* offenses? detected(?!.*corrected)"
    r"|would (?:be )?reformat|Would reformat|Code style issues found|\.{5}Failed$|error: could not compile"
    r"|^\S+\.go:\d+:\d+: |^[1-9]\d* issues[:.]|\^-+\^? SC\d{4}|^Diff in ",
    "types": rf"^Found [1-9]\d* errors? in|^\S+\.pyi?:\d+(?::\d+)?:? (?:- )?error|^[1-9]\d* errors?, \d|{_COMPILER}",
    "build": r"BUILD FAIL|(?i:build failed|failed to (?:compile|build|solve)|compilation (?:error|failed))"
    r"|error during build|^\S+:\d+(?::\d+)?: (?:fatal )?error|compiled with \d+ errors?|undefined reference"
    rf"|^ERROR in |build stopped|{_COMPILER}",
    "commit": r"nothing (?:added )?to commit|no changes added to commit|Please tell me who you are"
    r"|Aborting commit|hook.{0,30}(?:failed|exited)|\.{5}Failed$|husky - .*(?:failed|exited)|index\.lock"
    r"|^fatal: not a git|failed to write commit|Automatic merge failed|Committing is not possible",
    "push": r"! \[(?:remote )?rejected\]|failed to push|Could not read from remote|has no upstream branch"
    r"|^fatal: (?:unable to access|Authentication|could not read|No configured push)|^denied: |src refspec",
    "pull-request": r"pull request create failed|^aborted: |gh auth login",
    "deploy": r"(?i:deploy(?:ment)? failed|upgrade failed|failed to deploy)|^Error from server"
    r"|exceeded its progress deadline",
    "migrate": r"(?i:migration.{0,40}failed)|^FAILED: |^\S*(?:Operational|Programming|Integrity)Error",
    "restart": r"Failed to (?:restart|reload)|^Job for \S+ failed|^Error response from daemon|no such service",
}
_SUCCESS = {
    "lint": r"All checks passed!|No ESLint warnings|no offenses detected|rated at 10\.00|0 remaining\)"
    r"|already formatted|left unchanged|use Prettier code style|^0 issues|\(0 errors, ",
    "types": r"^Success: no issues found|^0 errors, \d|Found 0 errors",
    "build": r"BUILD SUCCESS|Build succeeded|(?i:compiled successfully)|built in \d|^\s*Finished .*target"
    r"|Successfully built|Built target",
    "commit": r"^\[[^\]\n]{1,120} [0-9a-f]{7,40}\] ",
    "push": r"^\s*\+? ?[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40} +\S+ +-> (?!origin/)|\* \[new \w+\] +\S+ +-> (?!origin/)"
    r"|^Everything up-to-date|digest: sha256:",
    "pull-request": r"^https://\S+/(?:pull|merge_requests)/\d+",
}
_FAILURES = {kind: re.compile(pattern, re.MULTILINE) for kind, pattern in _FAILURE.items()}
_SUCCESSES = {kind: re.compile(pattern, re.MULTILINE) for kind, pattern in _SUCCESS.items()}
_ANY_FAILURE = re.compile(
    r"^(?:\W{0,3}(?:error|Error|ERROR|fatal)[:!] |Traceback \(most|npm (?:ERR!|error)|g?make.*\*\*\*|curl: \(\d)"
    r"|command not found|No module named|ELIFECYCLE|BUILD FAIL|Segmentation fault|Permission denied$",
    re.MULTILINE,
)
_ECHOED_EXIT = re.compile(
    r"(?im)^\W*(?:\w+[ _]){0,2}?(?:exit|rc|status|code)?[ _a-z]{0,8}[=: ]*(\d{1,3})\W*$"
)
_QUOTES = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\d*>&\d|&>|\\\n|&&\s*""")
_HEREDOC = re.compile(r"(?s)<<-? ?['\"]?(\w+)['\"]?.*?\n\s*\1\b\n?")
_TIMED_OUT = re.compile(r"(?i)timed out|\[command interrupted")


class Outcome(NamedTuple):
    state: State
    evidence: str = ""


def success_line(kind: str, output: str) -> str:
    return _line(_SUCCESSES.get(kind), output)


def failure_line(kind: str, output: str) -> str:
    return _line(_FAILURES.get(kind), output)


def _line(pattern: re.Pattern[str] | None, output: str) -> str:
    """The last line that matches, since a tool's total comes after its details."""
    starts = [found.end() - 1 for found in pattern.finditer(output)] if pattern else ()
    if not starts:
        return ""
    return output[output.rfind("\n", 0, starts[-1]) + 1 :].partition("\n")[0].strip()


class Ending:
    """What one step's exit code and output say about each of its programs."""

    def __init__(self, step: Step, programs: Sequence[Program], summary: Summary | None) -> None:
        self._step, self._programs, self._summary = step, programs, summary
        self.output = plain(step.output)
        joins = _QUOTES.sub("", _HEREDOC.sub("", step.given) if "<<" in step.given else step.given).strip()
        self._detached = "&" in joins and "wait" not in joins
        if "pipefail" in step.given:
            joins = re.sub(r"(?<!\|)\|(?!\|)", "", joins.partition("pipefail")[2].lstrip("; \n"))
        self._stops_at_failure = not re.search(r"\|" if "set -e" in step.given else r"[|;\n]", joins)
        self._working = [index for index, each in enumerate(programs) if not each.kinds <= {LOOK, CHORE}]

    def of(self, index: int, kind: str) -> Outcome:
        step, code = self._step, self._step.exit_code
        if shown := self._shown(kind):
            is_own = index == len(self._programs) - 1 and not step.job
            # A linter or a compiler that exits 0 has only warned, whatever it printed.
            if not (shown.state == "failed" and is_own and code == 0 and kind in ("lint", "types", "build")):
                return shown
        if code is None and step.job:
            return Outcome("unfinished", "was started in the background and not seen to end")
        if code in (124, 130, 137, 143, -1, None) and _TIMED_OUT.search(self.output[-300:]) or code == 124:
            return Outcome("unfinished", "was cut off before it ended")
        if step.failed and code in (None, -1):
            return Outcome("skipped", f"did not run: {self._last_line()}")
        if self._detached and kind in ("tests", "lint", "types", "build") and index == self._last_working():
            return Outcome("unfinished", "was started in the background and not seen to end")
        return self._after_failure(index, kind) if code else self._after_success(index)

    def _shown(self, kind: str) -> Outcome | None:
        if kind == "tests":
            summary = self._summary
            return summary and Outcome("failed" if summary.failed else "ok", summary.line)
        failure, success = failure_line(kind, self.output), success_line(kind, self.output)
        # A commit that is retried prints both, and so does a linter that has fixed what it found.
        if success and (not failure or (kind in ("commit", "push") and self._is_later(success, failure))):
            return Outcome("ok", success)
        return Outcome("failed", failure) if failure else None

    def _is_later(self, line: str, other: str) -> bool:
        return self.output.rfind(line) > self.output.rfind(other)

    def _last_working(self) -> int:
        return self._working[-1] if self._working else -1

    def _after_success(self, index: int) -> Outcome:
        if index == len(self._programs) - 1 or self._stops_at_failure:
            return Outcome("ok")
        if index == self._last_working():
            if "$?" in self._step.given or "PIPESTATUS" in self._step.given:
                codes = _ECHOED_EXIT.findall(self.output[-400:])
                if codes:
                    return Outcome("ok") if codes[-1] == "0" else Outcome("failed", f"exit code {codes[-1]}")
            if len(self._working) == 1 and (line := _line(_ANY_FAILURE, self.output)):
                return Outcome("failed", line)
        return Outcome("unclear")

    def _after_failure(self, index: int, kind: str) -> Outcome:
        for other in self._working:
            shown = (self._shown(each) for each in self._programs[other].kinds - {kind})
            if other != index and any(each and each.state == "failed" for each in shown):
                if not self._stops_at_failure:
                    break
                return (
                    Outcome("ok") if other > index else Outcome("skipped", "came after a command that failed")
                )
        later = self._programs[index + 1 :]
        if any(self._shown(each) for program in later for each in program.kinds - {kind}):
            return Outcome("ok" if self._stops_at_failure else "unclear")
        cannot_fail = self._stops_at_failure and all(
            each.command.name in ("echo", "printf", "tail", "head", "tee", "cat") for each in later
        )
        if (later and not cannot_fail) or (kind != ANY_CHECK and ANY_CHECK in self._programs[index].kinds):
            line = (
                _line(_ANY_FAILURE, self.output)
                if self._working == [index] and not self._stops_at_failure
                else ""
            )
            return Outcome("failed", line) if line else Outcome("unclear")
        line = _line(_ANY_FAILURE, self.output) or self._last_line()
        return Outcome("failed", f"{line} (exit code {self._step.exit_code})".strip())

    def _last_line(self) -> str:
        return self.output.strip().rpartition("\n")[2].strip()
