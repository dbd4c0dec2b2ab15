"""What a page is made of. Everything here is plain text: only the template makes markup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from ..scoring import Rate


class Headline(NamedTuple):
    title: str
    value: str
    note: str = ""
    rate: Rate | None = None

    @classmethod
    def of(cls, title: str, rate: Rate, note: str = "") -> "Headline":
        return cls(title, "–" if rate.value is None else f"{rate.value:.1%}", note, rate)


class Plot(NamedTuple):
    caption: str
    source: str
    """A `data:` address."""


class Link(NamedTuple):
    text: str
    target: str


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[str | Link]]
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


def cases_link(text: str, **columns: str) -> Link:
    """To the table of cases, narrowed to those with these values."""
    return Link(text, f"#cases?{urlencode(columns)}")


def table_from(markdown: str, folded_as: str | None = None) -> Table:
    """The cells of a `console.table`, so that the page shows the very figures that the terminal does."""
    header, _, *lines = (
        [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
        for line in markdown.split("\n")
    )
    return Table(header, lines, folded_as)
