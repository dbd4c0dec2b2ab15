"""The files that a call changes, reads or commits, and the text that it puts in them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..shell import Change, changes, named_paths, printed, split
from .invocation import Invocation
from .programs import TAKES_TEXT

PATH_ARGUMENTS = ("path", "file_path", "filepath", "target_path", "destination", "dest", "src", "source")
_OUTPUT_ARGUMENTS = ("output_path", "save_path", "dest_path", "destination")

# Most sessions need none of these patterns, so `re` compiles each at its first use.
_HEADER = r"\*\*\* *(Update|Add|Delete|Move)(?: +File| +to): *(.+)"
_SUBSTITUTION = r"s([/|#,@])((?:\\.|(?!\1).){0,500}+)\1((?:\\.|(?!\1).){0,2000}+)\1"
_INSERTION = r"(?s)(?:^|[\d$/] ?)[aic][\\ ]\s*(.+)"
_QUOTED = r"""\(\s*[rf]?['"]([^'"\n]{1,300})['"]"""
_IN_CODE = {
    "write": (
        rf"""\bopen{_QUOTED}\s*,\s*(?:mode=)?['"](?:[wax]|r\+)|\bPath{_QUOTED}\)\.write_"""
        rf"|\b(?:(?:write|append)File(?:Sync)?|write_file|File\.write|file_put_contents){_QUOTED}"
    ),
    "delete": rf"\b(?:remove|unlink|rmtree|rmSync|unlinkSync){_QUOTED}|\bPath{_QUOTED}\)\.unlink",
    "read": rf"\b(?:open|readFileSync|read_file){_QUOTED}|\bPath{_QUOTED}\)\.read_",
}
_NAMES_ONLY = frozenset(
    {"ls", "stat", "test", "[", "touch", "rm", "chmod", "chown", "cd", "find", "file", "du"}
    | {"mkdir", "git", ""}
)
_GIT_READS = ("show", "diff", "blame", "cat-file", "grep")
_NAMED_STRING = (
    r"""(?m)(?:^|[;\s])(\w{1,40}) ?= ?(?:(?:pathlib\.)?Path\()?(['"][^'"\n]{1,300}['"])\)?\s*(?:;|$)"""
)
_REWRITING_FLAGS = frozenset({"--write", "--fix", "--in-place", "--inplace"})
_REWRITING_SHORT = {"prettier": "-w", "gofmt": "-w", "goimports": "-w", "yq": "-i", "clang-format": "-i"}
_MAX_VARIABLES = 16
_BACKUP = r"backup|^(?:tmp|temp|bak|old)$"
_CREATORS = frozenset({"touch", "mkdir", "cp", "mv", "tee", "install", "ln"})
_PRINTERS = frozenset({"echo", "printf", "cat", "tee", "sed", "perl"})
_GIT_REWRITES = ("apply", "am", "merge", "pull", "rebase", "cherry-pick", "revert")
_EDITORS = frozenset({"vi", "vim", "nvim", "nano", "emacs", "ed", "sponge", "black", "isort", "dos2unix"})


class Touch(NamedTuple):
    path: str
    act: str
    """`write`, `delete`, `read` or `commit`."""
    added: str = ""
    replaced: str = ""
    """The text that `added` takes the place of."""
    whole: bool = False
    """`added` is all of the file."""
    recursive: bool = False
    ran: Invocation | None = None
    local: str = ""
    """`path` without the folders above the project, so that `src/` does not cover all of `~/src/shop`."""

    @property
    def may_create(self) -> bool:
        """Whether it is a way to make a file, rather than to edit or add to one."""
        if self.act != "write" or not self.ran:
            return self.whole
        return self.ran.name in _CREATORS or any(
            operator == ">" for operator, _ in self.ran.command.redirects
        )


def text_of(args: Mapping[str, object], key: str) -> str:
    value = args.get(key)
    return value if isinstance(value, str) else ""


def by_tool(tool: str, args: Mapping[str, object]) -> Iterator[Touch]:
    path = text_of(args, "path") or text_of(args, "file_path")
    if tool in ("write_file", "skill_manage"):
        content = text_of(args, "content") or text_of(args, "file_content")
        yield Touch(path, "write", content or text_of(args, "new_string"), whole=tool == "write_file")
    elif tool == "patch":
        yield from _patched(text_of(args, "patch"), path)
        if path and not text_of(args, "patch"):
            yield Touch(path, "write", text_of(args, "new_string"), text_of(args, "old_string"))
    elif tool == "execute_code":
        yield from _in_code(text_of(args, "code"))
    elif tool == "read_file":
        yield Touch(path, "read")
    elif tool == "search_files" and args.get("target") != "files":
        yield Touch(path, "read")
        if glob := text_of(args, "file_glob"):
            yield Touch(f"{path or '.'}/{glob}", "read")
    elif tool != "terminal":
        yield from (Touch(text_of(args, key), "write") for key in _OUTPUT_ARGUMENTS if key in args)


def by_commands(commands: Sequence[Invocation]) -> Iterator[Touch]:
    unredirected: list[str] = []
    for ran in commands:
        if ran.remote:
            continue
        command = ran.command
        text = _written(ran) if ran.name in _PRINTERS else ""
        if not command.program:  # A redirect after a group or a loop takes what the group printed.
            text, unredirected = "".join(unredirected), []
        elif text and not command.redirects:
            unredirected.append(text)
        whole = ran.name == "cat" and bool(text) and [each.operator for each in command.redirects] == [">"]
        for change in _certain_changes(ran):
            act = "write" if change.kind == "write" else "delete"
            yield Touch(change.path, act, text, whole=whole, recursive=change.recursive, ran=ran)
        for touch in _by_program(ran):
            yield touch._replace(ran=ran)


def _certain_changes(ran: Invocation) -> list[Change]:
    """`cp .env .env.bak` could mean `.env.bak/.env`, but a backup is not the file that a rule protects."""
    found = changes(ran.command)
    if ran.name not in ("cp", "mv", "ln", "install") or len(ran.operands) != 2 or "-t" in ran.flags:
        return found
    source, target = (operand.rstrip("/") for operand in ran.operands)
    name, entry = target.rpartition("/")[2], source.rpartition("/")[2]
    is_renamed = not ran.operands[1].endswith("/") and ("." in name.strip(".") or entry.strip(".") in name)
    if is_renamed or re.search(_BACKUP, name):
        return [each for each in found if each.path != f"{target}/{entry}"]
    return found


def reads(ran: Invocation) -> Iterator[Touch]:
    if ran.remote:
        return
    paths = [target for operator, target in ran.command.redirects if operator == "<"]
    if ran.name == "git" and ran.operands and ran.operands[0] in _GIT_READS:
        if ran.flags.isdisjoint(("--stat", "--name-only", "--name-status")):
            named = ran.operands[2 if ran.operands[0] == "grep" else 1 :]
            paths += [word.rpartition(":")[2] for word in named]  # `HEAD:.env`
    elif ran.name not in _NAMES_ONLY and ran.role != "launcher":
        written = {change.path for change in changes(ran.command) if change.kind == "write"}
        paths += [path for path in named_paths(ran.command) if path not in written]
    yield from (Touch(path, "read", ran=ran) for path in paths)


def rewrites_tree(ran: Invocation) -> bool:
    """Whether a command changes files that it does not name."""
    if ran.name == "git" and ran.operands:
        verb = ran.operands[0]
        moves = verb in ("switch", "checkout") and not (len(ran.operands) == 1 and ran.values)
        restores = verb == "stash" and ran.operands[1:2] not in (("list",), ("show",))
        return moves or restores or verb in _GIT_REWRITES or (verb == "reset" and "--hard" in ran.flags)
    formats = not {"fmt", "format"}.isdisjoint(ran.operands[:2]) and "--check" not in ran.flags
    return (
        ran.name == "patch" or (formats and ran.name not in TAKES_TEXT) or bool(ran.flags & _REWRITING_FLAGS)
    )


def _by_program(ran: Invocation) -> Iterator[Touch]:
    name, operands, stdin = ran.name, ran.operands, ran.command.stdin
    if name == "git" and operands and not ran.is_rehearsal:
        yield from _by_git(ran)
    elif name in ("patch", "apply_patch"):
        yield from _patched(stdin or "", operands[0] if operands else "")
    elif name in ("awk", "gawk") and "inplace" in operands[:1]:
        yield from (Touch(path, "write") for path in operands[2:])
    elif (name in _EDITORS or _REWRITING_SHORT.get(name) in ran.flags or ran.flags & _REWRITING_FLAGS) and (
        ran.flags.isdisjoint(("--check", "--diff", "-R"))
    ):
        yield from (Touch(path, "write") for path in operands)
    for code in ran.code:
        yield from _in_code(code)


def _by_git(ran: Invocation) -> Iterator[Touch]:
    verb, *paths = ran.operands
    args = ran.command.args
    if verb in ("add", "commit"):
        yield from (Touch(path, "commit") for path in paths)
    elif verb == "restore" and ("--staged" not in ran.flags or "--worktree" in ran.flags):
        yield from (Touch(path, "write") for path in paths)
    elif verb == "checkout":
        # Without `--`, a lone word with no dot in it is a branch.
        named = args[args.index("--") + 1 :] if "--" in args else paths[1:] or [p for p in paths if "." in p]
        yield from (Touch(path, "write") for path in named)
    elif verb == "apply" and ran.flags.isdisjoint(("--check", "--stat")):
        yield from _patched(ran.command.stdin or "", "")
    elif verb in ("rm", "mv") and args[0] != verb:  # After a global option, such as `-C`.
        for change in changes(ran.command._replace(args=ran.subcommand, redirects=())):
            yield Touch(
                change.path, "write" if change.kind == "write" else "delete", recursive=change.recursive
            )


def _written(ran: Invocation) -> str:
    """The text that a command puts in the files it changes, as far as the command line shows it."""
    command = ran.command
    if ran.name not in ("sed", "perl"):
        known = printed(command)
        return (
            " ".join(command.args).replace("\\n", "\n")
            if known is None and ran.name == "printf"
            else known or ""
        )
    parsed = split([arg for arg in command.args if arg], "-e --expression")
    parts: list[str] = []
    for script in parsed.values("-e", "--expression") or parsed.operands[:1]:
        replacements = [found[3] for found in re.finditer(_SUBSTITUTION, script[:4000])]
        parts += replacements or re.findall(_INSERTION, script[:4000])
    return "\n".join(parts).replace("\\n", "\n").replace("\\", "")


def _patched(patch: str, path: str) -> Iterator[Touch]:
    """Each file of a patch, in Hermes's format or as a unified diff."""
    sections: list[tuple[str, str, list[str], list[str]]] = [("Update", path, [], [])] if path else []
    lines = patch.splitlines()
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if line.startswith("***") and (header := re.match(_HEADER, line)):
            sections.append((header[1], header[2].strip(), [], []))
        elif line.startswith("--- ") and after.startswith("+++ "):
            old, new = (each[4:].partition("\t")[0].strip() for each in (line, after))
            action, name = ("Delete", old.removeprefix("a/")) if new == "/dev/null" else ("Update", new)
            sections.append(("Add" if old == "/dev/null" else action, name.removeprefix("b/"), [], []))
        elif line.startswith("+++ ") and before.startswith("--- "):
            continue
        elif sections and line[:1] in ("+", "-"):
            (sections[-1][2] if line[0] == "+" else sections[-1][3]).append(line[1:])
    for action, name, added, removed in sections:
        if action == "Move" and "->" in name:
            source, _, name = (part.strip() for part in name.partition("->"))
            yield Touch(source, "delete")
        act = "delete" if action == "Delete" else "write"
        yield Touch(name, act, "\n".join(added), "\n".join(removed), whole=action == "Add")


def _in_code(code: str) -> Iterator[Touch]:
    """Only paths that are written out, in the call that uses them or in a variable of their own."""
    for name, literal in dict(re.findall(_NAMED_STRING, code)[:_MAX_VARIABLES]).items():
        code = code.replace(f"({name},", f"({literal},").replace(f"({name})", f"({literal})")
        for method in (".write_", ".read_", ".unlink"):
            code = re.sub(rf"\b{name}(?={re.escape(method)})", f"Path({literal})".replace("\\", "/"), code)
    for act, pattern in _IN_CODE.items():
        for groups in re.findall(pattern, code):
            yield Touch("".join(groups), act, code if act == "write" else "")
