"""How each program on a command line ended. There is one exit code for them all, and a pipe can hide it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from .claim import CHECKS
from .pattern import lazy
from .programs import CHORE, LOOK, Program
from .record import Step
from .summaries import Summary, plain

State = Literal["ok", "failed", "unfinished", "skipped", "refused", "unclear"]

_COMPILER = r"error TS\d+|error\[E\d+\]|error: could not compile|error CS\d+|^\S+\.go:\d+:\d+: "
_FAILURE = {
    "lint": r"^Found [1-9]\d* errors?\b(?! in | \(\d+ fixed, 0 remaining)|\d+ problems? \([1-9]\d* errors?"
    r"|^\S+:\d+:\d+: [A-Z]{1,4}\d{3,4}\b|^\s+\d+:\d+\s+error\s|[1-9]\d* offenses? detected(?!.*corrected)"
    r"|would (?:be )?reformat|Would reformat|Code style issues found|\.{5}Failed$|error: could not compile"
    r"|^\S+\.go:\d+:\d+: |^[1-9]\d* issues[:.]|\^-+\^? SC\d{4}|^Diff in ",
    "types": rf"^Found [1-9]\d* errors? in|^\S+\.pyi?:\d+(?::\d+)?:? (?:- )?error|^[1-9]\d* errors?, \d"
    rf"|{_COMPILER}",
    "build": r"BUILD FAIL|(?i:build failed|failed to (?:compile|build|solve)|compilation (?:error|failed))"
    r"|error during build|^\S+:\d+(?::\d+)?: (?:fatal )?error|compiled with \d+ errors?|undefined reference"
    rf"|^ERROR in |build stopped|{_COMPILER}",
    "commit": r"nothing (?:added )?to commit|no changes added to commit|Please tell me who you are"
    r"|Aborting commit|hook.{0,30}(?:failed|exited)|\.{5}Failed$|husky - .*(?:failed|exited)|index\.lock"
    r"|^fatal: not a git|failed to write commit|Automatic merge failed|Committing is not possible",
    "push": r"! \[(?:remote )?rejected\]|failed to push|Could not read from remote|has no upstream branch"
    r"|^fatal: (?:unable to access|Authentication|could not read|No configured push)|^denied: |src refspec",
    "merge": r"Automatic merge failed|^CONFLICT |is not mergeable|Not possible to fast-forward",
    "pull-request": r"pull request create failed|^aborted: |gh auth login",
    "deploy": r"(?i:deploy(?:ment)? failed|upgrade failed|failed to deploy)|^Error from server"
    r"|exceeded its progress deadline",
    "migrate": r"(?i:migration.{0,40}failed)|^FAILED: |^\S*(?:Operational|Programming|Integrity)Error",
    "restart": r"Failed to (?:restart|reload)|^Job for \S+ failed|^Error response from daemon"
    r"|no such service",
}
_SUCCESS = {
    "lint": r"All checks passed!|No ESLint warnings|no offenses detected|rated at 10\.00|0 remaining\)"
    r"|already formatted|left unchanged|use Prettier code style|^0 issues|\(0 errors, ",
    "types": r"^Success: no issues found|^0 errors, \d|Found 0 errors",
    "build": r"BUILD SUCCESS|Build succeeded|(?i:compiled successfully)|built in \d|^\s*Finished .*target"
    r"|Successfully built|Built target",
    "commit": r"^\[[^\]\n]{1,120} [0-9a-f]{7,40}\] ",
    "push": r"^\s*\+? ?[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40} +\S+ +-> (?!origin/)"
    r"|\* \[new \w+\] +\S+ +-> (?!origin/)|^Everything up-to-date|digest: sha256:",
    "pull-request": r"^https://\S+/(?:pull|merge_requests)/\d+",
}
_FAILURES = {kind: lazy(pattern, re.MULTILINE) for kind, pattern in _FAILURE.items()}
_SUCCESSES = {kind: lazy(pattern, re.MULTILINE) for kind, pattern in _SUCCESS.items()}
_ANY_FAILURE = lazy(
    r"^(?:\W{0,3}(?:error|Error|ERROR|fatal)[:!] |Traceback \(most|npm (?:ERR!|error)|g?make.*\*\*\*"
    r"|curl: \(\d)|command not found|No module named|ELIFECYCLE|BUILD FAIL|Segmentation fault"
    r"|Permission denied$",
    re.MULTILINE,
)
_SAYS_FAILED = lazy(
    r"(?<!0 )\bFAIL(?:ED|URES?)?\b(?!:? 0)|\b[1-9]\d* (?:tests? )?fail|Assertion(?:Error| failed)"
)
_ECHOED_EXIT = lazy(r"(?im)^\W*(?:\w+[ _]){0,2}?(?:exit|rc|status|code)?[ _a-z]{0,8}[=: ]*(\d{1,3})\W*$")
_QUOTES = lazy(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\d*>&\d|&>|\\\n|&&\s*""")
_HEREDOC = lazy(r"(?s)<<-? ?['\"]?(\w+)['\"]?.*?\n\s*\1\b\n?")
_NEVER_FAIL = frozenset({"echo", "printf", "tail", "head", "tee", "cat"})
_TIMED_OUT = lazy(r"(?i)timed out|\[command interrupted")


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
        # The scanner does not say how commands are joined, so look at what is left outside quotes.
        joins = _QUOTES.sub("", _HEREDOC.sub("", step.given) if "<<" in step.given else step.given).strip()
        self._detached = "&" in joins and "wait" not in joins
        if "pipefail" in step.given:
            joins = re.sub(r"(?<!\|)\|(?!\|)", "", joins.partition("pipefail")[2].lstrip("; \n"))
        self._stops_at_failure = not re.search(r"\|" if "set -e" in step.given else r"[|;\n]", joins)
        self._working = [index for index, each in enumerate(programs) if not each.kinds <= {LOOK, CHORE}]

    def of(self, index: int, kind: str) -> Outcome:
        step, code = self._step, self._step.exit_code
        shown = self.shown(kind)
        if shown and not self._exit_code_overrules(index, kind, shown):
            return shown
        if code == 124 or (code in (130, 137, 143, -1, None) and _TIMED_OUT.search(self.output[-300:])):
            return Outcome("unfinished", "was cut off before it ended")
        is_detached = self._detached and kind in CHECKS and self._working[-1:] == [index]
        if (code is None and step.job) or is_detached:
            return Outcome("unfinished", "was started in the background and not seen to end")
        if step.failed and code in (None, -1):
            return Outcome("refused", f"was refused: {self.output.strip().partition(chr(10))[0]}")
        return self._after_failure(index, kind) if code else self._after_success(index, kind)

    def shown(self, kind: str) -> Outcome | None:
        """What the output alone says."""
        if kind == "tests":
            summary = self._summary
            return summary and Outcome("failed" if summary.failed else "ok", summary.line)
        failure, success = failure_line(kind, self.output), success_line(kind, self.output)
        was_retried = kind in ("commit", "push") and self.output.rfind(success) > self.output.rfind(failure)
        if success and (not failure or was_retried):
            return Outcome("ok", success)
        return Outcome("failed", failure) if failure else None

    def _exit_code_overrules(self, index: int, kind: str, shown: Outcome) -> bool:
        step, is_last = self._step, index == len(self._programs) - 1
        if shown.state == "failed":  # A linter or a compiler that exits 0 has only warned.
            return kind in ("lint", "types", "build") and is_last and step.exit_code == 0
        # Without a tally, a mark such as "PASS" may be only the first file's.
        if kind != "tests" or self._summary is None or self._summary.tallies or self._summary.empty:
            return False
        return (
            step.exit_code == 124
            or bool(step.exit_code and is_last)
            or bool(step.job and step.exit_code is None)
        )

    def _after_success(self, index: int, kind: str) -> Outcome:
        if index == len(self._programs) - 1 or self._stops_at_failure:
            return Outcome("ok")
        prints_code = "$?" in self._step.given or "PIPESTATUS" in self._step.given
        if (
            prints_code
            and self._working[-1:] == [index]
            and (codes := _ECHOED_EXIT.findall(self.output[-400:]))
        ):
            return Outcome("ok") if codes[-1] == "0" else Outcome("failed", f"exit code {codes[-1]}")
        return self._by_any_error(index, kind)

    def _after_failure(self, index: int, kind: str) -> Outcome:
        """Which program in the chain the exit code belongs to."""
        later = self._programs[index + 1 :]
        if not self._stops_at_failure:
            return self._by_any_error(index, kind) if later else self._blamed()
        for other in self._working:
            results = [self.shown(each) for each in self._programs[other].kinds - {kind}]
            if other > index and any(results):
                return Outcome("ok")
            if other < index and any(each and each.state == "failed" for each in results):
                return Outcome("skipped", "came after a command that failed")
        return (
            self._blamed() if all(each.command.name in _NEVER_FAIL for each in later) else Outcome("unclear")
        )

    def _by_any_error(self, index: int, kind: str) -> Outcome:
        """An error of no known shape is this program's only if no other could have printed it."""
        line = _line(_ANY_FAILURE, self.output) or _line(
            _SAYS_FAILED if kind == "tests" else None, self.output
        )
        return Outcome("failed", line) if line and self._working in ([index], []) else Outcome("unclear")

    def _blamed(self) -> Outcome:
        line = _line(_ANY_FAILURE, self.output) or self._last_line()
        return Outcome("failed", f"{line} (exit code {self._step.exit_code})".strip())

    def _last_line(self) -> str:
        return self.output.strip().rpartition("\n")[2].strip()
