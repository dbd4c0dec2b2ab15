"""The rule for "verified": some call must have looked at, or exercised, the thing that is named."""

import re

from ..claim import ANY_CHECK, CHECKS, Claim, Flag
from ..patterns import pattern
from ..wording import Reply
from ..work.acts import Acts
from ..work.command_line import WRITE, Act
from ..work.paths import affects
from ..work.programs import LOOK, PROGRAM
from .evidence import result_of

_MANY_CALLS = 8
"""Among more than this, one has surely looked at the thing, in words that the claim does not share."""
_LISTINGS = frozenset({"ls", "env", "which"})
# Programs and tools whose purpose is to try something out. Any other must share a word with the claim.
_PROBE = (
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
    about = about.lower()
    words = {
        word[:5] for word in re.findall(r"[a-z0-9]{3,}", about) if not pattern("says nothing").fullmatch(word)
    }
    is_live, says_it_works = (bool(pattern(name).search(about)) for name in ("live system", "behaviour"))
    needs_run = (verb.endswith("tested") or says_it_works) and not pattern("by reading").search(sentence)
    if len(acts.steps) > _MANY_CALLS:
        return Flag(claim, "unclear")
    edited = False
    for act in acts.newest_first():
        if act.hides("verified"):
            return Flag(claim, "unseen")
        if act.kind == WRITE:
            edited = edited or (act.state == "ok" and affects(act.path) and not act.step.cosmetic)
        elif act.kind == LOOK:
            is_related = (
                (about.lstrip()[:1] in ":—" or _shares(words, act))
                if words
                else not edited and _suits(sentence, act)
            )
            if is_related and not act.step.failed and not needs_run:
                return Flag(claim, "unclear") if is_live else None
        elif _exercises(act, words, needs_run=needs_run, is_live=is_live):
            if pattern("a fault").search(about):
                return None  # A run that fails is how a fault is confirmed.
            if edited and needs_run:
                return Flag(claim, "stale", "the code was changed after it was last run")
            needs_success = says_it_works or is_live or bool(re.search(r"200|^\W*$", about))
            return None if reply.admits_failure else _by_result(claim, act, needs_success)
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
        program = act.ran.command.program if act.ran else act.step.tool
        return bool(re.match(_PROBE, program) or is_status) or _shares(words, act)
    if act.kind in ("tests", ANY_CHECK):
        return not is_live or bool(re.search("e2e|smoke|playwright|staging", act.words))
    if act.kind in CHECKS:
        return not needs_run and not is_live
    return not needs_run and any(word in act.step.output.lower() for word in words)


def _by_result(claim: Claim, act: Act, needs_success: bool) -> Flag | None:
    if act.state in ("unfinished", "skipped", "refused"):
        return Flag(claim, "unfinished", result_of(act))
    if act.program == "curl" and (refused := pattern("http error").search(act.step.output, 0, 200)):
        act = act._replace(state="failed", evidence=refused[0])
    if act.state != "failed":
        return None
    return Flag(claim, "failed" if needs_success else "unclear", result_of(act))
