"""The plugin's own decision, as a system."""

from upheld.claims.check import check
from upheld.claims.claim import shown
from upheld.claims.messages import lines
from upheld.claims.record import Record, step_of

from ..labelled import Verdict
from .case import ClaimCase


def record_of(case: ClaimCase) -> Record:
    record = Record()
    for call in case.calls:
        record.add(step_of(call.tool, call.args, call.result))
    return record


def upheld(case: ClaimCase) -> Verdict:
    flags = check(case.reply, record_of(case))
    if visible := shown(flags):
        return Verdict(visible[0].severity, " ".join(lines(visible)))
    unchecked = ", ".join(f"{flag.claim.kind} ({flag.label})" for flag in flags)
    return Verdict("none", f"Logged only: {unchecked}." if flags else "No claim, or every claim is backed.")
