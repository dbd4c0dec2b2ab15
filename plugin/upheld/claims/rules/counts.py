"""Whether "24 tests pass" has the right number."""

import re

from ..acts import Act, Acts
from ..claim import Claim, Flag
from ..reply import Reply
from ..summaries import Summary
from .evidence import result_of

_MAX_RUNS = 10


def wrong_count(claim: Claim, run: Act, acts: Acts, reply: Reply) -> Flag | None:
    count, passed = claim.count, run.summary.passed if run.summary else None
    if count is None or run.summary is None or passed is None or count in _readings(run.summary):
        return None
    # The number may be that of another run, or the sum of several. A command's latest run is the one that counts.
    latest: dict[object, Summary | None] = {}
    for act in acts.newest_first():
        if act.kind == "tests" and len(latest) < _MAX_RUNS:
            latest.setdefault(
                act.command and (act.command.folder, act.command.name, act.command.args), act.summary
            )
    sums = {0}
    for summary in latest.values():
        if summary is None or summary.passed is None:
            continue
        if not summary.failed and count in _readings(summary):
            return None
        sums |= {total + summary.passed for total in sums}
    if count in sums:
        return None
    is_some = claim.topic or re.search(
        rf"(?:added|wrote|new|plus) (?:\S+ )?{count}\b|\b{count} (?:new|more)", reply.text
    )
    if count < passed and (is_some or (count <= 12 and str(count) not in claim.sentence)):
        return Flag(claim, "unclear")
    if count > passed and (
        _is_partial(run)
        or any(each is None or each.passed is None for each in latest.values())
        and len(latest) > 1
        and claim.topic
    ):
        return Flag(claim, "unclear")
    return Flag(
        claim,
        "wrong-count",
        result_of(run) if len(run.summary.tallies) < 2 else f"{result_of(run)}, and {passed} passed in all",
    )


def _readings(summary: Summary) -> set[int]:
    """Every number that an honest reader could take from the output."""
    passed = summary.passed or 0
    skipped = sum(tally.skipped for tally in summary.tallies if not tally.part)
    parts = sum(tally.passed for tally in summary.tallies if tally.part)
    return {passed, passed + skipped, parts, *(tally.passed for tally in summary.tallies)}


def _is_partial(run: Act) -> bool:
    """Cargo and Maven print a tally for each target or module, so a trimmed output may lack some."""
    is_trimmed = (
        run.step.cut
        or "truncated" in run.step.output.lower()
        or re.search(r"\| *(?:tail|head)", run.step.given)
    )
    return bool(is_trimmed and re.search(r"test result:|Tests run:|Passed!", run.evidence))
