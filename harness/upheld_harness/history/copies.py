"""Leaving out the messages that Hermes wrote twice.

Compaction archives a session's rows and then inserts the first few again, a summary, and the last few. A
branch or a continuation starts with copies of its parent's. A copy may have a new time and shortened tool
output, so copies are known by standing at such a seam and following the order of their originals.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from .events import Skipped
from .messages import Item, Message, listed_calls
from .values import as_object

_COPY = Skipped("copy")
_MAX_HEAD = 64


class Copies:
    """Remembers a number for each message of one session, and of those that descend from it."""

    def __init__(self) -> None:
        self._positions: dict[int, list[int]] = defaultdict(list)
        self._count = 0
        self._first: int | None = None

    def without_copies(self, items: Iterable[Item], *, has_family: bool = False) -> Iterator[Item]:
        # While copies are passing, the position that the next one's original cannot lie before.
        cursor: int | None = 0 if self._count else None
        # A repeat of the opening is held back: it is a copy only if a summary follows.
        held: list[Message] = []
        archived = False
        for item in items:
            if (
                not isinstance(item, Message)
                or item.is_undone
                or not (has_family or self._count or item.compacted)
            ):
                yield item
                continue
            if archived and not item.compacted:
                yield from self._release(held)
                cursor = 0
            archived = bool(item.compacted)
            if item.is_summary:
                yield from [_COPY] * len(held)
                held.clear()
                cursor = cursor or 0
                yield item._replace(tool_calls=None) if self._count else item
                continue
            key = _key(item)
            cursor = None if cursor is None else self._after_original(key, cursor)
            if cursor is not None:
                yield _COPY
            elif key == self._first:
                yield from self._release(held)
                held.append(item)
            elif 0 < len(held) < _MAX_HEAD and key in self._positions:
                held.append(item)
            else:
                yield from self._release(held)
                yield self._remember(item, key)
        yield from self._release(held)

    def _after_original(self, key: int, cursor: int) -> int | None:
        positions = self._positions.get(key, [])
        at = bisect_left(positions, cursor)
        return positions[at] + 1 if at < len(positions) else None

    def _release(self, held: list[Message]) -> list[Message]:
        released = [self._remember(message, _key(message)) for message in held]
        held.clear()
        return released

    def _remember(self, message: Message, key: int) -> Message:
        self._first = self._first if self._count else key
        self._positions[key].append(self._count)
        self._count += 1
        return message


def _key(message: Message) -> int:
    ids = [message.tool_call_id]
    with suppress(ValueError):  # Reported when the message is read.
        ids += [as_object(call).get("id") for call in listed_calls(message)]
    return hash((str(message.role), str([id for id in ids if id] or message.content)))
