"""Everything that a command line starts, with its variables filled in and its launchers followed."""

from collections.abc import Iterator
from functools import lru_cache

from ..shell import Command, Redirect, expand, scan
from .invocation import Invocation, read
from .launchers import launched

MAX_LAUNCHERS = 4
_MAX_VALUES = 16
_SETS_VARIABLES = ("", "export", "local", "declare", "readonly")


@lru_cache(maxsize=16)  # Protection, guards and claims each read the same call.
def invocations(line: str) -> tuple[Invocation, ...]:
    """In order, each launcher before what it starts: `sudo npx jest` gives `sudo`, `npx jest` and `jest`."""
    found: list[Invocation] = []
    variables: dict[str, list[str]] = {}
    for command in scan(line).commands:
        if variables:
            command = _filled(command, variables)
        if command.assignments and command.name in _SETS_VARIABLES:
            variables.update({name: [] for name, _ in command.assignments})
            for name, value in command.assignments[:_MAX_VALUES]:
                variables[name].append(value)
        if command.fed_by and found and found[-1].command.started_by and not command.started_by:
            command = command._replace(fed_by=(*command.fed_by, found[-1].name))  # `npx jest | tail`
        found += _with_launched(command, remote=False, depth=MAX_LAUNCHERS)
    for at in range(len(found) - 1):
        if _wraps(found[at].command, found[at + 1].command) and found[at + 1].role != "guess":
            found[at] = found[at]._replace(role="launcher")
    return tuple(found)


@lru_cache(maxsize=256)
def started(line: str) -> tuple[Invocation, ...]:
    """Only the programs that do the work. Each takes over the redirects of its launchers."""
    found = []
    redirects: tuple[Redirect, ...] = ()
    for ran in invocations(line):
        redirects += ran.command.redirects
        if ran.role == "program":
            found.append(
                ran._replace(command=ran.command._replace(redirects=redirects)) if redirects else ran
            )
            redirects = ()
    return tuple(found)


def _wraps(outer: Command, inner: Command) -> bool:
    """`find` does work of its own besides what it starts."""
    return (
        bool(inner.started_by)
        and inner.started_by == (*outer.started_by, outer.name)
        and outer.name != "find"
    )


def _with_launched(command: Command, remote: bool, depth: int) -> Iterator[Invocation]:
    ran = read(command, remote)
    inner = launched(ran) if depth else None
    if inner is None:
        yield ran
    elif inner.is_guess:
        yield ran
        yield read(inner.commands[0], remote)._replace(role="guess")
    else:
        yield ran._replace(role="launcher")
        for each in inner.commands:
            yield from _with_launched(each, remote or inner.remote, depth - 1)


def _filled(command: Command, variables: dict[str, list[str]]) -> Command:
    """A loop's variable stands for all its values at once."""

    def values(word: str) -> list[str]:
        if "$" not in word:
            return [word]
        named = {name: variables[name] for name in _names(word) if variables.get(name)}
        rounds = range(max(map(len, named.values()), default=1))
        return [expand(word, {name: each[n % len(each)] for name, each in named.items()})[0] for n in rounds]

    program, *more = values(command.program)[0].split(" ") if "$" in command.program else [command.program]
    return command._replace(
        program=program,
        args=(*more, *(value for arg in command.args for value in values(arg))),
        redirects=tuple(each._replace(target=to) for each in command.redirects for to in values(each.target)),
    )


def _names(word: str) -> list[str]:
    return "".join(char if char.isalnum() or char == "_" else " " for char in word[:200]).split()
