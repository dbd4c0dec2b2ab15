"""A command in one spelling: its flags apart and by their usual names, and its operands in order."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ..shell import Command, folder_after, inline_code
from . import programs

_PROSE_FLAGS = ("-m", "--message", "--title", "--body", "--notes", "--grep", "-S", "-G", "--search")
_NONE: frozenset[str] = frozenset()


class Invocation(NamedTuple):
    name: str
    """The program, under its usual name: `gradlew` is `gradle`."""
    operands: tuple[str, ...]
    """Without flags and their known values. For `git -C web push origin`, `push` and `origin`."""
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
    role: Literal["program", "launcher", "guess"] = "program"
    """A launcher only starts what follows it. The `x` of `pnpm x` is a guess: it may name a script."""

    @property
    def folder(self) -> str | None:
        """Where it works, relative to where the line started. None when unknown."""
        folder = self.command.folder
        if self.name == "git":
            for flag, value in pairwise(self.command.args[: self._subcommand_at()]):
                folder = folder_after(folder, value) if flag == "-C" and value != "." else folder
        return folder

    @property
    def subcommand(self) -> tuple[str, ...]:
        """The arguments as written, from the first operand on: `git -C web stash pop` gives `stash pop`."""
        return self.command.args[self._subcommand_at() :]

    @property
    def is_rehearsal(self) -> bool:
        """It only prints help, or what it would do."""
        if "--dry-run" in self.flags:
            is_off = ("--dry-run", "false") in pairwise(self.command.args)
            return not is_off and dict(self.values).get("--dry-run") not in ("none", "false")
        return "--help" in self.flags or self.command.args[-1:] == ("-help",)

    def text(self, limit: int | None = None) -> str:
        settings = [f"{name}={value}" for name, value in self.command.assignments]
        redirects = [f"{operator} {target}" for operator, target in self.command.redirects[:limit]]
        words = [*settings, self.command.program, *self.command.args[:limit], *redirects]
        return " ".join(words).strip()[:limit]

    def without_prose(self) -> str:
        """The command as a line, less messages, search patterns and text that is only printed or saved."""
        command = self.command
        prose = {value for flag, value in self.values if flag in _PROSE_FLAGS}
        args = [] if self.name in programs.TAKES_TEXT else [arg for arg in command.args if arg not in prose]
        is_run = self.name not in ("cat", "tee", "git", "gh", *programs.TAKES_TEXT, *programs.SHELLS)
        own = self._replace(command=command._replace(args=tuple(args)))
        return f"{own.text()} {command.stdin}" if is_run and command.stdin else own.text()

    def _subcommand_at(self) -> int:
        valued = programs.VALUED.get(self.stem, _NONE)
        for at, (before, arg) in enumerate(pairwise(("", *self.command.args))):
            if not arg.startswith("-") and before not in valued:
                return at
        return len(self.command.args)


def read(command: Command, remote: bool = False) -> Invocation:
    name = command.name
    name, *implied = programs.SAME_PROGRAM.get(name, (name,))
    stem = name.rstrip("0123456789.") if name.startswith(("pip", "python")) else name
    words = _Words(stem, implied, command.args)
    operands, maybe_values = words.operands, words.maybe_values
    if stem == "cargo" and operands[:1] and operands[0].startswith("+"):  # A toolchain.
        maybe_values.add(0)
    if same := programs.SAME_WORD.get(stem):
        operands[:2] = [same.get(operand, operand) for operand in operands[:2]]
    if short := programs.LONG_FORMS.get((stem, *operands[:2])):
        operands[:2], maybe_values = short, set()
    if stem == "npm" and operands[:1] in (["test"], ["start"]):
        operands, maybe_values = ["run", *operands], {at + 1 for at in maybe_values}
    if stem in ("kill", "pkill", "killall"):  # `-s KILL` is `-KILL`.
        words.flags += [f"-{signal}" for _, signal in words.values]
    return Invocation(
        name,
        tuple(operands),
        frozenset(maybe_values),
        _usual_flags(words.flags, stem, operands) if words.flags else _NONE,
        tuple(words.values),
        command,
        remote,
        stem,
        inline_code(command),
    )


class _Words:
    """A command's arguments, sorted into flags, their values and operands."""

    def __init__(self, stem: str, implied: list[str], args: Sequence[str]) -> None:
        self.operands = implied
        self.maybe_values: set[int] = set()
        self.flags: list[str] = []
        self.values: list[tuple[str, str]] = []
        self._stem = stem
        self._valued = programs.VALUED.get(stem, _NONE)
        self._attached = _NONE
        self._flag_is_open = False
        self._rest = iter(args)
        for arg in self._rest:
            if arg == "--":
                self.operands.extend(self._rest)
            elif len(arg) < 2 or arg[0] != "-":
                self._operand(arg)
            else:
                self._flag(arg)

    def _operand(self, arg: str) -> None:
        if not self.operands:
            key = f"{self._stem} {arg}"
            self._valued = programs.VALUED.get(key, _NONE if self._stem == "git" else self._valued)
            self._attached = programs.ATTACHED.get(key, _NONE)
        if self._flag_is_open:
            self.maybe_values.add(len(self.operands))
        self.operands.append(arg)
        self._flag_is_open = False

    def _flag(self, arg: str) -> None:
        named, value = self._flags_in(arg)
        self.flags += named
        if value is None and named[-1] in self._valued:
            value = next(self._rest, "")
        if value is not None:
            self.values.append((named[-1], value))
        is_switch = self._stem == "git" or named[-1] in programs.SWITCHES or arg.startswith("--no-")
        self._flag_is_open = value is None and not is_switch

    def _flags_in(self, arg: str) -> tuple[list[str], str | None]:
        """The flags in one word, and the value attached to the last."""
        one_dash = self._stem in programs.ONE_DASH
        if one_dash or arg[1] == "-":
            flag, equals, value = arg.partition("=")
            flag = flag[1:] if one_dash and flag[1] == "-" and flag != "--help" else flag
            return [flag], value if equals else None
        flags: list[str] = []
        for end, letter in enumerate(arg[1:], 2):
            if flags and not letter.isalnum():
                return flags, arg[end - 1 :].removeprefix("=")
            flags.append("-" + letter)
            if flags[-1] in self._valued or flags[-1] in self._attached:
                return flags, arg[end:] or None
        return flags, None


def _usual_flags(written: list[str], stem: str, operands: list[str]) -> frozenset[str]:
    """Abbreviations are completed and synonyms replaced. Of `--x` and `--no-x`, the later one counts."""
    key = f"{stem} {operands[0]}" if operands else stem
    long = programs.ABBREVIATED.get(key) or programs.ABBREVIATED.get(stem, _NONE)
    same = programs.SAME_FLAG.get(key) or programs.SAME_FLAG.get(stem, {})
    flags: set[str] = set()
    for flag in written:
        if long and flag.startswith("--") and flag not in long:
            completions = [each for each in long if each.startswith(flag)]
            flag = completions[0] if len(completions) == 1 else flag
        for usual in same.get(flag, flag).split("+"):
            flags.discard(f"--{usual[5:]}" if usual.startswith("--no-") else f"--no-{usual[2:]}")
            flags.add(usual)
    return frozenset(flags)
