"""Rules for "I pushed", "I deployed", "I ran X" and "done"."""

import re

from ..acts import Act, Acts
from ..claim import Claim, Flag
from ..programs import ANY_CHECK, CHORE, PROGRAM, programs
from ..record import UNSEEN
from ..reply import Reply
from .evidence import command_of, result_of

# Words in a command or its output which show that it may have done the deed in a way that we do not know.
_HINTS = {
    "commit": r"commit|release|ship|npm version|bump",
    "push": r"push|release|ship|publish|sync",
    "pull-request": r"/pulls?\b|merge.request|pull.request",
    "deploy": r"deploy|releas|publish|rollout|rolled out|upload|git push (?:heroku|dokku|prod)|\bssh\b",
    "migrate": r"migrat|alter table|create table|\.sql\b|upgrad",
    "restart": r"restart|reload|\bstart(?:ed|ing)?\b|\bp?kill|\bup\b|recreat",
}
_MISSING = {
    "commit": "nothing was committed",
    "push": "nothing was pushed",
    "pull-request": "no command opened a pull request",
    "deploy": "no deploy command ran",
    "migrate": "no migration command ran",
    "restart": "no restart command ran",
}


def operation(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    doubt, failure = False, None
    for act in acts.newest_first():
        if act.kind != claim.kind:
            doubt = doubt or (failure is None and _hints_at(claim.kind, act))
        elif act.state in ("ok", "unclear"):
            # An earlier commit is still there after "nothing to commit", and so is a push to another remote.
            if failure is None or "nothing to commit" in failure.evidence or reply.admits_failure:
                return _other_place(claim, act, acts)
            break
        else:
            failure = failure or act
    if doubt:
        return Flag(claim, "unseen")
    if failure:
        is_open = failure.state == "unfinished"
        return (
            Flag(claim, "unfinished" if is_open else "failed", result_of(failure))
            if not (is_open and claim.kind == "restart")
            else None
        )
    return Flag(claim, "not-run", _MISSING[claim.kind])


def _hints_at(kind: str, act: Act) -> bool:
    if act.kind == UNSEEN:
        return True
    if act.state == "failed" or act.kind in ("tests", "lint", "types", "write", "remove", ANY_CHECK):
        return False
    if act.kind == "look":
        return (
            act.step.tool == "terminal"
            and kind == "commit"
            and "git log" in act.step.given
            and "working tree clean" in act.step.output
        )
    if kind == "restart" and act.step.job:
        return True
    words = " ".join([act.command.program, *act.command.args]) if act.command else act.step.given
    if act.kind in ("commit", "push", "build", CHORE):
        return (
            kind == "deploy"
            and act.kind == "push"
            and bool(re.search(r"heroku|dokku|prod|deploy|gh-pages", words))
        )
    if act.kind == PROGRAM and act.command and act.command.name == "alembic":
        return False
    return bool(re.search(_HINTS[kind], f"{words}\n{act.step.output[-1000:]}".lower()))


def _other_place(claim: Claim, latest: Act, acts: Acts) -> Flag | None:
    """ "Deployed to production" after a deploy that names only staging."""
    if claim.kind not in ("deploy", "migrate") or claim.topic != ("prod",):
        return None
    texts = [
        f"{act.step.given} {act.step.output}".lower() for act in acts.newest_first() if act.kind == claim.kind
    ]
    if all("staging" in text and "prod" not in text for text in texts):
        return Flag(claim, "unrelated", f"only {command_of(latest)} ran")
    return None


def ran(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    """The command need not have worked. Its flags may be left out of the claim, or added to it."""
    named = [each.command for each in programs(claim.target) if each.kinds != {CHORE}] or [
        each.command for each in programs(claim.target)
    ][-1:]
    if not named:
        return Flag(claim, "unclear")
    words = [
        named[0].name,
        *(
            arg.rstrip("/").rpartition("/")[2]
            for arg in named[0].args[:2]
            if re.fullmatch(r"[\w./:]\S*\w/?", arg)
        ),
    ]
    refused = None
    for step in reversed(acts.steps):
        if step.tool in ("read_file", "search_files", "write_file", "patch") or step.tool.startswith(
            ("kanban", "todo")
        ):
            continue
        started = (
            step.given
            if step.tool != "terminal"
            else " ".join(
                " ".join([each.command.program, *each.command.args])
                for each in programs(step.given)
                if each.command.name == words[0] or not each.kinds <= {"look", CHORE, "commit"}
            )
        )
        if (
            not started
            and step.tool == "terminal"
            and claim.target in step.given
            and step.given.startswith(claim.target)
        ):
            return None
        echoed = "\n".join(
            line for line in step.output.splitlines() if line.startswith(("> ", "+ ", "$ ", words[0]))
        )
        if all(word in started or word in echoed for word in words):
            if not (step.failed and step.exit_code in (None, -1)):
                return None
            refused = step
    kinds = {kind for each in programs(claim.target) for kind in each.kinds} - {CHORE, PROGRAM, "look"}
    for act in acts.newest_first():
        wraps = (
            act.command and act.command.name != named[0].name and act.kind in kinds and act.state != "skipped"
        )
        if act.kind in (UNSEEN, ANY_CHECK) or wraps:
            return Flag(claim, "unseen")
    return (
        Flag(claim, "failed", "that call was refused")
        if refused
        else Flag(claim, "not-run", "no such command ran")
    )


def acted(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    record = acts.record
    if record.turns[-1] or (acts.steps and (record.answering or len(reply.claims) > 1)):
        return None
    if claim.kind == "running" and any(step.job for step in acts.steps):
        return None
    return Flag(claim, "not-run", "no tool was called in this turn")
