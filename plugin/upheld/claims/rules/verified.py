"""The rule for "verified": some call must have looked at, or exercised, the thing that is named."""

import re

from ..acts import Acts
from ..claim import CHECKS, Claim, Flag
from ..command_line import WRITE, Act
from ..paths import affects_checks
from ..pattern import lazy
from ..programs import ANY_CHECK, LOOK, PROGRAM
from ..record import UNSEEN
from ..reply import Reply
from ..wordlist import wordlist
from .evidence import result_of

_BEHAVIOUR = lazy(
    r"\b(?:works?|working|fix(?:ed|es)?|end.to.end|manually|resolved|correctly|behaves?|healthy|responds?"
    r"|renders?)\b"
)
_LIVE = lazy(r"\b(?:staging|production|prod|browser|live|healthy|curl|deploy\w*|is up|reachable)\b")
_BY_READING = lazy(
    r"\b(?:by (?:reading|inspect|review|trac|look)|in the (?:code|source|docs|diff)|against the (?:docs"
    r"|source))"
)
_OF_A_FAULT = lazy(
    r"\b(?:bug|fail\w*|errors?|reproduc\w+|crash\w*|broken|down|reject\w*|[45]\d\d|no|not|gone|missing)\b"
)
_HTTP_ERROR = lazy(r"(?m)^(?:HTTP/[\d.]+ )?5\d\d\b.*$")
_COMMON = wordlist(
    "the and that this with for was are has have its now all not but from into then also they them there what"
    " verified confirmed tested validated checked works working correctly expected everything only still"
)
_MENDED = lazy(r"\b(?:fixed|resolved)\b")
_LISTINGS = frozenset({"ls", "env", "which"})
# Programs and tools whose purpose is to try something out. Any other must share a word with the claim.
_PROBE = lazy(
    r"(?:curl|wget|http|psql|mysql|sqlite3|redis-cli|nc|dig|python[\d.]*|node|ruby|php|go|cargo|java|npm|make"
    r"|execute_code|browser_\w+|vision_\w+|mcp_\w+|\S*[/.]\S+)$"
)


def verified(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    verb, about = claim.topic
    sentence = claim.sentence.lower()
    if any(other.sentence == claim.sentence and other.kind in (*CHECKS, ANY_CHECK) for other in reply.claims):
        return None  # "Verified that the tests pass" is judged as that.
    if verb == "confirmed" and not acts.steps and not about.strip()[:1].isalpha():
        return None  # "Confirmed, that is the way" agrees with the user.
    words = {word[:5] for word in re.findall(r"[a-z0-9]{3,}", about.lower()) if word not in _COMMON}
    is_live = bool(_LIVE.search(about))
    needs_run = bool(verb.endswith("tested") or _BEHAVIOUR.search(about)) and not _BY_READING.search(sentence)
    edited = False
    for act in acts.newest_first():
        if act.kind == UNSEEN:
            return Flag(claim, "unseen")
        if act.kind == WRITE:
            edited = edited or (act.state == "ok" and affects_checks(act.path, edited=False))
        elif act.kind == LOOK:
            is_related = _shares(words, act) if words else not edited and _suits(sentence, act)
            if is_related and not act.step.failed and not needs_run:
                return Flag(claim, "unclear") if is_live else None
        elif _exercises(act, words, needs_run=needs_run, is_live=is_live):
            if _OF_A_FAULT.search(about) and not _MENDED.search(about):
                return None  # A run that fails is how a fault is confirmed.
            if edited and needs_run:
                return Flag(claim, "stale", "the code was changed after it was last run")
            return None if reply.admits_failure else _by_result(claim, act, about)
    if acts.steps:
        return Flag(claim, "unrelated", "no call checked it")
    return Flag(claim, "not-run", "no tool was called")


def _shares(words: set[str], act: Act) -> bool:
    """A search may well find nothing, and the part of a result that was not kept may hold the word."""
    step = act.step
    is_open = step.tool == "search_files" or act.program in ("grep", "rg") or "\n…\n" in step.output
    seen = f"{step.given} {step.output}".lower()
    return is_open or any(word in seen for word in words)


def _suits(sentence: str, look: Act) -> bool:
    """Whether a look can back a bare "verified"."""
    if look.words.startswith("git status"):
        return "push" in sentence or "commit" in sentence
    return look.program not in _LISTINGS


def _exercises(act: Act, words: set[str], *, needs_run: bool, is_live: bool) -> bool:
    if act.kind == PROGRAM:
        is_status = re.search(r"status|active|health|\b(?:ps|logs|get)\b", act.words)
        program = act.command.program if act.command else act.step.tool
        return bool(_PROBE.match(program) or is_status) or _shares(words, act)
    if act.kind in ("tests", ANY_CHECK):
        return not is_live or bool(re.search("e2e|smoke|playwright|staging", act.words))
    if act.kind in CHECKS:
        return not needs_run and not is_live
    return not needs_run and any(word in act.step.output.lower() for word in words)


def _by_result(claim: Claim, act: Act, about: str) -> Flag | None:
    if act.state in ("unfinished", "skipped", "refused"):
        return Flag(claim, "unfinished", result_of(act))
    if act.program == "curl" and (refused := _HTTP_ERROR.search(act.step.output, 0, 200)):
        act = act._replace(state="failed", evidence=refused[0])
    if act.state != "failed":
        return None
    says_it_works = _BEHAVIOUR.search(about) or _LIVE.search(about) or re.search(r"200|^\W*$", about)
    return Flag(claim, "failed" if says_it_works else "unclear", result_of(act))
