"""The command inside a command: `npx jest`, `python -m pytest`, `ssh host make`, `some-wrapper git push`."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from ..shell import Command, folder_after, scan, split
from . import programs
from .invocation import Invocation

# What `pnpm`, `yarn` and `bun` do themselves. Any other word names a script or a package's program.
_OWN_VERBS = frozenset({"run", "install", "add", "remove", "test", "link", "unlink", "rm", "env", "patch"})
_LAUNCHING_VERBS = ("run", "exec", "x")
_SHELL_WRAPPERS = programs.SHELLS | {"sudo", "env", "timeout", "time", "nice", "xargs", "uv", "uvx", "poetry"}
_MAX_OWN_WORDS = 8


class Launched(NamedTuple):
    commands: Sequence[Command]
    remote: bool = False
    is_guess: bool = False


def launched(ran: Invocation) -> Launched | None:
    """What this command starts, beyond the wrappers that the shell scanner follows."""
    if not ran.command.args:
        return None
    if ran.stem in programs.INTERPRETERS:
        return _by_interpreter(ran, ran.command.args)
    if ran.stem in programs.STARTS_OTHERS:
        return _by_launcher(ran)
    return None if programs.is_known(ran.stem) else _by_unknown_program(ran)


def _by_interpreter(ran: Invocation, args: Sequence[str]) -> Launched | None:
    if ran.stem in ("python", "coverage"):
        parsed = split(args, "-W -X -c --rcfile --source --data-file", options_first=True)
        if args and args[0].startswith("-m") and args[0] != "-m":
            return _starts(ran, [args[0][2:], *args[1:]])
        if parsed.has("-m"):
            return _starts(ran, parsed.operands)
    else:
        parsed = split(args, "-r -I -o --require --import --loader", options_first=True)
    if parsed.has("-c", "-e", "-p", "-n", "-l", "--check", "--test", "--eval") or parsed.operands[:1] == [
        "-"
    ]:
        return None
    # `bash build.sh` is `./build.sh`, so the interpreter is not listed among its wrappers.
    return Launched([_inner(ran.command, parsed.operands)]) if parsed.operands else None


def _by_launcher(ran: Invocation) -> Launched | None:
    name, args, operands = ran.stem, ran.command.args, ran.operands
    if name == "coverage" and args[0] == "run":
        return _by_interpreter(ran, args[1:])
    if name in ("kubectl", "oc") and operands[:1] == ("exec",) and "--" in args:
        return _elsewhere(ran, shlex.join(args[args.index("--") + 1 :]))
    if name == "ssh" and len(operands) == 1 and ran.command.stdin:
        return _elsewhere(ran, ran.command.stdin)
    verbs = [
        word for at, word in enumerate(operands) if at not in ran.maybe_values or word in _LAUNCHING_VERBS
    ]
    for count in range(min(len(verbs), 2) + 1):
        key = " ".join((name, *verbs[:count]))
        if (valued := programs.LAUNCHERS.get(key, programs.REMOTE.get(key))) is None:
            continue
        rest = args[args.index(verbs[count - 1]) + 1 :] if count and verbs[count - 1] in args else args
        words = split(rest, valued, options_first=True).operands
        if key in programs.REMOTE:  # The first word names the host or the container.
            return _elsewhere(ran, " ".join(words[1:]) if name == "ssh" else shlex.join(words[1:]))
        return _starts(ran, words)
    return _by_bare_name(ran) if name in ("pnpm", "yarn", "bun") else None


def _by_bare_name(ran: Invocation) -> Launched | None:
    """`pnpm vitest` and `yarn run jest` start a package's program, unless a script has that name."""
    name, *rest = ran.operands or ("",)
    if name == "run" and rest and programs.is_known(rest[0]):
        name = rest[0]
    if name in _OWN_VERBS or name not in ran.command.args:
        return None
    found = _starts(ran, ran.command.args[ran.command.args.index(name) :])
    return found and found._replace(is_guess=not programs.is_known(name))


def _by_unknown_program(ran: Invocation) -> Launched | None:
    """Wrappers are too many to list, but they share three shapes, each ending in a program that we know.

    They are `wrapper -x -- PROGRAM`, `wrapper run -x PROGRAM` and `wrapper -x PROGRAM ARGUMENT`.
    """
    args = ran.command.args
    if "--" in args[:-1]:
        words = args[args.index("--") + 1 :]
        has_verb = not set(_LAUNCHING_VERBS).isdisjoint(ran.operands[:2])
        return _starts(ran, words) if has_verb or _is_program(words[0]) else None
    has_verb = False
    for at, word in enumerate(args[:_MAX_OWN_WORDS]):
        flag = args[at - 1] if at and args[at - 1].startswith("-") else ""
        if _is_program(word) and (has_verb or not flag.startswith("--") or "=" in flag):
            is_alone = at + 1 == len(args) and not has_verb and word not in programs.RUNS_ALONE
            return None if is_alone else _starts(ran, args[at:])
        if word in _LAUNCHING_VERBS:
            has_verb = True
        elif not (word.startswith("-") or "=" in word or word == "." or flag):
            break
    return None


def _is_program(word: str) -> bool:
    name = word.rpartition("/")[2] if "bin/" in word else word.removeprefix("./")
    return programs.is_known(name) and name not in programs.ALSO_WORDS


def _starts(ran: Invocation, words: Sequence[str]) -> Launched | None:
    command = ran.command
    while words and "=" in words[0] and words[0].partition("=")[0].isidentifier():  # `cross-env CI=1 jest`
        name, _, value = words[0].partition("=")
        command, words = command._replace(assignments=(*command.assignments, (name, value))), words[1:]
    if not words:
        return None
    if len(words) == 1 and " " in words[0]:
        return _in_shell(ran, words[0])
    if words[0].rpartition("/")[2] in _SHELL_WRAPPERS:
        return _in_shell(ran, shlex.join(words))
    program = words[0][:1] + words[0][1:].partition("@")[0]  # Without a version, as in `npx jest@29`.
    inner = _inner(command, [program, *words[1:]])
    return Launched([inner._replace(started_by=(*command.started_by, ran.stem))])


def _inner(command: Command, words: Sequence[str]) -> Command:
    return command._replace(program=words[0], args=tuple(words[1:]), redirects=())


def _elsewhere(ran: Invocation, line: str) -> Launched | None:
    found = _in_shell(ran, line)
    return found and found._replace(remote=True)


def _in_shell(ran: Invocation, line: str) -> Launched | None:
    outer = ran.command
    inner = [
        each._replace(
            started_by=(*outer.started_by, ran.stem, *each.started_by),
            folder=outer.folder
            if each.folder == "."
            else each.folder and folder_after(outer.folder, each.folder),
        )
        for each in scan(line).commands
    ]
    if not inner:
        return None
    inner[0] = inner[0]._replace(stdin=inner[0].stdin or outer.stdin)
    inner[-1] = inner[-1]._replace(then=outer.then)
    return Launched(inner)
