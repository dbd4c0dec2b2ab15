"""The `## ` sections of a record's body."""

import re
from collections.abc import Sequence
from typing import NamedTuple

CHANGE_LOG = "Change log"
TEMPLATES = {
    "client": (
        "Summary",
        "Current work",
        "Contacts",
        "Communication preferences",
        "Locations",
        "Systems of record",
        "History",
        "Unconfirmed",
        CHANGE_LOG,
    ),
    "project": ("Purpose", "Notes", CHANGE_LOG),
}

_HEADING = re.compile(r" {0,3}(#{1,2})(?:\s(.*))?")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")


class Section(NamedTuple):
    title: str
    heading: int
    """The index of its heading's line."""
    start: int
    end: int
    """`lines[start:end]` is its text, without the blank lines around it."""


class Outline(NamedTuple):
    sections: list[Section]
    headings: int
    """How many there are of level 1 or 2."""
    open_fence: int | None
    """The index of a code fence that never closes."""


def outline(lines: Sequence[str], start: int = 0) -> Outline:
    headings: list[tuple[int, str | None]] = []
    fence, opened = "", None
    for index in range(start, len(lines)):
        mark = _FENCE.fullmatch(lines[index])
        if fence:
            if mark and mark[1].startswith(fence) and not mark[2].strip():
                fence, opened = "", None
        elif mark:
            fence, opened = mark[1], index
        elif heading := _HEADING.fullmatch(lines[index]):
            headings.append((index, _title(heading[2] or "") if heading[1] == "##" else None))
    limits = [*(index for index, _ in headings), len(lines)][1:]
    sections = [
        _section(lines, title, index, limit)
        for (index, title), limit in zip(headings, limits, strict=True)
        if title is not None
    ]
    return Outline(sections, len(headings), opened)


def _title(text: str) -> str:
    """A heading may be closed by hashes of its own, as in `## Notes ##`; `## C#` is not."""
    bare = text.strip().rstrip("#")
    return bare.strip() if bare[-1:].isspace() else text.strip()


def _section(lines: Sequence[str], title: str, heading: int, limit: int) -> Section:
    filled = [index for index in range(heading + 1, limit) if lines[index].strip()]
    start, end = (filled[0], filled[-1] + 1) if filled else (heading + 1, heading + 1)
    return Section(title, heading, start, end)
