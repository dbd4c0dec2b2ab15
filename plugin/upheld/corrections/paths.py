"""Whether a path is one that a rule names."""

import posixpath
import re
from fnmatch import fnmatchcase, translate
from functools import lru_cache

from ..shell import expand

_HOME = re.compile(r"^(?:/home/[^/]+|/Users/[^/]+|/root|\$HOME|\$\{HOME\})(?=/|$)")
_WILD = re.compile(r"[*?\[]")
_MAX_PARTS = 64


def tidy(path: str) -> str:
    """With forward slashes and without `.` or `..`."""
    return posixpath.normpath(path.replace("\\", "/"))


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~", "$")) or path[1:2] == ":"


def is_inside(path: str, folder: str) -> bool:
    return (tidy(path) + "/").startswith(tidy(folder).rstrip("/") + "/")


def below(path: str, root: str) -> str:
    """The path without the leading folders that it shares with `root`. One that shares none stays whole."""
    parts, shared = path.split("/"), 0
    for part, name in zip(parts[:-1], root.split("/"), strict=False):
        if part != name:
            break
        shared += 1
    return "/".join(parts[shared:]) if shared > 1 else path


def covers_path(glob: str, path: str) -> bool:
    """A relative glob matches at any depth, `*` crosses folders, and a folder covers all that is in it."""
    if glob.startswith(("~", "$")):
        path = _HOME.sub("~", path)
    for literal, pattern in _compiled(glob):  # noqa: SIM110 - a generator would double the cost of a miss
        if literal in path and pattern.match(f"/{path}/"):
            return True
    return False


def may_reach(glob: str, path: str, *, recursive: bool) -> bool:
    """Whether a shell's glob, or a whole folder, takes in what the rule names.

    `*` alone is not held against a rule: it would break every rule about a file, in every folder.
    """
    wanted = _parts(glob)
    parts = (_HOME.sub("~", path) if glob.startswith("~") else path).strip("/").split("/")[-_MAX_PARTS:]
    for count in range(len(wanted), 0 if recursive else len(wanted) - 1, -1):
        tail = parts[-count:]
        if len(tail) < count or (is_absolute(glob) and (len(parts) != count or not is_absolute(path))):
            continue
        if any(part.strip("*?.") for part in tail) and all(map(_may_be, tail, wanted)):
            return True
    return False


@lru_cache(maxsize=4096)
def _parts(glob: str) -> list[str]:
    return tidy(glob).strip("/").split("/")


def _may_be(part: str, name: str) -> bool:
    if part == name:
        return name not in ("*", "**")
    if not _WILD.search(part) or _WILD.search(name) or (name[:1] == "." and part[:1] != "."):
        return False
    return fnmatchcase(name, part)


@lru_cache(maxsize=4096)
def _compiled(glob: str) -> list[tuple[str, re.Pattern[str]]]:
    """`translate` gives patterns that cannot backtrack far. Each comes with a literal to look for first."""
    compiled = []
    for each in expand(tidy(_HOME.sub("~", glob) if glob.startswith("$") else glob), {}):
        each = each.removeprefix("**/")
        for form in dict.fromkeys((each.replace("/**/", "/"), each.replace("**", "*"))):
            form = form.removesuffix("/**").removesuffix("/*") or form
            literal = max(re.split(r"\[[^\]]*\]|[*?]", form), key=len)
            compiled.append((literal, re.compile(translate(f"{'/' if is_absolute(form) else '*/'}{form}/*"))))
    return compiled
