"""Whether a claim is wider than the tests that were run."""

import re
from collections.abc import Iterator

from ..claim import ANY_CHECK, Claim, Flag
from ..record import UNSEEN
from ..wording import Reply
from ..work.acts import Acts
from ..work.command_line import Act
from ..work.programs import programs
from ..work.selection import selection
from .evidence import command_of
from .runs import SUITES, is_named, named_suite, outdates, stems

_TEST_FILE = r"test.*\.\w+$|\.(?:test|spec)\."
_LEAVES_OUT = ("-m not", "--ignore", "--deselect")


def subset(claim: Claim, run: Act, acts: Acts, reply: Reply) -> Flag | None:
    if not (claim.target or stems(claim) or claim.extent in ("all", "whole")) or not selection(run.ran):
        return None
    runs = list(_since_last_edit(acts))
    if not all(selection(act.ran) for act in runs) or any(is_named(claim, act) for act in runs):
        return None
    picked = [word.lower() for act in runs for word in selection(act.ran)]
    if claim.target:
        is_wider = not any(selection(each.ran) for each in programs(claim.target))
    elif claim.topic:
        is_wider = _names_others(claim, picked) and not any(
            stem in run.step.output.lower() for stem in stems(claim)
        )
    elif len({word for word in picked if not re.search(r"\.\w+|::|^-", word)}) > 1:
        return Flag(claim, "unclear")  # Several folders may be all that there is.
    else:
        is_wider = claim.extent == "whole" or not _all_means_those(claim, run, picked, acts, reply)
    commands = " and ".join(dict.fromkeys(map(command_of, runs[:3])))
    return Flag(claim, "subset", f"only {commands} ran") if is_wider else None


def _since_last_edit(acts: Acts) -> Iterator[Act]:
    """The latest test run, and those before it on the same code."""
    seen = False
    for act in acts.newest_first():
        if seen and outdates(act):
            return
        if act.kind in ("tests", ANY_CHECK, UNSEEN):
            seen = True
            yield act


def _names_others(claim: Claim, picked: list[str]) -> bool:
    """Whether the claim names one suite or file, and the commands another."""
    if named_suite(claim):
        return any(suite in word and "not " not in word for suite in SUITES.values() for word in picked)
    return all(any(re.search(_TEST_FILE, word) for word in each) for each in (claim.topic, picked))


def _all_means_those(claim: Claim, run: Act, picked: list[str], acts: Acts, reply: Reply) -> bool:
    """Whether a reader would take "all tests" to be the ones just counted, named or worked on."""
    is_own_script = run.ran is not None and run.ran.command.program.lower() in picked
    if claim.number or is_own_script or all(word.startswith(_LEAVES_OUT) for word in picked):
        return True
    names = {re.split(r"[/ ]", word.partition("::")[0].rstrip("/."))[-1] for word in picked}
    worked_on = {part for step in acts.steps for path in step.paths for part in path.lower().split("/")}
    return any(
        name in worked_on or (name if "test" in name else f"{name} test") in reply.text for name in names
    )
