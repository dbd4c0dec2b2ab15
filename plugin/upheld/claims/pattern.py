"""Regular expressions that cost nothing until they are needed.

A Kanban worker checks one summary and exits. Compiling every pattern would cost a hundred times that check.
"""

import re
from collections.abc import Iterator
from typing import Any, cast


def lazy(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, but compiled on first use."""
    return cast("re.Pattern[str]", _Lazy(source, flags))


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, value)  # Later uses go straight to the compiled pattern.
        return value


class Cued:
    """A large pattern that is neither compiled nor tried until a text holds one of its cues.

    Every match must contain a cue. They are separated by `|`, and are plain text.
    """

    def __init__(self, cues: str, source: str) -> None:
        self._cues = cues.split("|")
        self.pattern = lazy(source)

    def may_match(self, text: str) -> bool:
        return any(map(text.__contains__, self._cues))

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self.pattern.search(text, start) if self.may_match(text) else None

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self.pattern.finditer(text) if self.may_match(text) else iter(())
