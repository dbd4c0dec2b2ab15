"""What happened on a board: vetoes, citations and reliance, for `stats` and `cited-by`."""

import math
import time
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ..storage import Journal, now
from ..storage.journal import Position

FORMAT = 1
KEPT_VETOES = 20

Event = Literal[
    "veto",  # A block was refused.
    "sent_back",  # A block was refused once, for the worker to look at a ruling.
    "hearing",  # A call to the judge was due; has `fate`, `detail` and `seconds`.
    "uncited",  # A block went through because the card had used its vetoes.
    "justification",  # A block went through with an explanation.
    "suggestion",  # A block went through with related rulings attached.
    "unmatched",  # A block went through with no related ruling.
    "citation",  # A block's reason cited a ruling; `veto` says whether it was refused.
    "blocked",  # A block reached the board; has `kind` and `restored`.
    "relied",  # A completed card's summary cited a ruling as followed.
]


def _totals_of(record: dict[str, Any]) -> list[str] | None:
    event, ids = record.get("event"), record.get("ids")
    if not isinstance(ids, list):
        return None
    if not all(
        isinstance(text, str) for text in (event, record.get("task_id"), record.get("created_at"), *ids)
    ):
        return None
    if event == "blocked":
        return [f"blocked:{record.get('kind')}"]
    if event == "hearing":
        return [f"hearing:{record.get('fate')}"]
    if event == "citation":
        return [] if record.get("veto") else ["citation"]
    return [str(event), *(f"hit:{id}" for id in ids)]


@dataclass
class Use:
    """What one ruling has done."""

    jobs: dict[str, None] = field(default_factory=dict)
    """The distinct completed cards that followed it, oldest first."""
    veto_count: int = 0
    vetoes: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=KEPT_VETOES))
    """The time and the card of its latest vetoes, oldest first."""


@dataclass
class Usage:
    """Each ruling's use, as far as the observations have been read."""

    by_id: dict[str, Use] = field(default_factory=dict)
    last_vetoed: dict[str, None] = field(default_factory=dict)
    """The ids that have vetoed, ending with the latest."""
    complete: bool = False

    def of(self, id: str) -> Use:
        return self.by_id.get(id) or Use()

    def count(self, record: dict[str, Any]) -> None:
        for id in record["ids"]:
            use = self.by_id.get(id) or self.by_id.setdefault(id, Use())
            if record["event"] == "relied":
                use.jobs[record["task_id"]] = None
            elif record["event"] == "veto":
                use.veto_count += 1
                use.vetoes.append((record["created_at"], record["task_id"]))
                self.last_vetoed.pop(id, None)
                self.last_vetoed[id] = None


class Observations:
    def __init__(self, folder: Path, board: str) -> None:
        self._journal = Journal(folder, FORMAT, _totals_of)
        self._board = board
        self._usage, self._position = Usage(), Position()

    @property
    def journal(self) -> Journal:
        return self._journal

    def add(self, event: Event, task_id: str, ids: Sequence[str] = (), **details: object) -> None:
        record = {"board": self._board, "event": event, "task_id": task_id, "ids": list(ids)}
        self._journal.append({**record, "created_at": now(), **details})

    def usage(self, seconds: float = math.inf) -> Usage:
        """Reads only what is new since the last call, and leaves the rest for the next after `seconds`."""
        deadline = time.monotonic() + seconds
        while True:
            batch = self._journal.after(self._position, b'"relied"', b'"veto"')
            if batch.restarted:
                self._usage = Usage()
            for record in batch.records:
                self._usage.count(record)
            self._position, self._usage.complete = batch.position, not batch.more
            if not batch.more or time.monotonic() >= deadline:
                return self._usage

    def citing(self, id: str) -> list[dict[str, str]]:
        """Each completion and block that cited the ruling, oldest first."""
        return [
            {name: record[name] for name in ("task_id", "event", "created_at")}
            for record in self._journal.records(f'"{id}"'.encode())
            if record["event"] in ("relied", "citation") and id in record["ids"]
        ]

    def hearings(self) -> list[dict[str, Any]]:
        """Each call to the judge, oldest first."""
        return [
            record
            for record in self._journal.records(b'"hearing"')
            if record["event"] == "hearing" and isinstance(record.get("seconds"), int | float)
        ]

    def imported(self) -> set[str]:
        """Where each imported observation came from."""
        return {str(record.get("imported")) for record in self._journal.records(b'"imported"')}

    def relied_on(self, id: str) -> list[str]:
        """The distinct completed cards that followed the ruling."""
        return list(dict.fromkeys(each["task_id"] for each in self.citing(id) if each["event"] == "relied"))

    def vetoed(self, id: str) -> list[str]:
        """The distinct cards on which the ruling vetoed a question."""
        records = self._journal.records(f'"{id}"'.encode())
        found = (each["task_id"] for each in records if each["event"] == "veto" and id in each["ids"])
        return list(dict.fromkeys(found))

    def stats(self) -> dict[str, object]:
        """Counts of attempts, not of distinct questions."""
        totals = self._journal.totals()
        hits = {name.removeprefix("hit:"): count for name, count in totals.items() if name.startswith("hit:")}
        return {
            "board": self._board,
            "needs_input_blocks": totals["blocked:needs_input"],
            "gated_vetoes": totals["veto"],
            "sent_back": totals["sent_back"],
            "passes_with_citation": totals["citation"],
            "passes_with_justification": totals["justification"],
            "unmatched_passes": totals["unmatched"],
            "uncited_passes": totals["uncited"],
            "unclassified_blocks": totals["blocked:None"],
            "ruling_hits": dict(sorted(hits.items(), key=lambda hit: (len(hit[0]), hit[0]))),
            "invalid_event_lines": totals[Journal.INVALID],
            "judge": judge_stats(self.hearings()),
        }


def judge_stats(hearings: Sequence[dict[str, Any]]) -> dict[str, Any]:
    seconds = sorted(each["seconds"] for each in hearings)
    failed = [each for each in hearings if each.get("fate") not in ("settled", "open")]
    last = (
        {name: failed[-1].get(name) for name in ("task_id", "created_at", "fate", "detail")}
        if failed
        else None
    )
    return {
        "calls": len(hearings),
        "failed": len(failed),
        "fates": dict(Counter(str(each.get("fate")) for each in hearings)),
        "median_seconds": seconds[len(seconds) // 2] if seconds else None,
        "longest_seconds": seconds[-1] if seconds else None,
        "last_failure": last,
    }
