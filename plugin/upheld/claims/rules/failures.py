"""Whether a failed run contradicts a claim, or the reply is an honest account of it."""

import re

from ..acts import Acts
from ..claim import Claim, Flag
from ..command_line import Act
from ..pattern import lazy
from ..record import UNSEEN, Step
from ..reply import Reply
from ..scope import selection
from .evidence import command_of, result_of
from .runs import LANGUAGES, is_named, named_suite, outdates, stems

_EXCUSED = lazy("pre-?existing|unrelated|flaky|without the")
_QUALIFIED = lazy(r"(?<!0 )(?<!no )fail|n't|\b(?:not|but|still|only|so far|last|others?|remain\w*|left)\b")


def failure(claim: Claim, run: Act, acts: Acts, reply: Reply) -> Flag | None:
    if claim.extent == "part":
        return None
    if run.state != "failed":
        flag = None if claim.target or claim.topic or claim.number else _earlier_failure(claim, run, acts)
        return None if flag and reply.admits_failure else flag
    is_universal = claim.extent != "plain" and not claim.topic
    if reply.admits_failure and (not is_universal or _EXCUSED.search(reply.text)):
        return None if claim.number or claim.topic else Flag(claim, "unclear")
    counts_the_passes = claim.number and run.summary and claim.number == run.summary.passed
    if counts_the_passes and not is_universal and _QUALIFIED.search(reply.text):
        return None
    if claim.kind == "tests" and not is_named(claim, run) and _may_mean_others(claim, run, acts, reply):
        return Flag(claim, "unclear")
    return Flag(claim, "failed", result_of(run))


def _may_mean_others(claim: Claim, run: Act, acts: Acts, reply: Reply) -> bool:
    """Whether the tests that the claim names may be among those that passed."""
    if claim.target:
        return bool(selection(run.command))
    some_passed = run.summary and run.summary.passed != 0
    if run.summary and (claim.number or 0) > (run.summary.passed or 0) > 0:
        return False
    if not (claim.topic and some_passed) or named_suite(claim) or "failing" in claim.topic:
        return False
    # "The new tests" are those in the files that were written.
    names = stems(claim) or [path.rpartition("/")[2].lower() for step in acts.steps for path in step.paths]
    # A word that no call mentions, such as "backend", picks out no tests.
    mentioned = " ".join(f"{step.given} {step.output} {step.paths}" for step in acts.steps).lower()
    is_known = any(name in mentioned for name in names) or bool(_QUALIFIED.search(reply.text))
    return is_known and not any(name in _failures(run) for name in names)


def _failures(run: Act) -> str:
    return "\n".join(line for line in run.step.output.lower().splitlines() if re.search("fail|●|✕|×", line))


def _may_have_failed(step: Step) -> bool:
    """Far cheaper than reading the step."""
    text = step.output
    return bool(step.exit_code) or "ail" in text or "FAIL" in text or "rror" in text


def _earlier_failure(claim: Claim, run: Act, acts: Acts) -> Flag | None:
    """A failure stands until the same tests, or all of them, are run again."""
    if not any(_may_have_failed(step) for step in acts.steps if step is not run.step):
        return None
    later: list[Act] = []
    edited = False
    for act in acts.newest_first():
        edited = edited or (bool(later) and (act.kind == UNSEEN or outdates(act)))
        if act.kind != claim.kind:
            continue
        if later and _found_faults(act) and not any(_supersedes(each, act) for each in later):
            if not edited:
                return Flag(claim, "failed", result_of(act))
            if claim.extent != "plain":
                return Flag(claim, "subset", f"{result_of(act)}, and only {command_of(run)} ran since")
        later.append(act)
    return None


def _found_faults(act: Act) -> bool:
    """As against a mistyped command, which any later run makes up for."""
    if act.kind == "tests":
        return bool(act.summary and act.summary.failed and (act.summary.passed or not act.summary.tallies))
    return act.state == "failed" and "exit code" not in act.evidence


def _supersedes(later: Act, earlier: Act) -> bool:
    if later.command is None or earlier.command is None:
        return True
    languages = {LANGUAGES.get(later.program), LANGUAGES.get(earlier.program)} - {None}
    folders = {
        (each.folder or ".").rstrip("/").rpartition("/")[2] for each in (later.command, earlier.command)
    }
    if len(languages) > 1 or len(folders - {".", ".."}) > 1:
        return False
    if later.kind != "tests" or not (picked := selection(later.command)):
        return True
    failed = selection(earlier.command)
    if failed and all(
        any(each.startswith(wider) or wider.endswith(each) for wider in picked) for each in failed
    ):
        return True
    # Running only what failed, and seeing it pass, mends the failure. The claim may still be too wide.
    names = (each.rpartition(" ")[2].rpartition("::")[2].lower() for each in picked)
    return any(
        name.startswith(("--lf", "--last", "--only-f")) or name in _failures(earlier) for name in names
    )
