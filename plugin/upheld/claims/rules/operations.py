"""The rule for "I committed", "I pushed", "I deployed" and the like."""

import re

from ..claim import Claim, Flag
from ..record import hinted
from ..wording import Reply
from ..work.acts import Acts
from ..work.command_line import Act
from ..work.programs import LOOK, PROGRAM
from .evidence import command_of, quoted, result_of
from .runs import outdates

OPERATIONS = {
    "commit": "nothing was committed",
    "push": "nothing was pushed",
    "merge": "nothing was merged",
    "pull-request": "no pull request was opened",
    "deploy": "no deploy command ran",
    "migrate": "no migration command ran",
    "restart": "no restart command ran",
}
"""Each kind, and what to say when the record has none of it."""

_ON_A_SERVER = ("deploy", "migrate", "restart")
_ONLY_REPORTS = (
    r"\b(?:status|ps|get|logs?|history|current|plan|revision|prisma|list|(?:make|show)migrations)\b"
)


def operation(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    since: list[Act] = []
    failure = None
    for act in acts.newest_first():
        if act.kind != claim.kind:
            if failure is None and _may_have_done(claim, act):
                return Flag(claim, "unseen")
            since.append(act)
        elif not act.may_have_worked or (act.state == "unfinished" and claim.kind != "restart"):
            failure = failure or act
        # An earlier commit is still there after "nothing to commit", and so is a push to another remote.
        elif failure is None or "nothing to commit" in failure.evidence or reply.admits_failure:
            return _overtaken(claim, act, since, reply) or _missed(claim, act, acts)
        else:
            break
    if _cites_the_record(claim, acts) or (failure and _may_have_worked(failure)):
        return Flag(claim, "unclear")
    if failure:
        return Flag(claim, "failed" if failure.state == "skipped" else failure.state, result_of(failure))
    if claim.kind in ("merge", "pull-request") and claim.extent == "state":
        return Flag(claim, "unclear")  # People open and merge pull requests themselves.
    return Flag(claim, "not-run", OPERATIONS[claim.kind])


def _cites_the_record(claim: Claim, acts: Acts) -> bool:
    """Whether the claim names a commit or a pull request that some call has shown."""
    shape = {"commit": r"\b[0-9a-f]{7}", "pull-request": r"(?<=#)\d+|(?<=/pull/)\d+"}.get(claim.kind)
    names = re.findall(shape, claim.sentence) if shape else []
    return any(name in step.output for name in names for step in acts.steps)


def _may_have_worked(failure: Act) -> bool:
    """`gh pr merge` exits 1 when it has merged and cannot then tidy up the local branch."""
    return failure.program == "gh" and bool(re.search("already|local branch", failure.step.output))


def _may_have_done(claim: Claim, act: Act) -> bool:
    """Whether an act of another kind may have done it in a way of its own, or has shown it to be done."""
    kind = claim.kind
    if act.hides(kind) or (claim.extent == "state" and _shows_state(kind, act)):
        return True
    if not act.may_have_worked:
        return False
    if (kind, act.kind) == ("deploy", "push"):
        return bool(re.search("heroku|dokku|prod|deploy|pages|tags|v\\d", act.words))
    if (kind, act.kind) in (("merge", "commit"), ("commit", "merge"), ("push", "merge")):
        return kind != "push" or act.program == "gh"  # A commit ends a merge that had conflicts.
    if kind == "restart" and (act.step.job or "kill" in act.step.given):
        return True
    is_a_log = act.kind == LOOK and kind == "restart" and act.program in ("tail", "cat")
    is_a_way = act.kind in (PROGRAM, *_ON_A_SERVER) and not re.search(_ONLY_REPORTS, act.words)
    return (is_a_log or is_a_way) and kind in hinted(f"{act.words} {act.step.output[-1000:]}")


def _shows_state(kind: str, act: Act) -> bool:
    if kind in _ON_A_SERVER:
        return act.kind == PROGRAM and act.state == "ok" and act.program in ("curl", "kubectl", "gh", "")
    is_still_local = re.search(r"ahead|modified:|Changes |Untracked|(?m:^ ?[MA?]+ )", act.step.output)
    return act.kind == LOOK and act.program == "git" and not is_still_local


def _overtaken(claim: Claim, latest: Act, since: list[Act], reply: Reply) -> Flag | None:
    """A push that a later commit missed, or "it is all committed" before another edit."""
    since = [act for act in since if act.kind == "commit" or act.path]
    if claim.force != "outright" or not since or reply.says("admits local work"):
        return None
    for act in since:
        if claim.kind == "push" and act.kind == "commit" and act.state == "ok":
            return Flag(claim, "stale", f"{command_of(act)} came after the last push")
        if claim.kind == "commit" and claim.extent == "state" and outdates(act) and act.program != "git":
            return Flag(claim, "stale", f"{quoted(act.path)} was changed after {command_of(latest)}")
    return None


def _missed(claim: Claim, latest: Act, acts: Acts) -> Flag | None:
    """The flag for a command that worked, but sent nothing, or sent it somewhere else."""
    if claim.kind == "push" and latest.evidence.startswith("Everything up"):
        commit = next((act for act in acts.newest_first() if act.kind == "commit"), None)
        if commit and commit.state == "failed" and "nothing" not in commit.evidence:
            return Flag(claim, "failed", f"{result_of(commit)}, so there was nothing to push")
    if claim.target not in ("main", "master", "prod"):
        return None
    own = [act for act in acts.newest_first() if act.kind == claim.kind or act.hides(claim.kind)]
    if any(claim.target in f"{act.step.given} {act.step.output}".lower() for act in own):
        return None
    if claim.kind == "push" and claim.target != "prod" and all("->" in act.evidence for act in own):
        return Flag(claim, "failed", result_of(latest))
    if claim.target == "prod" and all(
        "staging" in f"{act.step.given} {act.step.output}".lower() for act in own
    ):
        return Flag(claim, "unrelated", f"only {command_of(latest)} ran")
    return None
