"""Which branches a command line pushes, commits to or deletes."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .invocation import Invocation

BRANCH_ACTS = (
    "push",
    "force-push",
    "force-with-lease",
    "commit",
    "merge",
    "rebase",
    "create",
    "delete",
    "remote-delete",
)
EVERY_BRANCH = "*"
_CURRENT = ("HEAD", "@")
_CREATING = {
    "checkout": ("-b", "-B", "--orphan"),
    "switch": ("-c", "-C", "--create", "--orphan"),
    "worktree": ("-b", "-B"),
}
_ON_CURRENT = {"commit": "commit", "cherry-pick": "commit", "revert": "commit", "merge": "merge"}


class Checkout(NamedTuple):
    branch: str
    """Empty on a detached HEAD."""
    pushes_to: str
    """Where a bare `git push` goes."""


class BranchAct(NamedTuple):
    act: str
    branch: str | None
    """None where it depends on a checkout that cannot be seen."""
    ran: Invocation


def branch_acts(
    ran: Sequence[Invocation], checkout: Callable[[str | None], Checkout | None]
) -> list[BranchAct]:
    """`checkout` is asked about a folder only if the command line has not switched branches there."""
    switched: dict[str | None, Checkout | None] = {}
    acts = []
    for each in ran:
        if each.name in ("gh", "glab") and each.operands[1:2] == ("checkout",):
            switched[each.folder] = None
        if each.name != "git" or not each.operands or each.is_rehearsal:
            continue

        def current(each: Invocation = each) -> Checkout | None:
            if each.folder in switched or each.remote:
                return switched.get(each.folder)
            return checkout(each.folder)

        acts += [BranchAct(act, branch, each) for act, branch in _acts(each, current)]
        if (branch := _branch_after(each)) is not None:
            switched[each.folder] = None if branch == "-" or "$" in branch else Checkout(branch, branch)
    return acts


def _branch_after(ran: Invocation) -> str | None:
    """The branch that a command leaves checked out. None if it stays on the same one."""
    match ran.operands:
        case ["switch" | "checkout", *_]:
            return _switches_to(ran)
        case ["branch", name] if not ran.flags.isdisjoint(("-m", "-M", "--move")):
            return name
        case ["rebase", _, name] if "--onto" not in ran.flags:
            return name
    return None


def _created(ran: Invocation) -> str:
    """The name of the branch that a command makes, if any."""
    verb, *names = ran.operands
    if verb == "branch":
        return names[0] if names and ran.flags <= {"-f", "-t", "--track", "--no-track", "-C", "-c"} else ""
    for flag, value in ran.values:
        # `git -c a.b=c switch x` has such a flag too, but before the verb.
        if flag in _CREATING.get(verb, ()) and any(arg.endswith(value) for arg in ran.subcommand):
            return value
    return ""


def _switches_to(ran: Invocation) -> str | None:
    if created := _created(ran):
        return created
    if "--detach" in ran.flags:
        return ""
    if len(ran.operands) != 2 or "--" in ran.command.args:
        return None
    name = ran.operands[1]
    is_file = ran.operands[0] == "checkout" and (
        name == "." or (name.rpartition(".")[2].isalpha() and "." in name)
    )
    return None if is_file else name


def _acts(ran: Invocation, current: Callable[[], Checkout | None]) -> Iterator[tuple[str, str | None]]:
    verb, *operands = ran.operands
    if verb == "push":
        yield from _pushes(ran, operands[1:], current)
    elif created := _created(ran):
        yield "create", None if "$" in created else created
    elif verb == "branch" and "-d" in ran.flags:
        yield from (("delete", name) for name in operands)
    elif verb == "rebase" and len(operands) == 2:
        yield "rebase", operands[1]
    elif (verb in _ON_CURRENT or verb == "rebase") and "--abort" not in ran.flags:
        checkout = current()
        yield _ON_CURRENT.get(verb, verb), checkout.branch if checkout else None


def _pushes(
    ran: Invocation, refspecs: list[str], current: Callable[[], Checkout | None]
) -> Iterator[tuple[str, str | None]]:
    if not ran.flags.isdisjoint(("--all", "--mirror", "--branches")):
        refspecs = ["+*" if "--mirror" in ran.flags else EVERY_BRANCH]
    elif not refspecs and "--tags" not in ran.flags:
        refspecs = [""]
    for refspec in refspecs:
        source, colon, target = refspec.removeprefix("+").partition(":")
        branch: str | None = (target or source or (EVERY_BRANCH if colon else "")).removeprefix("refs/heads/")
        if not branch or branch in _CURRENT or "--show-current" in branch or "--abbrev-ref" in branch:
            checkout = current()
            branch = (checkout.branch if refspec else checkout.pushes_to) if checkout else None
        elif "$" in branch[:1]:
            branch = None
        yield "push", branch
        if "--force" in ran.flags or refspec.startswith("+"):
            yield "force-push", branch
        if "--force-with-lease" in ran.flags:
            yield "force-with-lease", branch
        if "--delete" in ran.flags or (target and not source):
            yield "remote-delete", branch
            yield "delete", branch
