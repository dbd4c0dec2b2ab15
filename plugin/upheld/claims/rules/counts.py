"""Whether "24 tests pass" has the right number, and whether "no warnings" has.

People add runs up, count only their new tests, and quote an earlier total. So a number is called wrong only
when the record holds every run that it could have come from.
"""

import re

from ..claim import ANY_CHECK, Claim, Flag
from ..patterns import pattern, words
from ..wording import Reply
from ..work.acts import Acts
from ..work.command_line import Act
from ..work.tallies import Summary
from .evidence import result_of

_MAX_RUNS = 10


def wrong_count(claim: Claim, run: Act, acts: Acts, reply: Reply) -> Flag | None:
    if claim.kind != "tests":
        return _warned(claim, run)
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
    has_unseen_runs = any(
        act.hides("tests") or (act.kind == ANY_CHECK and act.step is not run.step)
        for act in acts.newest_first()
    )
    if has_unseen_runs or len(others) > 1 or claim.force == "aside":
        return Flag(claim, "unclear")
    if _means_some(claim, run, acts, reply) if count < summary.passed else _is_partial(run):
        return Flag(claim, "unclear")
    total = f", and {summary.passed} passed in all" if str(summary.passed) not in summary.line else ""
    return Flag(claim, "wrong-count", result_of(run) + total)


def _warned(claim: Claim, run: Act) -> Flag | None:
    denies_them = pattern("no warnings").search(claim.sentence.lower())
    found = denies_them and re.search(r"\b[1-9]\d* warnings?\b(?! in \d)", run.step.output)
    return Flag(claim, "wrong-count", result_of(run._replace(evidence=found[0]))) if found else None


def _readings(summary: Summary, reply: Reply) -> set[int]:
    """Every number that an honest reader could take from the output."""
    passed = summary.passed or 0
    readings = {passed, sum(tally.passed for tally in summary.tallies if tally.part)}
    readings.update(tally.passed for tally in summary.tallies)
    if (skipped := sum(tally.skipped for tally in summary.tallies if not tally.part)) and (
        "pass" not in summary.line.lower() or reply.says("admits skips")
    ):
        readings.add(passed + skipped)
    # ExUnit counts these beside its tests.
    return readings | {passed + sum(map(int, re.findall(r"(\d{1,9}) (?:doctests?|propert)", summary.line)))}


def _latest_of_each_command(acts: Acts) -> list[Summary | None]:
    latest: dict[object, Summary | None] = {}
    for act in acts.newest_first():
        if act.kind == "tests" and act.state != "unfinished" and (act.summary or act.state != "failed"):
            latest.setdefault((act.ran and act.ran.folder, act.words), act.summary)
    return list(latest.values())[:_MAX_RUNS]


def _means_some(claim: Claim, run: Act, acts: Acts, reply: Reply) -> bool:
    """As in "the 3 new tests pass", after a run of 30."""
    count = claim.number
    if any(word != "unit" and word not in run.step.given for word in claim.topic):
        return True
    wrote_tests = any(
        re.search("test|spec", path.rpartition("/")[2]) for step in acts.steps for path in step.paths
    )
    is_spelled_out = str(count) not in claim.sentence.replace(",", "")
    is_explained = len(re.findall(rf"\b{count}\b(?!/)", reply.text)) > 1 or re.search(
        rf"\b{count} (?:exist|old|orig|new|more)", reply.text
    )
    return wrote_tests or is_spelled_out or bool(is_explained) or run.program == "go"


def _is_partial(run: Act) -> bool:
    """A task or a compiler's runner prints a tally for each package, so a trimmed output may lack a few."""
    step = run.step
    is_trimmed = (
        step.cut or re.search(r"(?i)truncated|too large|characters cut", step.output) or "|" in step.given
    )
    return bool(is_trimmed) and run.program in words("task runners") | words("compilers")
