"""Telling files from other names, and code from other files."""

import re
from fnmatch import fnmatchcase

from ..patterns import kinds, words

ANY_FILE = "*"

_BARE_NAMES = r"(?:[A-Z][a-z]+file|LICENSE|README|CHANGELOG|\.[a-z]+(?:ignore|rc|config)|\.env)$"
_NOT_FILES = (
    r"(?i)(?:node|next|vue|nuxt|react|express|three|d3|chart|nest|ember|angular|alpine|moment|day)\.js$"
    r"|(?:console|logger|logging|math|np|res|resp|response|req|request|r|self|this|process|os|ctx|cls|pytest|torch)\.\w+$"
)
_NOT_CHECKED = (
    r"(?:^|/)(?:docs?|examples?|scratch|scripts|dist|node_modules|__pycache__|backups?|\.(?:git\w+|circleci|vscode|claude|codex)"
    r"|\.hermes/skills)/|^/?(?:private/|var/)?tmp/[^/]*$|(?:^|/)\.[^/]*$|^(?:\./)?build/"
)


def _suffix(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2].lower() if "." in name else ""


def is_file_name(name: str) -> bool:
    """`cart.py` is one. `cart.total`, `total()`, `Node.js` and `/api/cart.json?id=1` are not."""
    if not re.fullmatch(r"[\w./~@\\+\[\]-]{1,300}(?::\d+(?:-\d+)?)?", name) or re.match(_NOT_FILES, name):
        return False
    suffix = _suffix(name.partition(":")[0])
    return bool(language(suffix) or suffix in words("other files") or re.search(_BARE_NAMES, name))


def language(word: str) -> str | None:
    """Of a file's ending, or of the code that a program checks."""
    return next((kind for kind in kinds("language") if word in words(f"language/{kind}")), None)


def affects(path: str, program: str = "") -> bool:
    """Whether changing `path` may change what `program` finds."""
    own, checked = language(_suffix(path)), language(program)
    is_code = own is not None and (checked in (own, None) or own == "other")
    return path == ANY_FILE or (is_code and not re.search(_NOT_CHECKED, path))


def same_file(named: str, path: str) -> bool:
    """Either may be relative to a folder that we do not know, so one need only end the other."""
    first, second = (_parts(each) for each in (re.sub(r":[\d-]+$", "", named), path))
    if len(first) == 1 and second and "." not in first[0]:
        return first[0] in (second[-1], second[-1].partition(".")[0])
    pairs = list(zip(reversed(first), reversed(second), strict=False))
    return bool(pairs) and all(
        one in (other, "...") or "$" in other or fnmatchcase(one, other) for one, other in pairs
    )


def _parts(path: str) -> list[str]:
    return [part for part in path.replace("\\", "/").lower().split("/") if part not in ("", ".", "..", "~")]
