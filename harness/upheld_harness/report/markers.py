"""`<!-- table: evidence/NAME -->`, on a line of its own, asks for that run's table."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError

END = "<!-- end of table -->"
OPTIONS = ("corpus", "system", "by", "columns", "show", "figure")

_START = re.compile(r"\ufeff? {0,3}<!--\s*table:(.*?)-->\s*")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")


@dataclass(frozen=True)
class Marker:
    page: Path
    line: int
    """Counted from 1."""
    end: int | None
    """The line of its `END`. A marker that has just been typed has none."""
    text: str
    runs: Sequence[str]
    options: dict[str, str]

    def listed(self, option: str) -> list[str]:
        return [each.strip() for each in self.options.get(option, "").split(",") if each.strip()]

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.page, self.line)


def find_markers(lines: Sequence[str], page: Path) -> list[Marker]:
    starts = dict(_starts(lines))
    markers = []
    for at, following in zip(starts, [*list(starts)[1:], len(lines)], strict=False):
        end = next((n + 1 for n in range(at + 1, following) if lines[n].strip() == END), None)
        markers.append(_parsed(starts[at], page, at + 1, end))
    return markers


def _starts(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """A marker inside a block of code is an example."""
    fence = ""
    for at, line in enumerate(lines):
        if found := _FENCE.match(line):
            fence = found[1] if not fence else "" if found[1].startswith(fence) else fence
        elif not fence and (start := _START.fullmatch(line)):
            yield at, start[1].strip()


def _parsed(text: str, page: Path, line: int, end: int | None) -> Marker:
    try:
        words = shlex.split(text.replace("\\", "/"))
    except ValueError as error:
        raise InputError(f"the marker cannot be read ({error})", page, line) from None
    options = dict(word.split("=", 1) for word in words if "=" in word)
    if unknown := [name for name in options if name not in OPTIONS]:
        raise InputError(f"a table has no option {unknown[0]}; it has {', '.join(OPTIONS)}", page, line)
    if not (runs := [word for word in words if "=" not in word]):
        raise InputError("the marker names no run, as `<!-- table: evidence/NAME -->` does", page, line)
    return Marker(page, line, end, text, runs, options)
