"""Tell a command's paths and code from the prose and patterns among its arguments."""

import re

from . import find
from .model import Command
from .options import split

_PRINTERS = frozenset({"echo", "printf", ":"})
_SEARCH_FLAGS = (
    "-e --regexp -f --file -A -B -C -m -g --glob -t --type --include --exclude --exclude-dir --max-count"
)
# Programs whose first operand is a pattern or a script, with their flags that take a value.
_PATTERN_FIRST = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg", "ag", "ack"), _SEARCH_FLAGS),
    **dict.fromkeys(("awk", "gawk"), "-f -F -v"),
    "sed": "-e --expression -f --file",
    "jq": "-f",
    "yq": "-o -p",
}
_PROSE_FLAGS = "--message --body --title --grep --reason --summary --description --comment --exclude"
_PROSE_FLAGS_OF = {"git": "-m -S -G", "hg": "-m", "gh": "-b -t", "pytest": "-k"}

# Each interpreter's flags that carry code, then its other flags that take a value.
_INTERPRETERS = {
    "python": ("-c", "-m -W -X"),
    "pypy": ("-c", "-m -W -X"),
    "py": ("-c", "-m -W -X"),
    "ipython": ("-c", "-m"),
    "node": ("-e --eval -p --print", "-r --require --import"),
    "bun": ("-e --eval -p --print", ""),
    "ruby": ("-e", "-I -r"),
    "perl": ("-e -E", "-I -M"),
    "php": ("-r", "-d"),
    "lua": ("-e", "-l"),
    "Rscript": ("-e", ""),
}
_SETTING = re.compile(r"[\w.]+=")


def named_paths(command: Command) -> list[str]:
    """The words that may be paths. Printed text, messages, search patterns and inline code are left out."""
    words = [target for _, target in command.redirects]
    words += [value for _, value in command.assignments]
    if "/" in command.program:
        words.append(command.program)
    words += _path_arguments(command.name, command.args)
    return [word for word in words if word]


def inline_code(command: Command) -> list[str]:
    """The source text handed to Python, Node or another interpreter, by a flag or on its stdin."""
    flags = _interpreter_flags(command.name)
    if flags is None:
        return []
    parsed = split(command.args, " ".join(flags), options_first=True)
    if code := parsed.values(*flags[0].split()):
        return [*code, *parsed.operands[:1]] if code == ["e"] else code  # `node -pe CODE`
    runs_stdin = parsed.operands[:1] in ([], ["-"], ["/dev/stdin"]) and not parsed.has("-m")
    return [command.stdin] if runs_stdin and command.stdin else []


def _interpreter_flags(name: str) -> tuple[str, str] | None:
    return _INTERPRETERS.get(name.rstrip("0123456789."))


def _path_arguments(name: str, args: tuple[str, ...]) -> list[str]:
    if name in _PRINTERS:
        return []
    if name == "find":
        return find.roots(args)
    if name == "git" and args[:1] == ("grep",):
        name, args = "grep", args[1:]
    if name in _PATTERN_FIRST:
        parsed = split(args, _PATTERN_FIRST[name])
        pattern_is_first = not parsed.has("-e", "--regexp", "--expression", "-f", "--file", "--files")
        globs = parsed.values("--include", "-g", "--glob")
        return parsed.values("-f", "--file") + globs + parsed.operands[pattern_is_first:]
    code_flags = (_interpreter_flags(name) or ("",))[0]
    text_flags = f"{_PROSE_FLAGS} {_PROSE_FLAGS_OF.get(name, '')} {code_flags}"
    parsed = split(args, text_flags)
    skipped = text_flags.split()
    return [
        *(value for flag, value in parsed.options if flag not in skipped),
        *(arg[2:] for arg in args if arg[:1] == "-" and arg[2:3] == "/" and arg[:2] not in skipped),
        *(word.partition("=")[2] if _SETTING.match(word) else word for word in parsed.operands),
    ]
