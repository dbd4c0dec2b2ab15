"""Running a function over every session, in parts that are read side by side."""

import gc
import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from multiprocessing import get_context
from typing import Any, NamedTuple, TypeVar

from upheld.kanban import ChangedWhileRead

from ..console import note, progress
from .events import Damage, Event, Session, Skipped, Turn
from .json_files import FilePart, file_parts
from .source import Source
from .state import StatePart, state_parts, unreadable

Finding = TypeVar("Finding")
Examine = Callable[[Session, Iterator[Turn]], Finding | None]

# Below this, starting the processes takes longer than the reading.
_MIN_PARALLEL_BYTES = 32 << 20
_MAX_JOBS = 2  # Each takes about 90 MB, and a third would take a backtest over 500.
_RARE_COLLECTIONS = 50_000  # Reading makes many objects and few cycles.

_Part = StatePart | FilePart


@dataclass
class Tally:
    sessions: int = 0
    subagents: int = 0
    events: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


class _Examined(NamedTuple):
    id: str
    is_subagent: bool
    events: int
    finding: Any


class _Result(NamedTuple):
    sessions: list[_Examined]
    skipped: Counter[str]
    damage: list[Damage]


def read_events(source: Source) -> Iterator[Event]:
    """One source of sessions from start to end. Raises ChangedWhileRead if an idle Hermes woke meanwhile."""
    for part in _parts(source):
        yield from part.events()


def scan(
    sources: Sequence[Source], examine: Examine[Finding], tally: Tally, jobs: int | None = None
) -> Iterator[Finding | Damage]:
    """What `examine` finds in each session, and all damage, in an order that does not depend on `jobs`.

    `examine` runs in other processes, so it must be a module's function or a partial of one. A session that
    an earlier source held is left out, unless this source holds more of it.
    """
    # Databases first: an export lacks the rows that compaction archived.
    ordered = sorted(sources, key=lambda source: source.layout != "state")
    parts = [part for source in ordered for part in _parts(source)]
    is_large = sum(source.path.stat().st_size for source in sources) >= _MIN_PARALLEL_BYTES
    jobs = jobs or (min(os.cpu_count() or 1, _MAX_JOBS) if is_large else 1)
    longest: dict[str, int] = {}
    with progress("Reading sessions", len(parts)) as advance:
        for done, result in enumerate(_results(parts, examine, min(jobs, len(parts))), 1):
            yield from result.damage
            tally.skipped += result.skipped
            earlier = {session.id: longest.get(session.id) for session in result.sessions}
            for session in result.sessions:
                if (before := earlier[session.id]) is not None and before >= session.events:
                    tally.skipped["session also in another source"] += 1
                    continue
                if session.id not in longest:
                    tally.sessions += 1
                    tally.subagents += session.is_subagent
                tally.events += session.events - (before or 0)
                longest[session.id] = session.events
                if session.finding is not None:
                    yield session.finding
            advance()
            if is_large and done * 4 // len(parts) > (done - 1) * 4 // len(parts):
                note(f"Read {done} of {len(parts)} parts: {tally.sessions:,} sessions.")


def _parts(source: Source) -> Sequence[_Part]:
    return state_parts(source) if source.layout == "state" else file_parts(source)


def _results(parts: Sequence[_Part], examine: Examine[Finding], jobs: int) -> Iterator[_Result]:
    if jobs <= 1:
        yield from (_read(part, examine) for part in parts)
        return
    # Spawned, since a fork would copy Arrow's threads and locks. Few parts are in flight, to bound memory.
    with ProcessPoolExecutor(jobs, get_context("spawn"), gc.set_threshold, (_RARE_COLLECTIONS,)) as pool:
        flying: deque[Future[_Result]] = deque()
        for part in parts:
            flying.append(pool.submit(_read, part, examine))
            if len(flying) > 2 * jobs:
                yield flying.popleft().result()
        yield from (future.result() for future in flying)


def _read(part: _Part, examine: Examine[Finding]) -> _Result:
    with suppress(ChangedWhileRead):
        return _examine_all(part.events(), examine)
    try:
        return _examine_all(part.events(), examine)
    except ChangedWhileRead as error:
        return _Result([], Counter(), [unreadable(part.source, error)])


def _examine_all(events: Iterable[Event], examine: Examine[Finding]) -> _Result:
    result = _Result([], Counter(), [])
    current: tuple[int, Session] | None = None
    count = 0

    def session_of(event: Event) -> tuple[int, Session] | None:
        nonlocal current
        if isinstance(event, Session):  # Numbered, since two sessions in a row may be equal.
            current = (current[0] + 1 if current else 0, event)
        return current

    def turns(own: Iterator[Event]) -> Iterator[Turn]:
        nonlocal count
        for event in own:
            if isinstance(event, Damage):
                result.damage.append(event)
            elif isinstance(event, Skipped):
                result.skipped[event.why] += 1
            elif not isinstance(event, Session):
                count += 1
                yield event

    for key, own in groupby(events, session_of):
        count, stream = 0, turns(own)
        finding = examine(key[1], stream) if key else None
        deque(stream, maxlen=0)  # Whatever `examine` left unread still counts.
        if key:
            result.sessions.append(_Examined(key[1].id, key[1].is_subagent, count, finding))
    return result
