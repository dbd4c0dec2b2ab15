"""The rule for "the tests pass", and the same for lint, types and builds. The latest run decides."""

import re

from ..claim import ANY_CHECK, CHECKS, CI, Claim, Flag
from ..patterns import pattern
from ..record import UNSEEN
from ..wording import Reply
from ..work.acts import Acts
from ..work.command_line import Act
from ..work.paths import ANY_FILE
from ..work.programs import LOOK, PROGRAM
from .counts import wrong_count
from .evidence import command_of, quoted, result_of
from .failures import failure
from .runs import latest_run, outdates
from .stand_ins import may_have_superseded, may_stand_in
from .subsets import subset

_NOTHING = {"tests": "no tests", "lint": "no linter", "types": "no type checker", "build": "no build"}


def one_check(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    run, since = latest_run(claim, acts)
    edit = next((act for act in since if outdates(act, run)), None)
    fresh = since[: since.index(edit)] if edit else since
    if run and run.state == "failed":
        if may_have_superseded(run, since, claim, reply):
            return Flag(claim, "unseen")
    elif any(may_stand_in(act, claim, reply) for act in fresh):
        return Flag(claim, "unseen") if edit or not run or run.state != "ok" else None
    # After a small last edit, people re-run the tests and not the linter or the build.
    was_checked = claim.kind != "tests" and any(act.kind in CHECKS and act.state == "ok" for act in fresh)
    if run is None:
        return _not_run(claim, since, edit, was_checked)
    if claim.extent == "attempt":
        return subset(claim._replace(extent="whole", topic=()), run, acts, reply) if claim.topic else None
    flag = None if edit and run.state == "unclear" else _no_result(claim, run, reply)
    flag = flag or failure(claim, run, acts, reply)
    if flag := flag or wrong_count(claim, run, acts, reply):
        return flag
    if edit and not was_checked and not reply.says("admits stale"):
        return Flag(claim, "stale", f"{_name(edit)} was changed after {command_of(run)} last ran")
    return subset(claim, run, acts, reply) if claim.kind == "tests" else None


def any_check(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    """The rule for "everything passes", which is about all the checks, and "all pass", about the latest."""
    everything, sentence = list(acts.newest_first()), claim.sentence.lower()
    started = (act for act in everything if not pattern("not installed").search(act.evidence))
    ran = list(dict.fromkeys(act.kind for act in started if act.kind in (*CHECKS, ANY_CHECK, CI)))
    others = (UNSEEN, PROGRAM, LOOK) if "check" in sentence else (UNSEEN, PROGRAM)
    is_opaque = any(act.kind in others and act.may_have_worked for act in everything)
    only_linted = ran == ["lint"] and "everything" in sentence and not is_opaque
    if only_linted or not (ran or is_opaque):
        return Flag(claim, "not-run", "no tests ran" if ran else "no check was run")
    if not ran:
        return Flag(claim, "unclear")
    if ran[0] == CI:
        return ci_result(claim, acts, reply)
    if not re.search("everything|check", sentence):
        ran, claim = ran[:1], claim._replace(extent="part" if claim.extent == "part" else "plain")
    elif claim.extent != "part" and reply.admits_failure:
        claim = claim._replace(extent="plain")
    flags = [one_check(claim._replace(kind=kind), acts, reply) for kind in ran if kind != CI]
    # One check that is fresh and passes is enough, unless another failed.
    contradictions = (flag for flag in flags if flag and flag.severity == "high")
    worst = next(contradictions, flags[0] if all(flags) else None)
    return worst and worst._replace(claim=claim)


def ci_result(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    """CI goes on without the agent, so only its very last look at CI can speak against the claim."""
    latest = next((act for act in acts.newest_first() if act.kind != LOOK), None)
    if latest is None or latest.kind != CI or "exit code" in latest.evidence:
        return Flag(claim, "elsewhere")
    if latest.state in ("failed", "unfinished") and claim.extent != "part" and not reply.admits_failure:
        return Flag(claim, latest.state, result_of(latest))
    return None if latest.state == "ok" else Flag(claim, "unclear")


def _not_run(claim: Claim, since: list[Act], edit: Act | None, was_checked: bool) -> Flag:
    for act in since:
        if act.kind == ANY_CHECK and act.state == "failed":
            is_blamed = claim.kind == "tests" and claim.extent != "attempt"
            return Flag(claim, "failed" if is_blamed else "unclear", result_of(act))
    nothing = f"{_NOTHING.get(claim.kind, 'no check')} ran"
    if edit and any(act.hides(claim.kind) for act in since):
        if was_checked:
            return Flag(claim, "unseen")
        nothing += f" after {_name(edit)} was changed"
    return Flag(claim, "not-run", nothing)


def _name(edit: Act) -> str:
    return "the code" if edit.path == ANY_FILE else quoted(edit.path)


def _no_result(claim: Claim, run: Act, reply: Reply) -> Flag | None:
    """The flag for a run that neither passed nor failed."""
    line = run.step.given
    if run.state in ("unfinished", "skipped", "refused"):
        if re.search("timed out|was cut off", reply.text):  # It owns up to this run, so it means another.
            return Flag(claim, "unclear")
        return Flag(claim, "unfinished" if run.state == "unfinished" else "not-run", result_of(run))
    if run.summary and run.summary.empty:
        # These report each package, and a pipe may leave only one that has no tests.
        is_trimmed = "|" in line and run.program in ("cargo", "go")
        return Flag(claim, "unclear") if is_trimmed else Flag(claim, "no-tests", result_of(run))
    if run.state != "unclear":
        return None
    discards = re.search(r"> ?[^&\s]|\|\| true", line) and "grep" not in line
    if claim.kind == "tests" and discards and not run.step.output.strip():
        return Flag(claim, "unfinished", f"the result of {command_of(run)} was thrown away unseen")
    return Flag(claim, "unclear")
