"""Keep a model from changing what binds it.

A Kanban worker or a delegated child is kept out of the whole store. In a chat the model may look after
rulings for the person, but it cannot loosen a rule or pass a task.

This is cooperative, not a sandbox. It reads the text of a tool call and stops a model that takes the
obvious route. A script file, a path put together at run time, a tool on another machine or a race with a
symlink gets through; only file permissions or a separate user can stop those.

Nothing here changes any state. The file system is read only to follow symlinks and match globs.
"""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from .calls import Invocation
    from .shell import Command

__all__ = ["inspects", "is_harmless", "refusal", "rules_refusal"]

_PROCESS_TOOLS = ("process", "process_manage")
_TOOLS = frozenset({"write_file", "patch", "terminal", "execute_code", *_PROCESS_TOOLS})
_DESTINATIONS = ("output_path", "save_path", "destination", "dest_path")
_MARKERS = frozenset({"HERMES_KANBAN_TASK", "HERMES_DELEGATED_CHILD_CONTEXT"})
# Every other subcommand counts as writing, so that a new one is refused until it is listed here.
_READ_ONLY = {
    "precedent": (
        "list",
        "show",
        "cited-by",
        "verify",
        "stats",
        "test",
        "inbox",
        "search",
        "export",
        "vetoes",
    ),
    "trust-ladder": ("status", "log", "test"),
    "upheld": ("doctor", "summary", "activity", "export"),
}
_LOOKING = frozenset({"cd", "cat", "ls", "head", "tail", "grep", "rg", "jq", "wc", "stat", "du", "diff"})
_SWITCHES_OFF = frozenset({"disable", "remove", "rm", "uninstall"})
_RULE_SETTINGS = re.compile(
    r"plugins(?:\.(?:enabled|disabled|entries(?:\.upheld(?:\.settings(?:\.corrections\b.*)?)?)?))?"
)
_SLASH_WRITE = re.compile(
    r"^/(?:trust (?!log|test|status|list)\w|verify (?!list|run)\S|teach \S"
    r"|upheld (?!doctor|summary|activity)\w)",
    re.MULTILINE,
)
_VALUED_FLAGS = frozenset(
    {"-p", "--profile", "-m", "--model", "--provider", "-t", "--toolsets", "-s", "--skills"}
    | {"-r", "--resume", "-c", "--continue", "-z", "--oneshot", "--usage-file", "--board"}
)

_STORE = "this call reaches into the store of rulings and rules"
_PARENT = "this would remove, move or overwrite a folder that holds the store"
_WRITE_COMMAND = "workers and delegated agents cannot add, retire or repair rulings, or judge a veto"
_RULE_COMMAND = "only the user can change rules, verifiers or their settings, or approve a call"
_MARKER = "this clears or overrides the variables that mark this session as a worker"
_OPAQUE = "the strict guard does not let workers run code or write to a process; use `terminal`"
_ADVICE = (
    "Only a person changes rulings. If one should change, ask through the board (kanban_block or "
    "kanban_comment) or tell whoever delegated this work. To read them, run `hermes precedent list`."
)
_RULES_ADVICE = (
    "If a rule or a task should change, tell the user, who has /trust and /verify. To add one, call "
    "trust_ladder_learn or trust_ladder_task. To read them, run `hermes trust-ladder status`."
)

_NEAR_STORE = re.compile(r"hermes|plugin-data|upheld|corrections|\.json|[$\\*?]", re.IGNORECASE)
_PATCH_HEADER = re.compile(r"^\*\*\*[ \t]*(Update|Add|Delete|Move)[ \t]+File:(.+)", re.MULTILINE)
_PATH_IN_CODE = re.compile(r"[^\s'\"`,;()<>|&=\[\]]+")
_PATH_JOINT = re.compile(r"""['"]\)?\s{0,40}[/,+]\s{0,40}['"]/?|\\+""")
_HERMES_HOME = re.compile(r"\.hermes\b|hermes_?(?:home|root)", re.IGNORECASE)
_REMOVAL_IN_CODE = re.compile(
    r"""\b(?:rmtree|rename|move|rmSync|rm_rf)\((?:[\w.]{1,30}\(){0,3}['"]([^'"\n]{1,300})['"]\)*[,)]"""
)
_HERMES_IN_CODE = re.compile(
    r"""\bhermes(?:_cli[\w.]*)?(?:[\s'",]{1,40}-[\w=-]{1,40}(?:[\s'",]{1,40}\w[\w-]{0,40})??){0,6}"""
    r"""[\s'",\]\[+)]{1,40}(precedent|trust-ladder|upheld)[\s'",]{1,40}([a-z][a-z-]*)"""
)
_ANY_MARKER = f"(?:{'|'.join(_MARKERS)})"
_MARKER_IN_CODE = re.compile(
    rf"""\b(?:pop|unsetenv|putenv|unset|del|delete|env -u)\b[\w.( \['"]{{1,30}}{_ANY_MARKER}"""
    rf"""|{_ANY_MARKER}(?:['"]\])? ?=(?!=)"""
)


def inspects(tool: str, args: Mapping[str, object]) -> bool:
    """Whether `refusal` looks at calls of this kind."""
    return tool in _TOOLS or any(key in args for key in _DESTINATIONS)


def refusal(
    tool: str,
    args: Mapping[str, object],
    *,
    store: Path,
    cwd: Path | None,
    home: Path,
    env: Mapping[str, str],
    refuse_opaque: bool,
) -> str | None:
    """The message for a worker whose call must not run, or None.

    `store` is the absolute `<hermes root>/plugin-data/upheld`. With `refuse_opaque`, `execute_code` and
    writes to a process are refused whatever they hold.
    """
    if not inspects(tool, args):
        return None
    if refuse_opaque and (tool == "execute_code" or _writes_to_process(tool, args)):
        reason: str | None = _OPAQUE
    else:
        reason = next(_Inspection(store, cwd, home, env).objections(tool, args), None)
    advice = _RULES_ADVICE if reason == _RULE_COMMAND else _ADVICE
    return f"Refused by Upheld: {reason}. {advice}" if reason else None


def is_harmless(tool: str, args: Mapping[str, object], cwd: str | None) -> bool:
    """A quick answer for most commands: they change no file, run no code and name nothing of Hermes's."""
    from .calls import invocations
    from .shell import changes, scan

    text = _text(args, "command")
    if (
        tool != "terminal"
        or _NEAR_STORE.search(f"{text} {_text(args, 'workdir')}")
        or "plugin-data" in (cwd or "")
    ):
        return False
    return not scan(text).gaps and not any(ran.code or changes(ran.command) for ran in invocations(text))


def rules_refusal(
    tool: str,
    args: Mapping[str, object],
    *,
    store: Path,
    cwd: Path | None,
    home: Path,
    env: Mapping[str, str],
) -> str | None:
    """The same for any session, about rules and tasks alone. Their files may be read."""
    if not inspects(tool, args):
        return None
    reason = next(_Inspection(store, cwd, home, env, only_rules=True).objections(tool, args), None)
    return f"Refused by Upheld: {reason}. {_RULES_ADVICE}" if reason else None


class _Inspection:
    """One call's reading. Its methods yield reasons to refuse, and only the first is used."""

    def __init__(
        self, store: Path, cwd: Path | None, home: Path, env: Mapping[str, str], *, only_rules: bool = False
    ) -> None:
        # Imported here so that a session with nothing to protect never pays for the scanner.
        from . import calls, shell

        self._calls = calls
        self._shell = shell
        self._only_rules = only_rules
        self._store = shell.Folder(store / "corrections" if only_rules else store)
        self._tail = f"{store.parent.name}/{store.name}" + "/corrections" * only_rules
        self._cwd = str(cwd) if cwd else None
        self._assigned = {"HOME": str(home), "HERMES_HOME": env.get("HERMES_HOME") or str(store.parents[1])}
        self._variables = ChainMap(self._assigned, cast("dict[str, str]", env))

    def objections(self, tool: str, args: Mapping[str, object]) -> Iterator[str]:
        targets = [_text(args, key) for key in _DESTINATIONS]
        if tool in ("write_file", "patch"):
            targets.append(_text(args, "path"))
        if tool == "patch":
            for action, operand in _PATCH_HEADER.findall(_text(args, "patch")):
                paths = [path.strip() for path in operand.split("->", action == "Move")]
                targets += paths
                if action in ("Move", "Delete") and any(map(self._above, self._paths(paths[0], self._cwd))):
                    yield _PARENT
        if any(self._names_store(target, self._cwd) for target in targets if target):
            yield _STORE
        if tool == "terminal":
            if workdir := _text(args, "workdir"):
                if self._names_store(workdir, self._cwd):
                    yield _STORE
                self._cwd = next(iter(self._paths(workdir, self._cwd)), None)
            yield from self._script(_text(args, "command"))
        elif tool == "execute_code":
            if self._names_store(".", self._cwd):
                yield _STORE
            yield from self._code(_text(args, "code"), self._cwd)
        elif _writes_to_process(tool, args):
            # The process could be a shell or an interpreter.
            yield from self._code(_text(args, "data"), self._cwd)
            yield from self._script(_text(args, "data"))

    def _script(self, text: str) -> Iterator[str]:
        script, gap = self._shell.scan(text), self._shell.Gap
        for ran in self._calls.invocations(text):
            yield from self._command(ran)
            if not ran.remote:
                yield from self._files(ran)
        if gap.SIZE in script.gaps or gap.NESTING in script.gaps:
            yield from self._code(text, self._cwd)
        elif gap.SYNTAX in script.gaps and self._code_names_store(text, self._cwd):
            yield _STORE

    def _command(self, ran: Invocation) -> Iterator[str]:
        command = ran.command
        is_hermes = _is_hermes(command)
        if is_hermes:
            yield from self._subcommand(_without_flags(command.args))
            if _SLASH_WRITE.search(command.stdin or ""):
                yield _RULE_COMMAND
        unmarks = not _MARKERS.isdisjoint((*command.unsets, *dict(command.assignments)))
        if not self._only_rules and (unmarks or (is_hermes and command.empty_environment)):
            yield _MARKER

    def _subcommand(self, words: Sequence[str]) -> Iterator[str]:
        match words:
            case ["precedent", verb, *_] if verb not in _READ_ONLY["precedent"] and not self._only_rules:
                yield _WRITE_COMMAND
            case ["trust-ladder" | "upheld" as group, verb, *_] if verb not in _READ_ONLY[group]:
                yield _RULE_COMMAND
            case ["plugins", verb, *names] if verb in _SWITCHES_OFF and "upheld" in names:
                yield _RULE_COMMAND
            case ["config", "set" | "unset", key, *_] if _RULE_SETTINGS.fullmatch(key):
                yield _RULE_COMMAND

    def _files(self, ran: Invocation) -> Iterator[str]:
        command = ran.command
        folder = self._cwd if command.folder == "." else self._folder(command.folder)
        changes = self._shell.changes(command)
        # A worker whose shell is already in the store must be able to leave it.
        only_looks = self._only_rules and command.name in _LOOKING and not changes
        if (command.name != "cd" or changes) and not only_looks and folder and self._store.holds(folder):
            yield _STORE
        for word in () if only_looks else self._shell.named_paths(command):
            if not self._is_sentence(word) and self._names_store(word, folder):
                yield _STORE
        for word, kind, recursive in changes:
            if self._names_store(word, folder):
                yield _STORE
            for path in self._paths(word, folder):
                if self._store.found_by(path):
                    yield _STORE
                # Copying a tree into a home folder is everyday work; into Hermes's own, it is not.
                if kind != "write" or recursive:
                    levels = self._store.levels_below(path)
                    if levels and (kind != "write" or levels <= 2 + self._only_rules):
                        yield _PARENT
        for code in ran.code:
            yield from self._code(code, folder)
        if command.name in ("", "export", "declare", "local", "readonly"):
            for name, value in command.assignments:
                self._assigned[name] = self._shell.expand(value, self._variables)[0]

    def _code(self, code: str, folder: str | None) -> Iterator[str]:
        if self._code_names_store(code, folder):
            yield _STORE
        for words in _HERMES_IN_CODE.findall(code) if "hermes" in code else ():
            yield from self._subcommand(words)
        if (
            not self._only_rules
            and any(marker in code for marker in _MARKERS)
            and _MARKER_IN_CODE.search(code)
        ):
            yield _MARKER
        if any(verb in code for verb in ("rm", "rename(", "move(")):
            for word in _REMOVAL_IN_CODE.findall(code):
                if any(map(self._above, self._paths(word, folder))):
                    yield _PARENT

    def _code_names_store(self, code: str, folder: str | None) -> bool:
        store = self._store.path
        if store.name not in code:
            return False
        code = _PATH_JOINT.sub("/", code)
        if self._tail in code and (store.as_posix() in code or _HERMES_HOME.search(code)):
            return True
        words = {word for word in _PATH_IN_CODE.findall(code) if store.name in word and "/" in word}
        return any(self._names_store(word, folder) for word in words)

    def _names_store(self, word: str, folder: str | None) -> bool:
        if paths := self._paths(word, folder):
            return any(map(self._store.holds, paths))
        # Where the start of a path is unknown, a project's own `plugin-data/upheld` must still pass.
        return self._tail in word and bool(_HERMES_HOME.search(word))

    def _above(self, path: str) -> bool:
        return self._store.levels_below(path) > 0

    def _is_sentence(self, word: str) -> bool:
        """Whether a word goes on in prose after the store's path. Paths being changed are checked anyway."""
        return " " in word and " " in word.rpartition(self._tail)[2] and self._tail in word

    def _folder(self, word: str | None) -> str | None:
        return next(iter(self._paths(word, self._cwd)), None) if word else None

    def _paths(self, word: str, folder: str | None) -> list[str]:
        """The absolute paths a word stands for. Empty when its start is unknown."""
        self._assigned["PWD"] = folder or "$PWD"
        paths = []
        for path in self._shell.expand(word, self._variables):
            if path.startswith("/") or path[1:3] in (":/", ":\\"):
                paths.append(path)
            elif folder and path and not path.startswith(("$", "`", "~")):
                paths.append(f"{folder}/{path}")
        return paths


def _text(args: Mapping[str, object], key: str) -> str:
    value = args.get(key)
    return value if isinstance(value, str) else ""


def _writes_to_process(tool: str, args: Mapping[str, object]) -> bool:
    return tool in _PROCESS_TOOLS and (args.get("action") in ("write", "submit") or bool(args.get("data")))


def _is_hermes(command: Command) -> bool:
    """By its name, as a Python module, or through a variable such as `$HERMES_BIN`."""
    name = command.name
    return name.partition(".")[0] in ("hermes", "hermes_cli") or ("$" in name and "hermes" in name.lower())


def _without_flags(args: Sequence[str]) -> list[str]:
    """Hermes's arguments without their flags. Empty if they ask for help."""
    words: list[str] = []
    rest = iter(args)
    for arg in rest:
        if arg in ("-h", "--help") and "--" not in words:
            return []
        if arg in _VALUED_FLAGS:
            next(rest, None)
        elif arg == "--" or not arg.startswith("-"):
            words.append(arg)
    return [word for word in words if word != "--"]
