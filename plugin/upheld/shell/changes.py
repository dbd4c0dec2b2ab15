"""The paths that a command writes, moves or removes."""

from collections.abc import Iterator
from itertools import pairwise

from . import find
from .model import MAX_PATH, Change, Command
from .options import split

_SINKS = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty")

# The values of these tables are each program's flags that take a value.
_REMOVERS = {"rm": "", "rmdir": "", "unlink": "", "shred": "-n -s", "trash": "", "trash-put": ""}
_WRITERS = {"tee": "", "touch": "-d -r -t", "mkdir": "-m --mode", "truncate": "-s --size -r --reference"}
_COPIERS = {
    **dict.fromkeys(("cp", "mv", "ln"), "-t --target-directory -S --suffix"),
    "install": "-t --target-directory -m --mode -o --owner -g --group",
    "rsync": "-e --rsh -f --filter --exclude --include --exclude-from --files-from",
}
_EDITORS = {"sed": "-e --expression -f --file -l", "perl": "-e -E -I -M"}
# For these, the flags whose value is the file written.
_OUTPUTS = {"curl": "-o --output", "wget": "-O --output-document", "sort": "-o --output"}


def changes(command: Command) -> list[Change]:
    """What redirects and well-known file utilities alter. Any other program is taken to alter nothing."""
    found = [Change(target, "write") for operator, target in command.redirects if operator != "<"]
    found.extend(_by_program(command.name, command.args))
    return [
        change
        for change in found
        if change.path and change.path not in _SINKS and not change.path.startswith(">(")
    ]


def _by_program(name: str, args: tuple[str, ...]) -> Iterator[Change]:
    if name in _REMOVERS:
        parsed = split(args, _REMOVERS[name])
        recursive = parsed.has("-r", "-R", "--recursive") or name.startswith("trash")
        yield from (Change(path, "remove", recursive) for path in parsed.operands)
    elif name in _WRITERS:
        yield from (Change(path, "write") for path in split(args, _WRITERS[name]).operands)
    elif name in _OUTPUTS:
        paths = split(args, _OUTPUTS[name]).values(*_OUTPUTS[name].split())
        yield from (Change(path, "write") for path in paths if path != "-")
    elif name in _COPIERS:
        yield from _copied(name, args)
    elif name in _EDITORS:
        yield from _edited(name, args)
    elif name in ("chmod", "chown", "chgrp"):
        yield from _permissions(name, args)
    elif name == "unzip" or (name == "tar" and _extracts(args)):
        flags = "-d" if name == "unzip" else "-C --directory"
        yield from (Change(folder, "write") for folder in split(args, flags).values(*flags.split()))
    elif name == "dd":
        yield from (Change(arg[3:], "write") for arg in args if arg.startswith("of="))
    elif name == "find":
        yield from (Change(path, "write") for flag, path in pairwise(args) if flag.startswith("-fprint"))
        if "-delete" in args:
            yield from (Change(glob, "remove") for glob in find.selection(args))
    elif name == "git" and args[:1] in (("rm",), ("mv",)) and "--cached" not in args:
        yield from _by_program(args[0], args[1:])


def _extracts(args: tuple[str, ...]) -> bool:
    """The first word of `tar` holds its flags even without a dash."""
    dashed = ["-" + first.removeprefix("-") for first in args[:1]]
    return split([*dashed, *args[1:]], "-f -C").has("-x", "--extract")


def _copied(name: str, args: tuple[str, ...]) -> Iterator[Change]:
    parsed = split(args, _COPIERS[name])
    sources = parsed.operands
    if name == "install" and parsed.has("-d"):
        yield from (Change(path, "write") for path in sources)
        return
    if name != "rsync" and (folders := parsed.values("-t", "--target-directory")):
        destination = folders[-1]
    elif len(sources) > 1:
        *sources, destination = sources
    elif name == "ln" and sources:
        destination = "."
    else:
        return
    recursive = name == "mv" or (name != "ln" and parsed.has("-r", "-R", "-a", "--recursive", "--archive"))
    if name == "mv" or parsed.has("--remove-source-files"):
        yield from (Change(source, "move", recursive) for source in sources)
    if parsed.has("-T", "--no-target-directory") or len(destination) > MAX_PATH:
        yield Change(destination, "write", recursive)
        return
    # The text does not say whether the destination is a folder, so both readings are listed.
    yield Change(destination, "write")
    mirrors = any(flag.startswith("--delete") for flag, _ in parsed.options)
    for source in sources:
        entry = (source if name == "rsync" else source.rstrip("/")).rpartition("/")[2]
        yield Change(f"{destination.rstrip('/')}/{entry}", "remove" if mirrors else "write", recursive)


def _edited(name: str, args: tuple[str, ...]) -> Iterator[Change]:
    # BSD sed takes the backup suffix as a separate, usually empty, argument.
    parsed = split([arg for arg in args if arg], _EDITORS[name])
    if parsed.has("-i", "--in-place"):
        script_is_first = not parsed.has("-e", "--expression", "-f", "--file", "-E" if name == "perl" else "")
        yield from (Change(path, "write") for path in parsed.operands[script_is_first:])


def _permissions(name: str, args: tuple[str, ...]) -> Iterator[Change]:
    parsed = split(args, "--reference")
    # A mode such as `-w` looks like a flag, and then every operand is a path.
    mode_is_first = not parsed.has("--reference") and not (name == "chmod" and parsed.has("-r", "-w", "-x"))
    recursive = parsed.has("-R", "--recursive")
    yield from (Change(path, "write", recursive) for path in parsed.operands[mode_is_first:])
