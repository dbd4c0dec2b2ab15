"""A command in one spelling: flags apart and by their usual names, variables filled in, launchers removed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...shell import Command, expand, folder_after, inline_code, scan, split
from . import programs

MAX_LAUNCHERS = 4
_MAX_VALUES = 16
_PROSE_FLAGS = ("-m", "--message", "--title", "--body", "--notes", "--grep", "-S", "-G", "--search")
_OWN_VERBS = frozenset({"run", "install", "add", "remove", "test", "link", "unlink", "rm", "env", "patch"})
_NONE: frozenset[str] = frozenset()


class Invocation(NamedTuple):
    name: str
    operands: tuple[str, ...]
    maybe_values: frozenset[int]
    """The operands that follow an unknown flag, and so may be its value."""
    flags: frozenset[str]
    values: tuple[tuple[str, str], ...]
    """Flags that certainly have a value, with it."""
    command: Command
    remote: bool = False
    """It runs on another machine or in a container."""
    stem: str = ""
    """The name without a version: `pip3.12` is `pip`."""
    code: Sequence[str] = ()
    """Source code that it is handed, as by `python -c`."""

    @property
    def folder(self) -> str | None:
        folder = self.command.folder
        for flag, value in self.values:
            if flag == "-C" and self.name == "git" and value in self.command.args[: self._subcommand_at()]:
                folder = folder_after(folder, value)
        return folder

    @property
    def is_rehearsal(self) -> bool:
        """It only prints help, or what it would do."""
        if "--dry-run" in self.flags:
            return dict(self.values).get("--dry-run") not in ("none", "false")
        return "--help" in self.flags or self.command.args[-1:] == ("-help",)

    def text(self, limit: int | None = None) -> str:
        settings = [f"{name}={value}" for name, value in self.command.assignments]
        redirects = [f"{operator} {target}" for operator, target in self.command.redirects[:limit]]
        words = [*settings, self.command.program, *self.command.args[:limit], *redirects]
        return " ".join(words).strip()[:limit]

    def _subcommand_at(self) -> int:
        args = self.command.args
        return args.index(self.operands[0]) if self.operands and self.operands[0] in args else len(args)


def without_prose(ran: Invocation) -> str:
    """The command as a line, less messages, search patterns and text that is only printed or saved."""
    command = ran.command
    prose = {value for flag, value in ran.values if flag in _PROSE_FLAGS}
    args = [] if ran.name in programs.TAKES_TEXT else [arg for arg in command.args if arg not in prose]
    is_run = ran.name not in ("cat", "tee", "git", "gh", *programs.TAKES_TEXT, *programs.SHELLS)
    own = ran._replace(command=command._replace(args=tuple(args)))
    return f"{own.text()} {command.stdin}" if is_run and command.stdin else own.text()


def invocations(commands: Sequence[Command]) -> list[Invocation]:
    found: list[Invocation] = []
    variables: dict[str, list[str]] = {}
    for command in commands:
        if variables:
            command = _filled(command, variables)
        if command.assignments and command.name in ("", "export", "local", "declare", "readonly"):
            variables.update({name: [] for name, _ in command.assignments})
            for name, value in command.assignments[:_MAX_VALUES]:
                variables[name].append(value)
        found += _with_launched(command, False, MAX_LAUNCHERS)
    return found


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


def _with_launched(command: Command, remote: bool, depth: int) -> Iterator[Invocation]:
    invocation = read(command, remote)
    yield invocation
    if not depth or not command.args or invocation.stem not in programs.STARTS_OTHERS:
        return
    words, elsewhere = _launched(invocation)
    if not words:
        return
    via = (*command.started_by, invocation.stem)
    if elsewhere:
        line = " ".join(words if invocation.name == "ssh" else map(_quoted, words))
        inner = [each._replace(started_by=(*via, *each.started_by)) for each in scan(line).commands]
        inner[:1] = [each._replace(stdin=each.stdin or command.stdin) for each in inner[:1]]
    else:
        is_script = invocation.stem in programs.INTERPRETERS and "-m" not in command.args[:3]
        name = words[0] if is_script else words[0][:1] + words[0][1:].partition("@")[0]
        via = command.started_by if is_script else via
        inner = [command._replace(program=name, args=tuple(words[1:]), redirects=(), started_by=via)]
    for each in inner:
        yield from _with_launched(each, remote or elsewhere, depth - 1)


def _quoted(word: str) -> str:
    return "'" + word.replace("'", "'\\''") + "'"


def _launched(invocation: Invocation) -> tuple[Sequence[str], bool]:
    """The command that this one starts, and whether that runs elsewhere."""
    name, args, operands = invocation.stem, invocation.command.args, invocation.operands
    if name in programs.INTERPRETERS:
        if name == "python" and "-m" in args[:3]:
            return args[args.index("-m") + 1 :], False
        parsed = split(args, "-W -X -r -I -o", options_first=True)
        return () if parsed.has("-c", "-e", "-p", "-n", "-l", "--check") else parsed.operands, False
    if name in ("kubectl", "oc") and operands[:1] == ("exec",) and "--" in args:
        return args[args.index("--") + 1 :], True
    if name == "ssh" and len(operands) == 1 and invocation.command.stdin:
        return [invocation.command.stdin], True
    for count in range(min(len(operands), 2) + 1):
        key = " ".join((name, *operands[:count]))
        if (flags := programs.LAUNCHERS.get(key, programs.REMOTE.get(key))) is not None:
            last = operands[count - 1] if count else ""
            rest = args[args.index(last) + 1 :] if count and last in args else args
            words = split(rest, flags, options_first=True).operands
            return (words[1:], True) if key in programs.REMOTE else (words, False)
    if name in ("pnpm", "yarn", "bun") and operands and operands[0] in args and operands[0] not in _OWN_VERBS:
        return args[args.index(operands[0]) :], False  # These run a package's program by its bare name.
    return (), False


def read(command: Command, remote: bool = False) -> Invocation:
    name = command.name
    name, *operands = programs.SAME_PROGRAM.get(name, (name,))
    family = name.rstrip("0123456789.") if name.startswith(("pip", "python")) else name
    maybe_values: set[int] = set()
    flags: list[str] = []
    values: list[tuple[str, str]] = []
    valued = programs.VALUED.get(family, _NONE)
    open_flag = False
    rest = iter(command.args)
    for arg in rest:
        if arg == "--":
            operands.extend(rest)
        elif len(arg) < 2 or arg[0] != "-":
            if not operands:
                valued = programs.VALUED.get(f"{family} {arg}", _NONE if family == "git" else valued)
            if open_flag:
                maybe_values.add(len(operands))
            operands.append(arg)
            open_flag = False
        else:
            named, value = _flags(arg, valued, family in programs.ONE_DASH)
            flags += named
            if value is None and named[-1] in valued:
                value = next(rest, "")
            if value is not None:
                values.append((named[-1], value))
            is_switch = family == "git" or named[-1] in programs.SWITCHES or arg.startswith("--no-")
            open_flag = value is None and not is_switch
    if family in ("kill", "pkill", "killall"):  # `-s KILL` is `-KILL`.
        flags += [f"-{signal}" for _, signal in values]
    if family == "cargo" and operands[:1] and operands[0].startswith("+"):
        maybe_values.add(0)
    if words := programs.SAME_WORD.get(family):
        operands[:2] = [words.get(operand, operand) for operand in operands[:2]]
    if short := programs.LONG_FORMS.get((family, *operands[:2])):
        operands[:2], maybe_values = short, set()
    same = programs.SAME_FLAG.get(" ".join((family, *operands[:1]))) or programs.SAME_FLAG.get(family)
    if same:
        flags = [each for flag in flags for each in same.get(flag, flag).split("+")]
    return Invocation(
        name,
        tuple(operands),
        frozenset(maybe_values),
        frozenset(flags),
        tuple(values),
        command,
        remote,
        family,
        inline_code(command),
    )


def _flags(arg: str, valued: frozenset[str], one_dash: bool) -> tuple[list[str], str | None]:
    """The flags in one word, and the value attached to the last."""
    if one_dash or arg[1] == "-":
        flag, equals, value = arg.partition("=")
        return [
            flag[1:] if one_dash and flag[1] == "-" and flag != "--help" else flag
        ], value if equals else None
    flags: list[str] = []
    for end, letter in enumerate(arg[1:], 2):
        if flags and not letter.isalnum():
            return flags, arg[end - 1 :].removeprefix("=")
        flags.append("-" + letter)
        if flags[-1] in valued:
            return flags, arg[end:] or None
    return flags, None
