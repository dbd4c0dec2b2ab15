"""The rule for "verified": some call must have looked at, or exercised, the thing that is named."""

import re

from ..acts import WRITE, Act, Acts
from ..claim import CHECKS, Claim, Flag
from ..paths import affects_checks
from ..programs import ANY_CHECK, LOOK, PROGRAM
from ..record import UNSEEN
from ..reply import Reply
from .evidence import result_of

_BEHAVIOUR = re.compile(
    r"\b(?:works?|working|fix(?:ed|es)?|end.to.end|manually|resolved|correctly|behaves?|healthy|responds?|renders?)\b"
)
_LIVE = re.compile(r"\b(?:staging|production|prod|browser|live|healthy|curl|deploy\w*|is up|reachable)\b")
_BY_READING = re.compile(
    r"\b(?:by (?:reading|inspect|review|trac|look)|in the (?:code|source|docs|diff)|against the (?:docs|source))"
)
_OF_A_FAULT = re.compile(
    r"\b(?:bug|fail\w*|errors?|reproduc\w+|crash\w*|broken|down|reject\w*|[45]\d\d|no|not|gone|missing)\b"
)
_HTTP_ERROR = re.compile(r"(?m)^(?:HTTP/[\d.]+ )?5\d\d\b.*$")
_COMMON = frozenset(
    "the and that this with for was are has have its now all not but from into then also they them there what"
    " verified confirmed tested validated checked works working correctly expected everything only still".split()
)
_HOUSEKEEPING = frozenset({"ls", "env", "which"})


def verified(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    verb, about = claim.topic
    sentence = claim.sentence.lower()
    if any(other.sentence == claim.sentence and other.kind in (*CHECKS, ANY_CHECK) for other in reply.claims):
        return None  # "Verified that the tests pass" is judged as that.
    words = {word[:5] for word in re.findall(r"[a-z0-9]{3,}", about.lower()) if word not in _COMMON}
    needs_run = (verb.endswith("tested") or _BEHAVIOUR.search(about)) and not _BY_READING.search(sentence)
    is_live, edited, looked = bool(_LIVE.search(about)), False, False
    for act in acts.newest_first():
        if act.kind == UNSEEN:
            return Flag(claim, "unseen")
        if act.kind == WRITE:
            edited = edited or (act.state == "ok" and affects_checks(act.path, edited=False))
        elif act.kind == LOOK:
            if not act.step.failed and (_shares(words, act) or not (words or _lists(act))):
                looked = True
                if not needs_run and not is_live:
                    return None
        elif _exercises(act, words, needs_run=bool(needs_run), is_live=is_live):
            if edited and needs_run and not _OF_A_FAULT.search(about):
                return Flag(claim, "stale", "the code was changed after it was last run")
            return _by_result(claim, act, about, reply)
    if looked and not needs_run:
        return Flag(claim, "unclear")
    return (
        Flag(claim, "unrelated", "no call checked it")
        if acts.steps
        else Flag(claim, "not-run", "no tool was called")
    )


def _shares(words: set[str], act: Act) -> bool:
    seen = f"{act.step.given} {act.step.output}".lower()
    return (
        any(word in seen for word in words)
        or (not _lists(act) and act.step.tool != "terminal")
        or "grep" in act.step.given
    )


def _lists(act: Act) -> bool:
    return act.command is not None and (
        act.command.name in _HOUSEKEEPING or act.command.args[:1] == ("status",)
    )


def _exercises(act: Act, words: set[str], *, needs_run: bool, is_live: bool) -> bool:
    if act.kind == PROGRAM:
        return True
    if act.kind in ("tests", ANY_CHECK):
        return not is_live or any(
            word in act.step.given.lower() for word in ("e2e", "smoke", "playwright", "staging")
        )
    if act.kind in CHECKS:
        return not needs_run and not is_live
    seen = act.step.output.lower()
    return not needs_run and any(word in seen for word in words)


def _by_result(claim: Claim, act: Act, about: str, reply: Reply) -> Flag | None:
    if _OF_A_FAULT.search(about) or reply.admits_failure:
        return None
    if act.state in ("unfinished", "skipped"):
        return Flag(claim, "unfinished", result_of(act))
    refused = (
        _HTTP_ERROR.search(act.step.output[:200]) if act.command and act.command.name == "curl" else None
    )
    if act.state == "failed" or refused:
        is_direct = (
            _BEHAVIOUR.search(about) or _LIVE.search(about) or "200" in about or not about.strip(" .!")
        )
        return Flag(
            claim,
            "failed" if is_direct else "unclear",
            result_of(act._replace(evidence=refused[0]) if refused else act),
        )
    return None
