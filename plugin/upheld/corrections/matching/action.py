"""One tool call, read once for all the rules."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from ...calls import Invocation, files, invocations, translate
from ...calls.files import Touch, text_of
from ...calls.git import BranchAct, Checkout, branch_acts
from ...shell import MAX_LENGTH, Gap, expand, scan
from ..paths import below, covers_path, is_absolute, tidy
from .regexes import Budget

_MAX_PATH = 1024
_MAX_LINES = 200
_SHELL_TEXT = {"terminal": "command", "process": "data", "process_manage": "data"}
_STARTS_COMMAND = (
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
    exists: Callable[[str], bool] | None = None
    """Whether there is a file at an absolute path. Without it, writing a whole file counts as creating it."""


def is_under(touch: Touch, glob: str) -> bool:
    return covers_path(glob, touch.path if is_absolute(glob) else touch.local)


class Action:
    def __init__(self, tool: str, args: Mapping[str, object], place: Place | None = None) -> None:
        tool, args = translate(tool, args)
        self.tool = tool
        self.args = args
        self.place = place = place or Place()
        self.budget = Budget()
        self.script = text_of(args, _SHELL_TEXT[tool]) if tool in _SHELL_TEXT else ""
        self.cwd = place.cwd
        if tool == "terminal" and (workdir := text_of(args, "workdir")):
            self.cwd = self._resolve(workdir, place.cwd)[0]

    @property
    def unread(self) -> str:
        """Why only a part of the shell text was read, if so."""
        gaps = scan(self.script).gaps if self.script else frozenset()
        return Gap.SIZE if Gap.SIZE in gaps else Gap.NESTING if Gap.NESTING in gaps else ""

    @cached_property
    def commands(self) -> list[Invocation]:
        found = list(invocations(self.script)) if self.script else []
        sources = [text_of(self.args, "code")] if self.tool == "execute_code" else []
        for source in sources + [code for ran in found if not ran.remote for code in ran.code]:
            for listed, _, line in re.findall(_STARTS_COMMAND, source[:MAX_LENGTH]):
                found += invocations(line or listed.replace(",", " "))
        return found

    @cached_property
    def command_texts(self) -> list[str]:
        """What a regex on the command searches: the commands that run, without the prose among their words.

        They are given one by one and as a whole line, for a pattern that spans a pipe.
        """
        code = [text_of(self.args, "code")] if self.tool == "execute_code" else []
        if not self.commands:
            return [text for text in (self.script, *code) if text]
        lines = [ran.without_prose() for ran in self.commands]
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
        """All but reads, with each path as full as can be known."""
        return self._located(touch for touch in self._named if touch.act != "read")

    @cached_property
    def reads(self) -> list[Touch]:
        by_commands = [touch for ran in self.commands for touch in files.reads(ran)]
        return self._located([touch for touch in self._named if touch.act == "read"] + by_commands)

    def edited(self) -> list[str]:
        """The paths whose change could alter what a verifier says. Logs are left out."""
        paths = [each.path for each in self.touches if each.act in ("write", "delete")]
        paths += [self.folder_of(ran) or "" for ran in self.commands if files.rewrites_tree(ran)]
        return [path for path in paths if path and not path.endswith((".log", ".out"))]

    def folder_of(self, ran: Invocation) -> str | None:
        return self._folder(ran.folder)

    @cached_property
    def _named(self) -> list[Touch]:
        return [*files.by_tool(self.tool, self.args), *files.by_commands(self.commands)]

    @cached_property
    def _root(self) -> str:
        return tidy((self.place.root and self.place.root()) or self.place.cwd or ".")

    def _folder(self, folder: str | None) -> str | None:
        return self.cwd if folder == "." else self._resolve(folder, self.cwd)[0] if folder else None

    def _checkout(self, folder: str | None) -> Checkout | None:
        folder = self._folder(folder)
        return self.place.checkout(folder) if folder and self.place.checkout else None

    def _located(self, touches: Iterable[Touch]) -> list[Touch]:
        located = []
        for touch in touches:
            if 0 < len(touch.path) <= _MAX_PATH:
                folder = self.folder_of(touch.ran) if touch.ran else self.cwd
                for path in self._resolve(touch.path, folder):
                    located.append(touch._replace(path=path, local=below(path, self._root)))
        return located

    def _resolve(self, word: str, folder: str | None) -> list[str]:
        variables = {"PWD": folder or ".", **({"HOME": self.place.home} if self.place.home else {})}
        paths = expand(word, variables)
        return [tidy(path if is_absolute(path) or not folder else f"{folder}/{path}") for path in paths]
