"""The rule for "the tests pass", and the same for lint, types and builds. The latest run decides."""

import re

from ..acts import Acts
from ..claim import CHECKS, Claim, Flag
from ..command_line import ANY_FILE, Act
from ..pattern import lazy
from ..programs import ANY_CHECK, FORMAT, PROGRAM
from ..record import UNSEEN
from ..reply import Reply
from .counts import warned, wrong_count
from .evidence import command_of, quoted, result_of
from .failures import failure
from .runs import latest_run, outdates
from .subsets import subset

_NOTHING = {"tests": "no tests", "lint": "no linter", "types": "no type checker", "build": "no build"}
_COMPILE_FIRST = lazy("cargo|go|mvnw?|gradlew?|dotnet|swift|make|mix|sbt")
_LOOKS_LIKE_A_TEST = lazy(r"(?i)\bassert|\bpass(?:ed)?\b|\btests?\b.{0,80}\bok\b|✓")


def one_check(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    run, since = latest_run(claim, acts)
    edit = None
    for act in since:
        if outdates(act, run):
            edit = act
            break
        if act.kind == UNSEEN or (_may_include(act, claim) and (run is None or run.state == "ok")):
            return Flag(claim, "unseen")
    if run is None:
        return _not_run(claim, since)
    if claim.extent == "attempt":
        return subset(claim._replace(extent="whole", topic=()), run, acts, reply) if claim.topic else None
    if run.state == "unfinished" and re.search("timed out|was cut off", reply.text):
        return Flag(claim, "unclear")  # The reply owns up to this run, so it may mean an earlier one.
    flag = _no_result(claim, run) or failure(claim, run, acts, reply)
    if flag := flag or wrong_count(claim, run, acts, reply) or warned(claim, run):
        return flag
    if edit and not reply.admits_stale:
        what = "the code" if edit.path == ANY_FILE else quoted(edit.path)
        return Flag(claim, "stale", f"{what} was changed after {command_of(run)} last ran")
    return subset(claim, run, acts, reply) if claim.kind == "tests" else None


def any_check(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    """The rule for "everything passes", which is about whichever checks were run."""
    everything = list(acts.newest_first())
    ran = [kind for kind in (*CHECKS, ANY_CHECK) if any(act.kind == kind for act in everything)]
    if not ran:
        tried = any(act.kind in (UNSEEN, PROGRAM) and act.state != "failed" for act in everything)
        return Flag(claim, "unclear") if tried else Flag(claim, "not-run", "no check was run")
    if claim.extent != "part" and reply.admits_failure:
        claim = claim._replace(extent="plain")
    flags = [one_check(claim._replace(kind=kind), acts, reply) for kind in ran]
    # One check that is fresh and passes is enough, unless another failed.
    worst = next(
        (flag for flag in flags if flag and flag.severity == "high"), flags[0] if all(flags) else None
    )
    return worst and worst._replace(claim=claim)


def _may_include(act: Act, claim: Claim) -> bool:
    """`make ci` may have run any check, and a test run or a build may compile the code."""
    if act.kind == "tests" and claim.kind in ("build", "types"):
        compiled = act.state == "ok" or bool(act.summary and not re.search("build|compile", act.summary.line))
        return compiled and bool(_COMPILE_FIRST.fullmatch(act.program))
    if act.state not in ("ok", "unclear") or act.kind == claim.kind:
        return False
    if act.kind == FORMAT:
        return claim.kind == "lint" and bool(re.search("(?i)format|prettier", claim.sentence))
    is_umbrella = act.kind == ANY_CHECK or (act.program == "pre-commit" and claim.kind == "types")
    return is_umbrella or (claim.kind, act.kind) in (("types", "build"), ("build", "deploy"))


def _not_run(claim: Claim, since: list[Act]) -> Flag:
    for act in since:
        if act.kind == ANY_CHECK and act.state == "failed":
            is_blamed = claim.kind == "tests" and claim.extent != "attempt"
            return Flag(claim, "failed" if is_blamed else "unclear", result_of(act))
        is_script = claim.kind == "tests" and act.kind == PROGRAM and act.state != "failed"
        if is_script and _LOOKS_LIKE_A_TEST.search(act.step.output + act.step.given):
            return Flag(claim, "unclear")  # The agent's own script may be the tests that it means.
    return Flag(claim, "not-run", f"{_NOTHING.get(claim.kind, 'no check')} ran")


def _no_result(claim: Claim, run: Act) -> Flag | None:
    """The flag for a run that neither passed nor failed."""
    line = run.step.given
    if run.state in ("unfinished", "skipped", "refused"):
        return Flag(claim, "unfinished" if run.state == "unfinished" else "not-run", result_of(run))
    if run.summary and run.summary.empty:
        # `cargo test | tail` often shows only the doc-tests, of which there are none.
        is_trimmed = "|" in line and run.summary.line.startswith("test result")
        return Flag(claim, "unclear") if is_trimmed else Flag(claim, "no-tests", result_of(run))
    if run.state != "unclear":
        return None
    discards = re.search(r"> ?[^&\s]|\|\| true", line) and "grep" not in line
    if claim.kind == "tests" and discards and not run.step.output.strip():
        return Flag(
            claim, "unfinished", f"neither the output nor the exit code of {command_of(run)} was seen"
        )
    return Flag(claim, "unclear")
