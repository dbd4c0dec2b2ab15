"""What a report is made of. Everything here is plain text or a figure: only a rendering makes markup."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from ..scoring import Rate


class Link(NamedTuple):
    text: str
    target: str

    def __str__(self) -> str:
        return self.text


class Headline(NamedTuple):
    title: str
    value: str
    note: str = ""
    rate: Rate | None = None
    link: Link | None = None
    """To the cases behind the figure."""

    @classmethod
    def of(cls, title: str, rate: Rate, note: str = "", link: Link | None = None) -> "Headline":
        return cls(title, percent(rate.value), note, rate, link)


class Plot(NamedTuple):
    caption: str
    source: str
    """A `data:` address."""


Cell = str | int | Rate | Link


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    folded_as: str | None = None
    """The title under which a long table starts closed."""


class Quote(NamedTuple):
    """One case, shown in full."""

    verdict: str
    case: Link
    note: str
    texts: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Section:
    title: str
    intro: str = ""
    headlines: Sequence[Headline] = ()
    quotes: Sequence[Quote] = ()
    plots: Sequence[Plot] = ()
    tables: Sequence[Table] = ()
    links: Sequence[Link] = ()
    warnings: Sequence[str] = ()
    """What makes the figures less than they seem."""


Block = Table | str
"""A table, or a paragraph."""


def percent(share: float | None, digits: int = 1) -> str:
    return "–" if share is None or math.isnan(share) else f"{share:.{digits}%}"


def cases_link(text: str, **columns: str) -> Link:
    """To the table of cases, narrowed to those with these values."""
    return Link(text, f"#cases?{urlencode(columns)}")
