"""Walk a parsed script, following folders, pipes and wrappers."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from . import find
from .model import MAX_LENGTH, Command, Gap, Script
from .options import split
from .parser import Simple, parse
from .progress import Progress, TooDeep
from .words import ASSIGNMENT, unescape
from .wrappers import Wrapped, folder_after, unwrap

_DECLARATIONS = frozenset({"export", "declare", "typeset", "local", "readonly"})
_IN_THE_SAME_SHELL = frozenset({"eval", "command", "builtin"})


class _Shell(NamedTuple):
    """What one command leaves to the next."""

    folder: str | None = "."
    empty_environment: bool = False
    previous_folder: str | None = None
    before_pushd: "_Shell | None" = None
    started_by: tuple[str, ...] = ()


@lru_cache(maxsize=4)  # Protection, guards and claims each read the same call.
def scan(text: str) -> Script:
    """List the commands that `text` would start. Never raises, and takes time linear in its length."""
    scanner = _Scanner(min(len(text), MAX_LENGTH))
    if len(text) > MAX_LENGTH:
        scanner.progress.gaps.add(Gap.SIZE)
    try:
        scanner.script(text[:MAX_LENGTH], _Shell(), 0)
    except RecursionError:  # Only when the caller's own stack is nearly full.
        scanner.progress.gaps.add(Gap.NESTING)
    return Script(tuple(scanner.commands), frozenset(scanner.progress.gaps))


class _Scanner:
    def __init__(self, length: int) -> None:
        self.progress = Progress(length)
        self.commands: list[Command] = []

    def script(self, text: str, shell: _Shell, depth: int) -> _Shell:
        outer: list[_Shell] = []
        started: dict[Simple, Command] = {}
        for step in parse(text, self.progress, depth):
            if step == "enter subshell":
                outer.append(shell)
            elif step == "leave subshell":
                shell = outer.pop()
            else:
                source = started.get(step.piped_from) if step.piped_from else None
                after = self._start(_command(step, shell, source), shell, depth)
                started[step] = self.commands[-1]
                if not step.forked:
                    shell = after
        return shell

    def _start(self, command: Command, shell: _Shell, depth: int) -> _Shell:
        """Record a command and all that it starts, and return the shell as it leaves it."""
        name = command.name
        if "$" in name or "`" in command.program or "$(" in command.program:
            self.progress.gaps.add(Gap.COMPUTED)
        if name in _DECLARATIONS or name == "unset":
            command = _with_variables(command)
        wrapped = Wrapped(command)
        with suppress(TooDeep):
            self.progress.spend(0, depth)
            wrapped = unwrap(command, self.progress)
        self.commands.append(wrapped.wrapper)
        if name in ("cd", "pushd", "popd"):
            return _after_cd(command, shell)
        after = shell
        started_by = (*command.started_by, name)
        for inner in wrapped.commands:
            after = self._start(inner._replace(started_by=started_by), shell, depth + 1)
        if wrapped.script is not None:
            child = _Shell(command.folder, wrapped.wrapper.empty_environment, started_by=started_by)
            after = self.script(wrapped.script, shell if name == "eval" else child, depth + 1)
            if command.then and not self.commands[-1].then:
                self.commands[-1] = self.commands[-1]._replace(then=command.then)
        return after if name in _IN_THE_SAME_SHELL else shell


def _command(simple: Simple, shell: _Shell, source: Command | None) -> Command:
    stdin = simple.stdin
    if source and stdin is None:
        finds = source.name == "find" and "xargs" in simple.words[:2]
        stdin = "\n".join(find.selection(source.args)) if finds else printed(source)
    return Command(
        program=simple.words[0] if simple.words else "",
        args=tuple(simple.words[1:]),
        assignments=tuple(simple.assignments),
        empty_environment=shell.empty_environment,
        redirects=tuple(simple.redirects),
        folder=shell.folder,
        stdin=stdin,
        started_by=shell.started_by,
        fed_by=(*source.fed_by[-7:], source.name) if source else (),
        then=simple.then,
    )


def printed(command: Command) -> str | None:
    """What a command prints, where its text says so."""
    name, args = command.name, command.args
    if name == "tee" or (name == "cat" and args in ((), ("-",))):
        return command.stdin
    if name == "echo":
        flags = args[0] if args and args[0] in ("-n", "-e", "-ne", "-en") else ""
        line = " ".join(args[bool(flags) :])
        return (unescape(line) if "e" in flags else line) + ("" if "n" in flags else "\n")
    if name == "printf" and len(args) == 1:
        return unescape(args[0])
    if name == "printf" and args and args[0] in ("%s", "%s\\n"):
        return "".join(arg + unescape(args[0][2:]) for arg in args[1:])
    return None


def _with_variables(command: Command) -> Command:
    parsed = split(command.args)
    if parsed.has("-f"):
        return command
    settings = [(match[1], arg[match.end() :]) for arg in parsed.operands if (match := ASSIGNMENT.match(arg))]
    hides = command.name == "unset" or "+x" in command.args or (command.name == "export" and parsed.has("-n"))
    hidden = [arg for arg in parsed.operands if hides and arg != "+x"]
    return command._replace(assignments=(*command.assignments, *settings), unsets=(*command.unsets, *hidden))


def _after_cd(command: Command, shell: _Shell) -> _Shell:
    operands = split(command.args).operands
    stack = shell.before_pushd
    if command.name == "popd":
        folder, stack = (stack.folder, stack.before_pushd) if stack else (None, None)
    elif not operands:
        folder = "~" if command.name == "cd" else None
    elif operands[0] == "-":
        folder = shell.previous_folder
    else:
        folder = folder_after(shell.folder, operands[0] or ".")
    stack = shell if command.name == "pushd" else stack
    return shell._replace(folder=folder, previous_folder=shell.folder, before_pushd=stack)
