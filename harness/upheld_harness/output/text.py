"""Tables and paragraphs as Markdown."""

import re
from collections.abc import Iterable

from upheld.text import printable

from ..console import table
from .parts import Block, Table

_MARKUP = re.compile(r"[<\[`*\\]|(?<![^\W_])_")


def markdown(blocks: Iterable[Block], *, for_page: bool = False) -> str:
    """With `for_page`, a user's text is escaped, so that a README shows it and does not obey it."""

    def text(value: object) -> str:
        return _MARKUP.sub(r"\\\g<0>", printable(" ".join(str(value).split()))) if for_page else str(value)

    def rendered(block: Block) -> str:
        if isinstance(block, Table):
            return table([text(each) for each in block.headers], (list(map(text, row)) for row in block.rows))
        return text(block)

    return "\n\n".join(map(rendered, blocks))
