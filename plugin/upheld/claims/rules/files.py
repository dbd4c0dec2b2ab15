"""The rule for "I wrote F" and "I deleted F"."""

import re

from ...text import one_line
from ..acts import REMOVE, WRITE, Act, Acts
from ..claim import Claim, Flag
from ..paths import same_file
from ..programs import LOOK, PROGRAM
from ..record import UNSEEN
from ..reply import Reply

_MANIFESTS = ("package.json", "pyproject.toml", "cargo.toml", "go.mod", "go.sum", "gemfile", "composer.json")
_INSTALLS = re.compile(
    r"\b(?:install|i|add|remove|uninstall|update|upgrade|lock|sync|get|tidy|require|init|version)\b"
)
_ONLY_READ = frozenset({"curl", "psql", "mysql", "redis-cli", "ping", "systemctl"})


def file_changed(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    """One write that worked is enough: a later one that failed does not undo it."""
    wanted = (WRITE,) if claim.kind == "file" else (REMOVE, WRITE)
    everything = list(acts.newest_first())
    own = [
        act for act in everything if act.kind in wanted and act.path != "*" and _reaches(act, claim.target)
    ]
    if any(act.state == "ok" for act in own):
        return None
    if not own and any(same_file(claim.target, path) for path in acts.record.written):
        return None
    since = everything[: everything.index(own[0])] if own else everything
    if any(_may_have_written(act, claim, after_failure=bool(own)) for act in since):
        return Flag(claim, "unseen")
    name = claim.target.rpartition("/")[2].lower()
    if (name in _MANIFESTS or "lock" in name) and any(
        _INSTALLS.search(step.given) for step in acts.steps if step.tool == "terminal"
    ):
        return Flag(claim, "unseen")
    if own:
        return Flag(
            claim, "failed", f'the change to {claim.target} failed: "{one_line(own[0].evidence, 160)}"'
        )
    # "Fixed `cart.py`" may name where the fault showed, and not where it was mended.
    if claim.topic == ("fixed",) and any(act.kind == WRITE and act.state == "ok" for act in everything):
        return Flag(claim, "unclear")
    return Flag(claim, "not-run", f"no call {'wrote' if claim.kind == 'file' else 'removed'} {claim.target}")


def _reaches(act: Act, named: str) -> bool:
    if same_file(named, act.path):
        return True
    moves_folders = act.command is not None and act.command.name in ("rm", "cp", "mv", "rsync", "git")
    return moves_folders and act.path.rstrip("/").rpartition("/")[2] in named.split("/")[:-1]


def _may_have_written(act: Act, claim: Claim, *, after_failure: bool) -> bool:
    if act.kind == UNSEEN or act.path == "*":
        return True
    if act.kind in (LOOK, WRITE, REMOVE) or act.state in ("failed", "skipped"):
        return False
    name = claim.target.rpartition("/")[2]
    if act.kind in ("tests", "types", "commit", "push"):
        return f"={name}" in act.step.given or (
            act.kind == "commit" and f"/{name}" in act.step.output and " mode " in act.step.output
        )
    if name in act.step.given and act.kind != "lint":
        return True
    if act.kind == "lint":
        return any(word in act.step.given for word in ("fix", "format", "fmt", "--write", "black"))
    return not after_failure and (
        act.kind != PROGRAM or not act.command or act.command.name not in _ONLY_READ
    )
