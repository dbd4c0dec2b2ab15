"""The patterns and word lists in `words/`. The top of `words/sentences.txt` describes their format.

A pattern is compiled on first use. A Kanban worker checks one summary and exits, and compiling them all would
cost a hundred times that check.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

CODE = "[\ue000-\ue0ff]"
"""Matches what stands for a piece of inline code or a path. A wider range is slow to compile."""
MAX_MATCHES = 16
"""The words of one kind that are weighed in a sentence."""


@cache
def sections() -> dict[str, list[str]]:
    """The lines under each name, without their examples."""
    found: dict[str, list[str]] = {"CODE": [CODE]}
    lines: list[str] = []
    for path in sorted((Path(__file__).parent / "words").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").replace("\n    ", "").splitlines():
            if line.startswith("== "):
                lines = found[line[3:].partition(":")[0]] = []
            elif line and not line.startswith("#"):
                lines.append(line.replace("␣", " "))
    return found


def filled_in(source: str) -> str:
    return re.sub(r"(?<!\?P)<([A-Za-z_/]+)>", lambda part: f"(?:{_source(part[1])})", source)


@cache
def kinds(name: str) -> list[str]:
    """The kinds that have a section such as `verb/push`."""
    return [each.partition("/")[2] for each in sections() if each.startswith(f"{name}/")]


def _source(name: str) -> str:
    if name not in sections() and kinds(name):
        return "|".join(f"(?P<{kind.replace('-', '_')}>{_source(f'{name}/{kind}')})" for kind in kinds(name))
    return filled_in("|".join(sections().get(name, ["(?!)"]) if "/" in name else sections()[name]))


@cache
def pattern(name: str) -> re.Pattern[str]:
    """`verb/push` is one section, or matches nothing. `verb` is every kind's, and `kind_of` tells which."""
    return re.compile(_source(name), re.MULTILINE)


def kind_of(found: re.Match[str]) -> str:
    return str(found.lastgroup).replace("_", "-")


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(word for line in sections()[name] for word in line.split())


@cache
def cues(*names: str) -> tuple[str, ...]:
    """Every match of these large patterns holds one of these, which are far faster to look for."""
    return tuple(
        dict.fromkeys(cue for name in names for cue in "|".join(sections()[f"{name} cues"]).split("|"))
    )


def has_cue(text: str, wanted: Iterable[str]) -> bool:
    return any(map(text.__contains__, wanted))


def matches(name: str, text: str) -> Iterator[re.Match[str]]:
    """The first matches of a large pattern, which is tried only if the text holds one of its cues."""
    return islice(pattern(name).finditer(text), MAX_MATCHES) if has_cue(text, cues(name)) else iter(())
