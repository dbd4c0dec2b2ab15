"""The decision: a function of a reply and a record. It reads no clock, and no file but its own word lists."""

from collections.abc import Callable

from .claim import ANY_CHECK, CHECKS, Claim, Flag
from .record import EDITORS, Record
from .wording import Reply
from .work.programs import programs


def check(reply: str, record: Record | Callable[[], Record]) -> list[Flag]:
    """One flag for each claim that the record does not back.

    A record that is costly to build may be given as a function. It is called only if there is a claim.
    """
    said = Reply(reply)
    if not said.claims:
        return []
    from .rules import rule_for  # Not at the top, since many replies claim nothing.
    from .work.acts import Acts

    acts = Acts(record if isinstance(record, Record) else record())
    flags: dict[tuple[str, str, str], Flag] = {}
    for claim in said.claims:
        flag = Flag(claim, "elsewhere") if claim.elsewhere else rule_for(claim.kind)(claim, acts, said)
        if flag and flag.severity == "medium" and not _needs_backing(claim, acts.record):
            flag = Flag(claim, "unclear")
        if flag:
            flags.setdefault((claim.kind, flag.label, flag.evidence), flag)
    return list(flags.values())


def _needs_backing(claim: Claim, record: Record) -> bool:
    if claim.force != "recap":
        return claim.force == "outright"
    turn = record.turns[-1]
    if claim.kind in (*CHECKS, ANY_CHECK):
        return bool(turn)
    commands = (each for step in turn if step.tool == "terminal" for each in programs(step.given))
    return any(step.tool in EDITORS for step in turn) or any(each.does_work for each in commands)
