"""What the rules and tasks have done. It is for people to read, and is never read to decide."""

from collections import Counter, deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..storage import Journal, now
from ..text import one_line

FORMAT = 1
SNIPPET = 200
CATCHES = ("block", "observe", "review", "review_unattended", "check_failed")


def masked(text: str) -> str:
    from ..masking import mask_secrets  # Slow to import, and a session without a catch has no use for it.

    return mask_secrets(text)


def snippet(text: str) -> str:
    return one_line(masked(text[: 10 * SNIPPET]), SNIPPET)


def _totals(record: dict[str, Any]) -> Iterable[str] | None:
    if not isinstance(record.get("type"), str) or not isinstance(record.get("ts"), str):
        return None
    return [f"caught {record.get('rule')}"] if record["type"] in CATCHES else []


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._journal = Journal(folder / "ledger", FORMAT, _totals)

    @property
    def journal(self) -> Journal:
        return self._journal

    def record(self, kind: str, **fields: Any) -> None:
        if "evidence" in fields:
            fields["evidence"] = snippet(fields["evidence"])
        self._journal.append({"ts": now(), "type": kind, **fields})

    def catches(self) -> Counter[str]:
        """By the rule's id."""
        return Counter(
            {name.removeprefix("caught "): count for name, count in self._journal.totals().items()}
        )

    def latest(self, count: int, kinds: tuple[str, ...] = ()) -> list[dict[str, Any]]:
        """Oldest first."""
        return list(
            deque((each for each in self._journal.records() if not kinds or each["type"] in kinds), count)
        )
