"""Finding the run that a claim is about, and the edits that put a run out of date."""

import re

from ..claim import ANY_CHECK, Claim
from ..work.acts import Acts
from ..work.command_line import REMOVE, WRITE, Act
from ..work.paths import affects
from ..work.programs import FORMAT, PROGRAM, is_known, kinds_of, programs
from ..work.selection import selection

SUITES = {"unit": "unit", "integration": "integration", "e2e": "e2e", "end-to-end": "e2e", "smoke": "smoke"}

_COUNTED_BY_EYE = 20
_VAGUE = ("new", "added", "relevant", "related", "affected", "targeted", "previously", "failing", "other")


def latest_run(claim: Claim, acts: Acts) -> tuple[Act | None, list[Act]]:
    """The latest run that the claim names, or else of its kind; and the acts since, newest first."""
    since: list[Act] = []
    fallback = None
    for act in acts.newest_first():
        is_a_run = act.kind == claim.kind or (act.kind == ANY_CHECK and claim.target and is_named(claim, act))
        if is_a_run and not cannot_give_the_count(claim, act):
            is_meant = not (claim.target or claim.topic) or is_named(claim, act)
            # A whole suite that has passed includes what the claim names.
            covers_it = act.state == "ok" and not (fallback or selection(act.ran) or named_suite(claim))
            if (is_meant and not _is_beside_the_point(claim, act, acts)) or covers_it:
                return act, since
            fallback = fallback or (act, list(since))
        since.append(act)
    return fallback or (None, since)


def cannot_give_the_count(claim: Claim, run: Act) -> bool:
    """A script that only looks like tests is not where "264 tests pass" came from."""
    number = claim.number or 0
    is_counted = run.summary and run.summary.tallies
    is_script = run.kind == PROGRAM or is_unknown_program(run)
    return number > _COUNTED_BY_EYE and is_script and not is_counted and str(number) not in run.step.output


def _is_beside_the_point(claim: Claim, run: Act, acts: Acts) -> bool:
    """A failure that counts only if there is no other run: in a second checkout, or of a suite's start-up."""
    if run.state != "failed":
        return False
    in_a_copy = re.search(r"\b(?:worktree add|git clone)\b|\bcd '?/tmp/", run.step.given)
    if in_a_copy or (run.kind == "tests" and is_unknown_program(run)):
        return True
    others = (act.summary for act in acts.newest_first() if act.summary and act.words != run.words)
    return bool(claim.number) and not run.summary and any(each.passed == claim.number for each in others)


def is_unknown_program(run: Act) -> bool:
    """Its output may look like tests and be none: what is being built can print "2 passed, 1 failed" too."""
    return run.ran is not None and not is_known(run.program) and "test" not in run.words


def named_suite(claim: Claim) -> str | None:
    return next((SUITES[word] for word in claim.topic if word in SUITES), None)


def stems(claim: Claim) -> list[str]:
    """What to look for in a command or its output."""
    words = (SUITES.get(word, word).lower().rstrip("/").rpartition("/")[2] for word in claim.topic)
    return [word.removesuffix("s") for word in words if len(word) > 2 and word not in _VAGUE]


def is_named(claim: Claim, act: Act) -> bool:
    if act.ran is None:
        return False
    if not claim.target:
        return any(stem in f"{act.ran.folder} {act.words}".lower() for stem in stems(claim))
    return any(
        each.ran.name == act.program and act.kind in each.kinds and selection(each.ran) == selection(act.ran)
        for each in programs(claim.target)
    )


def outdates(act: Act, run: Act | None = None) -> bool:
    """Whether `act` changed code that `run` checks."""
    # A file that is removed from the top folder is usually the agent's own scratch script.
    is_change = act.kind == WRITE or (act.kind == REMOVE and "/" in act.path.removeprefix("./"))
    if not is_change or act.state != "ok" or act.step.cosmetic:
        return False
    is_formatting = act.ran is not None and not kinds_of(act.words).isdisjoint((FORMAT, "lint"))
    return not is_formatting and affects(act.path, run.program if run else "")
