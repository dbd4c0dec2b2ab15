"""Telling files from other names, and code from other files."""

import re
from fnmatch import fnmatchcase

from .pattern import lazy
from .wordlist import wordlist

_LANGUAGES = {
    "python": "py pyi pyx",
    "node": "js jsx ts tsx mjs cjs mts cts vue svelte",
    "go": "go",
    "rust": "rs",
    "java": "java kt kts scala groovy",
    "ruby": "rb erb rake",
    "other": "c h cc cpp cxx hpp cs fs php swift m ex exs erl hs ml clj lua pl pm dart zig jl r sql sh bash"
    " proto",
}
_LANGUAGE = {suffix: name for name, suffixes in _LANGUAGES.items() for suffix in suffixes.split()}
_SETTINGS = wordlist("json yaml yml toml ini cfg conf xml gradle properties")
_OTHER = wordlist(
    "md mdx rst txt adoc csv tsv jsonl html htm css scss less svg png jpg pdf log lock env tf ipynb tex ps1"
    " bat graphql prisma j2 tmpl xlsx docx parquet zip example service mod sum patch diff bak"
)
_BARE_NAMES = lazy(
    r"(?:Makefile|Dockerfile|Gemfile|Procfile|Justfile|LICENSE|README|CHANGELOG|\.[a-z]+(?:ignore|rc|config)"
    r"|\.env)$"
)
_NOT_FILES = lazy(
    r"(?i)(?:node|next|vue|nuxt|react|express|three|d3|chart|nest|ember|angular|alpine|moment|day)\.js$"
    r"|(?:console|logger|logging|math|np|res|resp|response|req|request|r|self|this|process|os|ctx|cls|pytest"
    r"|torch)\.\w+$"
)
_ASIDE = lazy(
    r"(?:^|/)(?:docs?|examples?|scratch|\.github|\.gitlab|\.circleci|\.vscode)/|^/?(?:var/)?tmp/[^/]*$"
    r"|(?:^|/)\.[^/]*$|^(?:\./)?build/"
    r"|(?:^|/)(?:dist|node_modules|__pycache__|backups?|\.hermes/(?:skills|scripts))/"
)


def _suffix(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2].lower() if "." in name else ""


def is_file_name(name: str) -> bool:
    """`cart.py` is one. `cart.total`, `total()`, `Node.js` and `/api/cart.json?id=1` are not."""
    if not re.fullmatch(r"[\w./~@\\+\[\]-]{1,300}(?::\d+(?:-\d+)?)?", name) or _NOT_FILES.match(name):
        return False
    suffix = _suffix(name.partition(":")[0])
    return suffix in _LANGUAGE or suffix in _SETTINGS or suffix in _OTHER or bool(_BARE_NAMES.search(name))


def language(path: str) -> str | None:
    return _LANGUAGE.get(_suffix(path))


def affects_checks(path: str, *, edited: bool) -> bool:
    """Whether changing `path` may change a result. A settings file that is written whole may be output."""
    if _ASIDE.search(path):
        return False
    return path == "*" or language(path) is not None or (edited and _suffix(path) in _SETTINGS)


def same_file(named: str, path: str) -> bool:
    """Either may be relative to a folder that we do not know, so one need only end the other."""
    first, second = (_parts(each) for each in (re.sub(r":[\d-]+$", "", named), path))
    if len(first) == 1 and second and "." not in first[0]:
        return second[-1].partition(".")[0] == first[0] or second[-1] == first[0]
    pairs = list(zip(reversed(first), reversed(second), strict=False))
    return bool(pairs) and all(
        one == other or "$" in other or fnmatchcase(one, other) for one, other in pairs
    )


def _parts(path: str) -> list[str]:
    return [part for part in path.replace("\\", "/").lower().split("/") if part not in ("", ".", "..", "~")]
