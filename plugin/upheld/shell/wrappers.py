"""Programs whose job is to start another: `sudo`, `env`, `xargs`, `bash -c` and the like."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from . import find
from .model import Command, Gap
from .options import Arguments, split
from .progress import Progress
from .words import ASSIGNMENT

_SHELLS = frozenset({"sh", "bash", "dash", "zsh", "ksh", "ash"})
_UV_FLAGS = "-p --python --with --from --project --directory --extra --group --package --env-file"

# Each wrapper's flags that take a value.
_WRAPPERS = {
    "builtin": "",
    "busybox": "",
    "caffeinate": "-t -w",
    "command": "",
    "doas": "-u -C",
    "env": "-u --unset -C --chdir -S --split-string",
    "exec": "-a",
    "flock": "-w --timeout -E",
    "ionice": "-c -n --class --classdata",
    "nice": "-n --adjustment",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u --user -g --group -C -D --chdir -h -p --prompt -r -t -T -U",
    "time": "-f --format -o --output",
    "timeout": "-k --kill-after -s --signal",
    "uvx": _UV_FLAGS,
    "watch": "-n --interval",
    "xargs": "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs",
}
# These are wrappers only as `NAME run`.
_RUNNERS = {"uv": _UV_FLAGS, "poetry": "", "pipenv": "", "pdm": "", "pipx": "--spec", "conda": "-n --name -p"}
_STARTERS = frozenset({*_SHELLS, *_WRAPPERS, *_RUNNERS, "eval", "find", "su", "trap"})


class Wrapped(NamedTuple):
    """A wrapper taken apart."""

    wrapper: Command
    """With its own arguments only."""
    commands: Sequence[Command] = ()
    script: str | None = None
    """Text that it has a shell read."""


def unwrap(command: Command, progress: Progress) -> Wrapped:
    """Take one layer off a command. Any other program comes back as a wrapper of nothing."""
    name, args = command.name, command.args
    if name not in _STARTERS:
        return Wrapped(command)
    if name in _SHELLS:
        return _shell(command, progress)
    if name == "find":
        return _find(command, progress)
    if name == "eval":
        return Wrapped(command._replace(args=()), script=" ".join(args))
    if name == "trap" and len(args) > 1 and not args[0].startswith("-"):
        return Wrapped(command._replace(args=args[1:]), script=args[0])
    if name == "su" and (scripts := split(args, "-c --command -s").values("-c", "--command")):
        return _without_script(command, scripts[-1])
    if name in _RUNNERS and args[:1] == ("run",):
        return _prefix(command, split(args[1:], _RUNNERS[name], options_first=True), progress)
    if name in _WRAPPERS:
        if name == "env" and args[:1] == ("-",):
            args = ("-i", *args[1:])
        return _prefix(command, split(args, _WRAPPERS[name], options_first=True), progress)
    return Wrapped(command)


def folder_after(folder: str | None, target: str) -> str | None:
    """Where a change of folder leads. A target that starts with an expansion is taken to be absolute."""
    if target.startswith(("/", "~", "$", "`")) or target[1:2] == ":" or folder == ".":
        joined = target
    elif folder is None:
        return None
    else:
        joined = f"{folder.rstrip('/')}/{target}"
    return joined if len(joined) <= 1024 else None


def _without_script(command: Command, script: str) -> Wrapped:
    return Wrapped(command._replace(args=tuple(arg for arg in command.args if arg != script)), script=script)


def _shell(command: Command, progress: Progress) -> Wrapped:
    args = ["-" + arg[1:] if arg.startswith("+") else arg for arg in command.args]
    parsed = split(args, "-o -O --rcfile --init-file", options_first=True)
    if parsed.has("-n", "--version", "--help"):
        return Wrapped(command)
    if parsed.has("-c") and parsed.operands:
        return _without_script(command, parsed.operands[0])
    if parsed.has("-s") or parsed.operands[:1] in ([], ["-"], ["/dev/stdin"]):
        if command.stdin is None:
            progress.gaps.add(Gap.COMPUTED)
        return Wrapped(command, script=command.stdin)
    return Wrapped(command)


def _prefix(command: Command, parsed: Arguments, progress: Progress) -> Wrapped:
    """A wrapper whose last arguments are the command it starts."""
    name, words = command.name, parsed.operands
    if name == "command" and parsed.has("-v", "-V"):
        return Wrapped(command)
    if name in ("timeout", "flock"):
        words = words[1:]
    elif name in ("env", "sudo"):
        settings = [word.partition("=")[::2] for word in takewhile(ASSIGNMENT.match, words)]
        words = words[len(settings) :]
        command = command._replace(assignments=(*command.assignments, *settings))
    if name == "env":
        command = command._replace(
            unsets=(*command.unsets, *parsed.values("-u", "--unset")),
            empty_environment=command.empty_environment or parsed.has("-i", "--ignore-environment"),
        )
    wrapper = command._replace(args=command.args[: len(command.args) - len(words)])
    if name == "env" and (lines := parsed.values("-S", "--split-string")):
        return Wrapped(wrapper, script=" ".join([*lines, *words]))
    if name == "watch" or (name == "flock" and words[:1] == ["-c"]):
        return Wrapped(wrapper, script=" ".join(words[name == "flock" :]))
    if not words:
        return Wrapped(wrapper)
    inner = command._replace(program=words[0], args=tuple(words[1:]), redirects=())
    if name == "xargs":
        inner = _fed_by_xargs(inner, parsed, progress)
    for target in parsed.values("--chdir", "--directory", {"env": "-C", "sudo": "-D"}.get(name, "")):
        inner = inner._replace(folder=folder_after(inner.folder, target))
    return Wrapped(wrapper, [inner])


def _fed_by_xargs(inner: Command, parsed: Arguments, progress: Progress) -> Command:
    if inner.stdin is None:
        return inner
    items = inner.stdin.split()
    marks = parsed.values("-I", "-J")
    args = _fill(inner.args, marks[-1], items, progress) if marks else (*inner.args, *items)
    return inner._replace(args=args, stdin=None)


def _find(command: Command, progress: Progress) -> Wrapped:
    own, actions = find.separate_actions(command.args)
    found = find.selection(own) if actions else []
    start = Command("", empty_environment=command.empty_environment, folder=command.folder)
    commands = [
        start._replace(program=words[0], args=_fill(words[1:], "{}", found, progress))
        for words in actions
        if words
    ]
    return Wrapped(command._replace(args=tuple(own)), commands)


def _fill(args: Sequence[str], mark: str, items: list[str], progress: Progress) -> tuple[str, ...]:
    """Put the items in place of each argument that is exactly the mark."""
    if marks := args.count(mark):
        progress.spend(marks * sum(len(item) + 1 for item in items))
    return tuple(word for arg in args for word in (items if arg == mark else [arg]))
