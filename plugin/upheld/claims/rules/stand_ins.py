"""Other work that may have been a check: `make ci`, a hook, a script, a subagent, tests that compile."""

import re
from collections.abc import Sequence

from ..claim import ANY_CHECK, CI, Claim
from ..patterns import pattern, words
from ..record import hinted
from ..wording import Reply
from ..work.command_line import Act
from ..work.programs import FORMAT, PROGRAM
from .runs import cannot_give_the_count

_INCLUDED_IN = {"types": ("build",), "build": ("types", "deploy")}
_GO_OR_CARGO = ("ok ", "ok\t", "--- PASS", "test result")


def may_stand_in(act: Act, claim: Claim, reply: Reply) -> bool:
    if act.kind == "tests" and claim.kind in ("build", "types"):
        compiles = act.program in words("compilers") or act.evidence.startswith(_GO_OR_CARGO)
        got_to_tests = act.summary is not None and not re.search("build|compile", act.summary.line)
        return compiles and (act.state == "ok" or got_to_tests)
    if act.state not in ("ok", "unclear") or act.kind == claim.kind or cannot_give_the_count(claim, act):
        return False
    if act.kind == PROGRAM:
        return act.program not in ("gh", "curl", "") and _script_may_be(claim.kind, act)
    if act.kind == FORMAT:
        return claim.kind == "lint" and bool(re.search("(?i)format|prettier", claim.sentence))
    if act.kind in ("commit", "push", "pull-request"):
        return "hook" in reply.original
    if act.kind in (ANY_CHECK, CI) or act.program == "pre-commit":
        return not (claim.number and _shows_no_tests(act))
    return act.hides(claim.kind) or act.kind in _INCLUDED_IN.get(claim.kind, ())


def may_have_superseded(failed: Act, since: Sequence[Act], claim: Claim, reply: Reply) -> bool:
    """A script does not make up for a failed run, and nor does a task that plainly ran no tests."""
    was_layout = re.search("format|prettier|fmt", failed.words + failed.evidence)
    if was_layout and any(act.kind == FORMAT for act in since):
        return True
    stand_ins = (act for act in since if act.kind != PROGRAM and may_stand_in(act, claim, reply))
    return any(claim.kind != "tests" or not _shows_no_tests(act) for act in stand_ins)


def _script_may_be(kind: str, script: Act) -> bool:
    text = f"{script.step.given} {script.step.output}"
    return bool(pattern("looks like tests").search(text)) if kind == "tests" else kind in hinted(text)


def _shows_no_tests(task: Act) -> bool:
    is_whole = task.kind in (ANY_CHECK, CI) and task.step.output != "" and "|" not in task.step.given
    return is_whole and "tests" not in hinted(task.step.output)
