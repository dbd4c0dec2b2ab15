"""The decision: a function of a reply and a record. It reads no file and no clock."""

from collections.abc import Callable

from .claim import Flag
from .record import Record
from .reply import Reply


def check(reply: str, record: Record | Callable[[], Record]) -> list[Flag]:
    """One flag for each claim that the record does not back.

    A record that is costly to build may be given as a function. It is called only if there is a claim.
    """
    said = Reply(reply)
    if not said.claims:
        return []
    from .acts import Acts  # Not at the top, since many replies claim nothing.
    from .rules import rule_for

    acts = Acts(record if isinstance(record, Record) else record())
    flags: dict[tuple[str, str, str], Flag] = {}
    for claim in said.claims:
        flag = Flag(claim, "elsewhere") if claim.elsewhere else rule_for(claim.kind)(claim, acts, said)
        if flag:
            flags.setdefault((claim.kind, flag.label, flag.evidence), flag)
    return list(flags.values())
