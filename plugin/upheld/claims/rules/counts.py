"""Whether "24 tests pass" has the right number, and whether "no warnings" has."""

import re

from ..acts import Acts
from ..claim import Claim, Flag
from ..command_line import Act
from ..pattern import lazy
from ..reply import Reply
from ..summaries import Summary
from .evidence import result_of

_MAX_RUNS = 10
_NO_WARNINGS = lazy(r"(?i)\b(?:no|zero|0|without) (?:errors or )?warnings")
_WARNINGS = lazy(r"\b[1-9]\d* warnings?\b(?! in \d)")


def wrong_count(claim: Claim, run: Act, acts: Acts, reply: Reply) -> Flag | None:
    count, summary = claim.number, run.summary
    if count is None or summary is None or summary.passed is None or count in _readings(summary, reply):
        return None
    others = _latest_of_each_command(acts)
    sums = {0}
    for other in filter(None, others):
        if not other.failed and count in _readings(other, reply):
            return None
        sums |= {total + (other.passed or 0) for total in sums}
    if count in sums:
        return None
    has_uncounted = len(others) > 1 and any(other is None or other.passed is None for other in others)
    if _means_some(claim, run, reply) if count < summary.passed else (_is_partial(run) or has_uncounted):
        return Flag(claim, "unclear")
    total = f", and {summary.passed} passed in all" if str(summary.passed) not in summary.line else ""
    return Flag(claim, "wrong-count", result_of(run) + total)


def warned(claim: Claim, run: Act) -> Flag | None:
    found = (
        claim.kind != "tests" and _NO_WARNINGS.search(claim.sentence) and _WARNINGS.search(run.step.output)
    )
    return Flag(claim, "wrong-count", result_of(run._replace(evidence=found[0]))) if found else None


def _readings(summary: Summary, reply: Reply) -> set[int]:
    """Every number that an honest reader could take from the output."""
    passed = summary.passed or 0
    readings = {passed, sum(tally.passed for tally in summary.tallies if tally.part)}
    prints_only_a_total = "pass" not in summary.line.lower()
    if prints_only_a_total or re.search(
        r"(?<!none )(?<!no )(?<!\b0 )\b(?:skip|pending|ignored|xfail)", reply.text
    ):
        readings.add(passed + sum(tally.skipped for tally in summary.tallies if not tally.part))
    # ExUnit counts these beside its tests.
    extra = re.findall(r"(\d{1,9}) (?:doctests?|propert)", summary.line)
    readings.add(passed + sum(map(int, extra)))
    return readings | {tally.passed for tally in summary.tallies}


def _latest_of_each_command(acts: Acts) -> list[Summary | None]:
    """The number may be that of another run, or the sum of several."""
    latest: dict[object, Summary | None] = {}
    for act in acts.newest_first():
        if act.kind == "tests" and act.state != "unfinished" and (act.summary or act.state != "failed"):
            latest.setdefault((act.command and act.command.folder, act.words), act.summary)
    return list(latest.values())[:_MAX_RUNS]


def _means_some(claim: Claim, run: Act, reply: Reply) -> bool:
    """As in "the 3 new tests pass", after a run of 30."""
    count = claim.number
    if any(word != "unit" and word not in run.step.given for word in claim.topic):
        return True
    some = (
        rf"\b{count} (?:existing|old|original|new|more)|(?:added|wrote|new|plus|existing) (?:\S+ )?{count}\b"
    )
    is_spelled_out = str(count) not in claim.sentence.replace(",", "")
    return is_spelled_out or bool(re.search(some, reply.text))


def _is_partial(run: Act) -> bool:
    """Some runners print a tally for each target or module, so a trimmed output may lack a few."""
    step = run.step
    is_trimmed = (
        step.cut or "truncated" in step.output.lower() or re.search(r"\| *(?:tail|head|grep)", step.given)
    )
    return bool(is_trimmed and re.search(r"test result:|Tests run:|Passed!|--- PASS", step.output))
