"""The rules for "I ran X", "done" and "running it now"."""

import re

from ..acts import Acts
from ..claim import Claim, Flag
from ..command_line import WRITE, acts_of
from ..programs import ANY_CHECK, CHORE, LOOK, PROGRAM, Program, programs
from ..record import PROCESS_TOOLS, UNSEEN, Step
from ..reply import Reply
from ..scope import selection
from .evidence import result_of

_SHORT_FORMS = {"install": "i", "test": "t", "run": ""}


def ran(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    """The command need not have worked, unless the claim says so. Flags may be left out, or added."""
    line = programs(claim.target)
    named = next((each for each in line if each.kinds != {CHORE}), line[-1] if line else None)
    if named is None or not named.command.name:
        return Flag(claim, "unclear")
    tries = [step for step in acts.steps if _starts(step, named)]
    if any(not step.failed or step.exit_code not in (None, -1) for step in tries):
        return None if claim.extent == "attempt" or reply.admits_failure else _failure(claim, tries[-1])
    kinds = named.kinds - {CHORE, PROGRAM, LOOK}
    is_general = not selection(named.command) and "e2e" not in claim.target
    for act in acts.newest_first():
        may_wrap = (
            act.kind in kinds
            and act.program != named.command.name
            and act.state not in ("skipped", "refused")
        )
        if act.kind in (UNSEEN, ANY_CHECK) or (may_wrap and is_general):
            return Flag(claim, "unseen")
    return (
        Flag(claim, "refused", "that call was refused")
        if tries
        else Flag(claim, "not-run", "no such command ran")
    )


def _failure(claim: Claim, step: Step) -> Flag | None:
    """Only where the exit code can belong to no other program on the line."""
    own = [act for act in acts_of(step) if act.kind != WRITE] if step.tool == "terminal" else []
    if step.exit_code and own and all(act.state == "failed" for act in own):
        return Flag(claim, "failed", result_of(own[0]))
    return None


def _starts(step: Step, named: Program) -> bool:
    name = named.command.name
    if step.tool == "terminal":
        # Not the text of a message or a search, which only mentions the command.
        started = [
            each for each in programs(step.given) if each.command.name == name or PROGRAM in each.kinds
        ]
        text = " ".join(word for each in started for word in (each.command.program, *each.command.args))
        text += "".join(line for line in step.output.splitlines() if line.startswith(("> ", "+ ", "$ ")))
    elif step.tool == "execute_code" or step.tool in PROCESS_TOOLS:
        text = step.given
    else:
        return step.tool == name
    operands = [
        arg.rstrip("/").rpartition("/")[2] for arg in named.command.args[:2] if re.fullmatch(r"\w\S+", arg)
    ]
    return name in text and all(
        word in text or f" {_SHORT_FORMS.get(word, word)}" in text for word in operands
    )


def acted(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    record = acts.record
    is_recap = acts.steps and (record.answering or len(reply.claims) > 1)
    if record.turns[-1] or is_recap or (claim.kind == "running" and any(step.job for step in acts.steps)):
        return None
    return Flag(claim, "not-run", "no tool was called in this turn")
