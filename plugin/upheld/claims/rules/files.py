"""The rule for "I wrote F" and "I deleted F"."""

import re

from ..claim import ANY_CHECK, CHECKS, Claim, Flag
from ..wording import Reply
from ..work.acts import Acts
from ..work.command_line import REMOVE, WRITE, Act
from ..work.paths import ANY_FILE, same_file
from ..work.programs import LOOK, PROGRAM
from .evidence import quoted, result_of

_MANIFESTS = ("package.json", "pyproject.toml", "cargo.toml", "go.mod", "go.sum", "gemfile", "composer.json")
_INSTALLS = r"\b(?:install|i|add|remove|uninstall|update|upgrade|lock|sync|get|tidy|require|init|version)\b"
_WRITE_NO_FILES = frozenset({"curl", "psql", "mysql", "redis-cli", "ping", "systemctl"})
_MOVE_FOLDERS = frozenset({"rm", "cp", "mv", "rsync", "git"})


def file_changed(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    """One change that worked is enough: a later one that failed does not undo it."""
    named, kind = claim.target, REMOVE if claim.kind == "removal" else WRITE
    written = [*acts.record.written, *(path for step in acts.steps if not step.failed for path in step.paths)]
    name = named.rstrip("/").rpartition("/")[2].partition(":")[0]
    if kind == WRITE and any(same_file(named, path) for path in written if name.lower() in path.lower()):
        return None  # The usual case, which needs no command to be read.
    own: list[Act] = []
    may_have = False
    for act in acts.newest_first():
        if act.kind == kind and _reaches(act, named):
            if act.state == "ok":
                return None
            own.append(act)
        elif not own and (act.hides(claim.kind) or _names_it(act, name, kind)):
            return Flag(claim, "unseen")
        may_have = may_have or _writes_files(act, kind)
    if own and own[0].state == "refused":
        return Flag(claim, "refused", result_of(own[0]))
    if own:
        return Flag(claim, "failed", f'the change to {named} failed: "{quoted(own[0].evidence)}"')
    # "Fixed `cart.py`" may name where the fault showed, and "the old folder" may be a description.
    if may_have or _is_managed(name, acts) or (written and claim.topic == ("fixed",)) or named.endswith("/"):
        return Flag(claim, "unclear")
    return Flag(claim, "not-run", f"no call {'wrote' if kind == WRITE else 'removed'} {named}")


def _reaches(act: Act, named: str) -> bool:
    is_its_folder = act.path.rstrip("/").rpartition("/")[2] in named.split("/")[:-1]
    return act.path != ANY_FILE and (
        same_file(named, act.path) or (is_its_folder and act.program in _MOVE_FOLDERS)
    )


def _names_it(act: Act, name: str, kind: str) -> bool:
    """Whether the act may have changed the file, by a way that we cannot follow, or Git shows it changed."""
    if act.kind == LOOK or act.kind in ("commit", "merge"):
        return act.program == "git" and name in act.step.output
    if act.kind in (WRITE, REMOVE) or not act.may_have_worked:
        return act.path == ANY_FILE
    if act.kind in CHECKS:  # An operand is read. The value of a flag may be a report.
        return bool(re.search(rf"--fix|--[\w-]+[= ]\S*{re.escape(name)}", act.words))
    return act.kind != "push" and act.program != name and name in act.step.given


def _writes_files(act: Act, kind: str) -> bool:
    """A script, a build or a generator can write any file. Few remove one."""
    if kind == REMOVE:
        return "clean" in act.words
    can_write = act.kind in (PROGRAM, ANY_CHECK, "build", "deploy", "migrate")
    return can_write and act.may_have_worked and act.program not in _WRITE_NO_FILES


def _is_managed(name: str, acts: Acts) -> bool:
    """Package managers write their manifests, and Hermes's own tools write its notes."""
    if name.lower() in _MANIFESTS or "lock" in name:
        return any(step.tool == "terminal" and re.search(_INSTALLS, step.given) for step in acts.steps)
    return name.endswith(".md") and any(step.tool in ("memory", "skill_manage") for step in acts.steps)
