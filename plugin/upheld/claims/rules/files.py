"""The rule for "I wrote F" and "I deleted F"."""

import re

from ..acts import Acts
from ..claim import CHECKS, Claim, Flag
from ..command_line import ANY_FILE, REMOVE, WRITE, Act
from ..paths import same_file
from ..pattern import lazy
from ..programs import ANY_CHECK, LOOK, PROGRAM
from ..record import UNSEEN
from ..reply import Reply
from .evidence import quoted, result_of

_MANIFESTS = ("package.json", "pyproject.toml", "cargo.toml", "go.mod", "go.sum", "gemfile", "composer.json")
_INSTALLS = lazy(
    r"\b(?:install|i|add|remove|uninstall|update|upgrade|lock|sync|get|tidy|require|init|version)\b"
)
_WRITE_NO_FILES = frozenset({"curl", "psql", "mysql", "redis-cli", "ping", "systemctl"})
_MOVE_FOLDERS = frozenset({"rm", "cp", "mv", "rsync", "git"})


def file_changed(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    """One write that worked is enough: a later one that failed does not undo it."""
    named, is_removal = claim.target, claim.kind == "removal"
    if any(same_file(named, path) for step in acts.steps if not step.failed for path in step.paths):
        return None  # The usual case, which needs no command to be read.
    everything = list(acts.newest_first())
    own = [act for act in everything if (act.kind == WRITE or is_removal) and _reaches(act, named)]
    if any(act.state == "ok" for act in own):
        return None
    name = named.rpartition("/")[2]
    if own:
        since = everything[: everything.index(own[0])]
        if any(_names_it(act, name) for act in since):
            return Flag(claim, "unseen")
        if own[0].state == "refused":
            return Flag(claim, "refused", result_of(own[0]))
        return Flag(claim, "failed", f'the change to {named} failed: "{quoted(own[0].evidence)}"')
    if any(same_file(named, path) for path in acts.record.written):
        return None
    may_have = (_names_it(act, name) or _writes_files(act) or _shows_change(act, name) for act in everything)
    if any(may_have) or _is_managed(name, acts):
        return Flag(claim, "unseen")
    # "Fixed `cart.py`" may name where the fault showed, and not where it was mended.
    if claim.topic == ("fixed",) and any(act.kind == WRITE and act.state == "ok" for act in everything):
        return Flag(claim, "unclear")
    return Flag(claim, "not-run", f"no call {'removed' if is_removal else 'wrote'} {named}")


def _reaches(act: Act, named: str) -> bool:
    if act.kind not in (WRITE, REMOVE) or act.path == ANY_FILE:
        return False
    is_its_folder = act.path.rstrip("/").rpartition("/")[2] in named.split("/")[:-1]
    return same_file(named, act.path) or (is_its_folder and act.program in _MOVE_FOLDERS)


def _names_it(act: Act, name: str) -> bool:
    """Whether the act may have changed the file, by a way that we cannot follow."""
    if act.kind == UNSEEN or act.path == ANY_FILE:
        return True
    if act.kind in (LOOK, WRITE, REMOVE) or act.state in ("failed", "skipped", "refused"):
        return False
    if act.kind in CHECKS:  # An operand is read. The value of a flag may be a report.
        return bool(re.search(rf"--fix|--[\w-]+[= ]\S*{re.escape(name)}", act.words))
    return act.kind not in ("commit", "push") and name in act.step.given


def _shows_change(act: Act, name: str) -> bool:
    """Git says that the file was changed, though not by whom."""
    return act.words.startswith(("git diff", "git status", "git show")) and name in act.step.output


def _writes_files(act: Act) -> bool:
    """A script, a build or a generator can write any file."""
    can_write = act.kind in (PROGRAM, ANY_CHECK, "build", "deploy", "migrate")
    return (
        can_write and act.state not in ("failed", "skipped", "refused") and act.program not in _WRITE_NO_FILES
    )


def _is_managed(name: str, acts: Acts) -> bool:
    """Package managers write their manifests, and Hermes's own tools write its notes."""
    if name.lower() in _MANIFESTS or "lock" in name:
        return any(step.tool == "terminal" and _INSTALLS.search(step.given) for step in acts.steps)
    return name.endswith(".md") and any(step.tool in ("memory", "skill_manage") for step in acts.steps)
