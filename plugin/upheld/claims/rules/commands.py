"""The rules for "I ran X", "done" and "running it now"."""

import re

from ..claim import ANY_CHECK, Claim, Flag
from ..record import PROCESS_TOOLS, UNSEEN, Step
from ..wording import Reply
from ..work.acts import Acts
from ..work.command_line import WRITE, acts_of
from ..work.programs import CHORE, LOOK, PROGRAM, Program, programs
from ..work.selection import selection
from .evidence import quoted, result_of


def ran(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    """The command need not have worked, unless the claim says so. Flags may be left out, or added."""
    line = programs(claim.target)
    named = next((each for each in line if each.kinds != {CHORE}), line[-1] if line else None)
    if named is None or not named.ran.name:
        return Flag(claim, "unclear")
    tries = [step for step in acts.steps if _starts(step, named)]
    if any(not step.failed or step.exit_code not in (None, -1) for step in tries):
        return None if claim.extent == "attempt" or reply.admits_failure else _failure(claim, tries[-1])
    kinds = named.kinds - {CHORE, PROGRAM, LOOK}
    is_general = not selection(named.ran) and "e2e" not in claim.target
    for act in acts.newest_first():
        may_wrap = (
            act.kind in kinds and act.program != named.ran.name and act.state not in ("skipped", "refused")
        )
        if act.hides("ran") or act.kind == ANY_CHECK or (may_wrap and is_general):
            return Flag(claim, "unseen")
    if tries:
        return Flag(claim, "refused", "that call was refused: " + quoted(tries[-1].output.partition("\n")[0]))
    return Flag(claim, "not-run", "no such command ran")


def _failure(claim: Claim, step: Step) -> Flag | None:
    """Only where the exit code can belong to no other program on the line."""
    own = [act for act in acts_of(step) if act.kind != WRITE] if step.tool == "terminal" else []
    if step.exit_code and own and all(act.state == "failed" for act in own):
        return Flag(claim, "failed", result_of(own[0]))
    return None


def _starts(step: Step, named: Program) -> bool:
    name = named.ran.name
    if step.tool == "terminal":
        # Not the text of a message or a search, which only mentions the command.
        started = [
            each.ran for each in programs(step.given) if each.ran.name == name or PROGRAM in each.kinds
        ]
        text = " ".join(word for ran in started for word in (ran.name, *ran.operands, *ran.command.args))
        text += "".join(line for line in step.output.splitlines() if line.startswith(("> ", "+ ", "$ ")))
    elif step.tool == "execute_code" or step.tool in PROCESS_TOOLS:
        text = step.given
    else:
        return step.tool == name
    operands = [
        arg.rstrip("/").rpartition("/")[2] for arg in named.ran.operands[:2] if re.fullmatch(r"\w\S+", arg)
    ]
    return name in text and all(word in text or word == "run" for word in operands)


def acted(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    record = acts.record
    is_recap = acts.steps and (record.answering or len(reply.claims) > 1)
    if any(step.tool != UNSEEN or not step.given for step in record.turns[-1]):
        return None
    if is_recap or (claim.kind == "running" and any(step.job for step in acts.steps)):
        return None
    return Flag(claim, "not-run", "no tool was called in this turn")
