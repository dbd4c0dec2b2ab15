"""Keeping replies small, however much is stored."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

_Item = TypeVar("_Item")

Json = dict[str, Any]


class Page(NamedTuple):
    offset: int = 0
    limit: int = 25

    def start(self, total: int) -> int:
        """A page past the end becomes the last one, since lists shrink while they are being looked at."""
        return self.offset if self.offset < total else max(total - 1, 0) // self.limit * self.limit

    def of(self, items: Sequence[_Item], show: Callable[[_Item], object]) -> Json:
        offset = self.start(len(items))
        rows = [show(item) for item in items[offset : offset + self.limit]]
        return {"rows": rows, "total": len(items), "offset": offset, "limit": self.limit}


def cut(text: str, limit: int) -> str:
    """The two ends of a long text, with the cut announced. A worker's question tends to come last."""
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"
