"""Which of a board's blocks are questions, and what the person answered."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from upheld.kanban import Blocked, History
from upheld.rulings import Block
from upheld.rulings.citations import named_ids
from upheld.rulings.gate import exemption
from upheld.rulings.messages import ANSWER_SUFFIX, without_note

from .installed import Change, Installed


class Circumstances(NamedTuple):
    """What a card's client and its worker's settings mean for its blocks."""

    client: str | None = None
    profile: str | None = None
    """Set if that profile keeps its rulings to itself."""
    advisory: bool = False
    enabled: bool = True


class Ask(NamedTuple):
    """One block that asked something. A card may ask one question many times."""

    blocked: Blocked
    source: str
    text: str
    answer: str | None
    precedent: str | None
    """The id of the ruling that the answer really saved or used, if the plugin was there."""
    once: bool
    """The person said that the answer was for this card only."""
    card: Circumstances = Circumstances()

    @property
    def really(self) -> str | None:
        """`vetoed` or `sent back`, if the plugin was there and did that."""
        return self.blocked.event if self.blocked.event in ("vetoed", "sent back") else None


@dataclass
class BoardHistory:
    name: str
    titles: Mapping[str, str] = field(default_factory=dict)
    asks: list[Ask] = field(default_factory=list)
    """By event id."""
    not_questions: Counter[str] = field(default_factory=Counter)
    history: History | None = None
    """Of a board's database."""
    installed: Installed = field(default_factory=Installed)
    changes: list[Change] = field(default_factory=list)
    clients: dict[str, str] = field(default_factory=dict)
    """By card."""


def board_history(
    name: str, blocks: Iterable[tuple[Blocked, str]], titles: Mapping[str, str]
) -> BoardHistory:
    """`blocks` are in order, each with the name of its source."""
    board = BoardHistory(name, titles)
    for blocked, source in blocks:
        text = without_note(blocked.reason)
        if why := _why_not_a_question(blocked, text):
            board.not_questions[why] += 1
            continue
        # What is said before a card is archived closes the card; it does not answer it.
        said = (blocked.answer if blocked.released_by != "archived" else None) or ""
        suffix = ANSWER_SUFFIX.search(said)
        precedent = next(iter(named_ids(suffix[0])), None) if suffix else None
        answer = "\n".join(dict.fromkeys(ANSWER_SUFFIX.sub("", line) for line in said.split("\n"))).strip()
        board.asks.append(
            Ask(blocked, source, text, answer or None, precedent, bool(suffix and not precedent))
        )
    return board


def _why_not_a_question(blocked: Blocked, text: str) -> str | None:
    # Whether a parent was open then is not recorded, so a wait is taken at its word.
    if exemption(Block(text, blocked.kind, has_open_parent=True)):
        if exemption(Block(text)):
            return "review hand-off"
        return (
            blocked.kind if blocked.kind in ("dependency", "capability", "transient") else "of another kind"
        )
    return None if text else "no reason given"
