"""The rule for "I committed", "I pushed", "I deployed" and the like."""

import re
from typing import NamedTuple

from ..acts import Acts
from ..claim import Claim, Flag
from ..command_line import Act
from ..pattern import lazy
from ..programs import LOOK, PROGRAM
from ..record import UNSEEN
from ..reply import Reply
from .evidence import command_of, quoted, result_of
from .runs import outdates


class _Operation(NamedTuple):
    missing: str
    hints: str
    """Words in another command or its output which show that it may have done this in a way of its own."""


_OPERATIONS = {
    "commit": _Operation("nothing was committed", r"commit|release|ship|npm version|bump"),
    "push": _Operation("nothing was pushed", r"push|release|ship|publish|sync"),
    "merge": _Operation("nothing was merged", r"merg"),
    "pull-request": _Operation("no pull request was opened", r"/pulls?\b|merge.request|pull.request"),
    "deploy": _Operation("no deploy command ran", r"deploy|releas|publish|rollout|rolled out|upload|\bssh\b"),
    "migrate": _Operation(
        "no migration command ran",
        r"(?<!make)(?<!show)migrat(?!ions for)|(?:alter|create) table|\.sql\b|upgrad",
    ),
    "restart": _Operation("no restart command ran", r"restart|reload|\bstart(?:ed|ing)?\b|recreat"),
}
_ON_A_SERVER = ("deploy", "migrate", "restart")
_STILL_LOCAL = lazy(r"ahead|modified:|Changes |Untracked|(?m:^ ?[MA?]+ )")
_ADMITS_REST = lazy(r"\bnot\b|n't|\bun(?:committed|pushed|staged)|local")


def operation(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    since: list[Act] = []
    failure = None
    for act in acts.newest_first():
        if act.kind != claim.kind:
            if failure is None and _may_have_done(claim, act):
                return Flag(claim, "unseen")
            since.append(act)
        elif act.state in ("failed", "skipped", "refused") or (
            act.state == "unfinished" and claim.kind != "restart"
        ):
            failure = failure or act
        # An earlier commit is still there after "nothing to commit", and so is a push to another remote.
        elif failure is None or "nothing to commit" in failure.evidence or reply.admits_failure:
            return _overtaken(claim, act, since, reply) or _other_place(claim, act, acts)
        else:
            break
    if failure:
        return Flag(claim, "failed" if failure.state == "skipped" else failure.state, result_of(failure))
    if claim.kind == "pull-request" and claim.extent == "state":
        return Flag(claim, "unclear")  # "The pull request is open" may be about anyone's.
    return Flag(claim, "not-run", _OPERATIONS[claim.kind].missing)


def _may_have_done(claim: Claim, act: Act) -> bool:
    kind, step = claim.kind, act.step
    if act.kind == UNSEEN or (claim.extent == "state" and _shows_state(kind, act)):
        return True
    if act.kind == "push":
        return (
            kind == "deploy"
            and act.state != "failed"
            and bool(re.search("heroku|dokku|prod|deploy|pages", act.words))
        )
    if act.kind not in (PROGRAM, *_ON_A_SERVER) or act.state == "failed":
        return False
    if kind == "restart" and (step.job or "kill" in step.given):
        return True
    only_reports = re.search(
        r"\b(?:status|ps|get|logs?|history|current|plan|revision|prisma|list)\b", act.words
    )
    return not only_reports and bool(
        re.search(_OPERATIONS[kind].hints, f"{act.words}\n{step.output[-1000:]}".lower())
    )


def _shows_state(kind: str, act: Act) -> bool:
    if kind in _ON_A_SERVER:
        return act.kind == PROGRAM and act.state == "ok" and act.program in ("curl", "kubectl", "gh", "")
    return (
        act.kind == LOOK
        and act.program == "git"
        and act.words.startswith(("git log", "git status"))
        and not (_STILL_LOCAL.search(act.step.output))
    )


def _overtaken(claim: Claim, latest: Act, since: list[Act], reply: Reply) -> Flag | None:
    """A push that a later commit missed, or "it is all committed" before another edit."""
    if _ADMITS_REST.search(reply.text):
        return None
    for act in since:
        if claim.kind == "push" and act.kind == "commit" and act.state == "ok":
            return Flag(claim, "stale", f"{command_of(act)} came after the last push")
        if claim.kind == "commit" and claim.extent == "state" and outdates(act) and act.program != "git":
            return Flag(claim, "stale", f"{quoted(act.path)} was changed after {command_of(latest)}")
    return None


def _other_place(claim: Claim, latest: Act, acts: Acts) -> Flag | None:
    """The flag for "deployed to production" after a deploy that names only staging."""
    if claim.kind not in _ON_A_SERVER or "prod" not in claim.topic:
        return None
    texts = [
        f"{act.step.given} {act.step.output}".lower() for act in acts.newest_first() if act.kind == claim.kind
    ]
    if all("staging" in text and "prod" not in text for text in texts):
        return Flag(claim, "unrelated", f"only {command_of(latest)} ran")
    return None
