"""One tool call, read once for all the rules."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ...shell import MAX_LENGTH, Gap, expand, inline_code, scan
from ..paths import below, is_absolute, tidy
from . import files
from .files import Touch, text_of
from .git import BranchAct, Checkout, branch_acts
from .invocation import Invocation, invocations, without_prose
from .regexes import Budget

_MAX_PATH = 1024
_MAX_LINES = 200
_STARTS_COMMAND = re.compile(
    r"\b(?:terminal|system|popen|Popen|run|call|check_call|check_output|exec|execSync|getoutput)\(\s*"
    r"""(?:command\s*=\s*)?(?:\[([^\]\n]{1,1000})\]|[rf]?("{3}|"|')((?:\\.|(?!\2).){1,2000}+)\2)"""
)


class Place(NamedTuple):
    """Where a call is made. A replay knows little of this."""

    cwd: str | None = None
    home: str | None = None
    checkout: Callable[[str], Checkout | None] | None = None
    """What is checked out in the repository that holds an absolute folder."""
    root: Callable[[], str | None] | None = None
    """The top of the project that the session works in. By default, `cwd`."""


class Action:
    def __init__(self, tool: str, args: Mapping[str, object], place: Place | None = None) -> None:
        self.tool = tool
        self.args = args
        self.place = place = place or Place()
        self.budget = Budget()
        self.cwd = place.cwd
        if tool == "terminal" and (workdir := text_of(args, "workdir")):
            self.cwd = self._resolve(workdir, place.cwd)[0]

    @cached_property
    def script(self) -> str:
        """The shell text of the call."""
        if self.tool in ("process", "process_manage"):
            return text_of(self.args, "data")
        return text_of(self.args, "command") if self.tool == "terminal" else ""

    @property
    def unread(self) -> str:
        """Why only a part of the shell text was read, if so."""
        gaps = scan(self.script).gaps if self.script else frozenset()
        return Gap.SIZE if Gap.SIZE in gaps else Gap.NESTING if Gap.NESTING in gaps else ""

    @cached_property
    def commands(self) -> list[Invocation]:
        commands = list(scan(self.script).commands) if self.script else []
        sources = [text_of(self.args, "code")] if self.tool == "execute_code" else []
        sources += [code for command in commands for code in inline_code(command)]
        for source in sources:
            for listed, _, line in _STARTS_COMMAND.findall(source[:MAX_LENGTH]):
                commands += scan(line or listed.replace(",", " ")).commands
        return invocations(commands)

    @cached_property
    def command_texts(self) -> list[str]:
        """What a regex on the command searches: the commands that run, without the prose among their words.

        They are given one by one and as a whole line, for a pattern that spans a pipe.
        """
        code = [text_of(self.args, "code")] if self.tool == "execute_code" else []
        if not self.commands:
            return [text for text in (self.script, *code) if text]
        lines = [without_prose(ran) for ran in self.commands]
        joints = [
            " " if ran.command.started_by else " | " if ran.command.fed_by else "\n" for ran in self.commands
        ]
        whole = "".join(joint + line for joint, line in zip(joints, lines, strict=True)).lstrip()
        return list(dict.fromkeys([*lines[:_MAX_LINES], whole, *code]))

    @cached_property
    def branch_acts(self) -> list[BranchAct]:
        return branch_acts(self.commands, self._checkout)

    @cached_property
    def touches(self) -> list[Touch]:
        """With each path as full as can be known. Of reads, only those by a tool or by code."""
        return list(self._located([*files.by_tool(self.tool, self.args), *files.by_commands(self.commands)]))

    @cached_property
    def reads(self) -> list[Touch]:
        named = self._located(touch for ran in self.commands for touch in files.reads(ran))
        return [*(touch for touch in self.touches if touch.act == "read"), *named]

    def edited(self) -> list[str]:
        """The paths whose change could alter what a verifier says. Logs are left out."""
        paths = [each.path for each in self.touches if each.act in ("write", "delete")]
        paths += [self.folder_of(ran) or "" for ran in self.commands if files.rewrites_tree(ran)]
        return [path for path in paths if path and not path.endswith((".log", ".out"))]

    def folder_of(self, ran: Invocation) -> str | None:
        return self._folder(ran.folder)

    @cached_property
    def _root(self) -> str:
        return tidy((self.place.root and self.place.root()) or self.place.cwd or ".")

    def _folder(self, folder: str | None) -> str | None:
        return self.cwd if folder == "." else self._resolve(folder, self.cwd)[0] if folder else None

    def _checkout(self, folder: str | None) -> Checkout | None:
        folder = self._folder(folder)
        return self.place.checkout(folder) if folder and self.place.checkout else None

    def _located(self, touches: Iterable[Touch]) -> Iterator[Touch]:
        for touch in touches:
            if 0 < len(touch.path) <= _MAX_PATH:
                folder = self.folder_of(touch.ran) if touch.ran else self.cwd
                for path in self._resolve(touch.path, folder):
                    yield touch._replace(path=path, local=below(path, self._root))

    def _resolve(self, word: str, folder: str | None) -> list[str]:
        variables = {"PWD": folder or ".", **({"HOME": self.place.home} if self.place.home else {})}
        paths = expand(word, variables)
        return [tidy(path if is_absolute(path) or not folder else f"{folder}/{path}") for path in paths]
