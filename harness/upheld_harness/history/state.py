"""Sessions from a profile's `state.db`."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upheld.kanban import ChangedWhileRead, DatabaseError, read_only

from .copies import Copies
from .events import Damage, Event, Session
from .messages import COLUMNS, Item, Message, session_events, session_of
from .source import Source

_PART_MESSAGES = 20_000
_MAX_PARTS = 64
_ROWS_PER_QUERY = 200
_SESSION_COLUMNS = ("id", "source", "parent_session_id", "cwd")

# A session and those that may start with copies of its messages, oldest first, each with its message ids.
_Family = list[tuple[Session, Sequence[int]]]


class StatePart(NamedTuple):
    """Whole sessions, named by row, so that what Hermes adds during the reading is left for next time."""

    source: Source
    families: list[_Family]
    damage: list[Damage]

    def events(self) -> Iterator[Event]:
        yield from self.damage
        if not self.families:
            return
        try:
            with read_only(self.source.path, outside_hermes=True) as connection:
                columns = _selection(connection, "messages", COLUMNS)
                for family in self.families:
                    copies = Copies()
                    for session, ids in family:
                        items = self._messages(connection, columns, ids)
                        items = copies.without_copies(items, has_family=len(family) > 1)
                        yield from session_events(session, items, "message")
        except ChangedWhileRead:
            raise
        except DatabaseError as error:
            yield unreadable(self.source, error)

    def _messages(self, connection: sqlite3.Connection, columns: str, ids: Sequence[int]) -> Iterator[Item]:
        for start in range(0, len(ids), _ROWS_PER_QUERY):
            some = ids[start : start + _ROWS_PER_QUERY]
            query = f"SELECT rowid, {columns} FROM messages WHERE rowid IN ({','.join('?' * len(some))})"
            try:
                rows = connection.execute(f"{query} ORDER BY rowid", some).fetchall()
            except sqlite3.DatabaseError as error:
                if len(some) == 1:
                    yield Damage(self.source.name, f"message {some[0]}", str(error))
                else:  # One bad page must not cost the rows around it.
                    for id in some:
                        yield from self._messages(connection, columns, [id])
            else:
                yield from map(Message._make, rows)


def unreadable(source: Source, error: DatabaseError) -> Damage:
    return Damage(source.name, "", str(error).removeprefix(f"{source.path.resolve()}: "))


def state_parts(source: Source) -> list[StatePart]:
    damage: list[Damage] = []
    ids: dict[str, array[int]] = {}
    sessions: dict[str, Session] = {}
    try:
        with read_only(source.path, outside_hermes=True) as connection:
            ids = _message_ids(connection, source, damage)
            sessions = _sessions(connection, source, damage)
    except ChangedWhileRead:
        pass  # The rows are read afresh by id, and Hermes never reuses one.
    except DatabaseError as error:
        damage.append(unreadable(source, error))
    families: dict[str, _Family] = defaultdict(list)
    founders: dict[str | None, str] = {}
    for id in sorted(ids, key=lambda id: ids[id][0]):
        session = sessions.get(id) or Session(id, source.name)
        founders[id] = id if session.is_subagent else founders.get(session.parent_id, id)
        family = families[founders[id]]
        family.append((session, ids[id]))
    size = max(_PART_MESSAGES, sum(map(len, ids.values())) // _MAX_PARTS)
    parts, filled = [StatePart(source, [], damage)], 0
    for family in families.values():
        if filled >= size:
            parts.append(StatePart(source, [], []))
            filled = 0
        parts[-1].families.append(family)
        filled += sum(len(rows) for _, rows in family)
    return parts


def _message_ids(
    connection: sqlite3.Connection, source: Source, damage: list[Damage]
) -> dict[str, "array[int]"]:
    ids: dict[str, array[int]] = defaultdict(lambda: array("q"))
    # SQLite answers the first from an index. If that is damaged, the table may still be sound.
    for hint in ("", "NOT INDEXED"):
        try:
            for row, session in connection.execute(f"SELECT rowid, session_id FROM messages {hint}"):
                ids[str(session)].append(row)
            break
        except sqlite3.DatabaseError as error:
            if hint:
                listed = sum(len(set(rows)) for rows in ids.values())
                damage.append(
                    Damage(source.name, "messages", f"only {listed} rows could be listed ({error})")
                )
    return {session: array("q", sorted(set(rows))) for session, rows in ids.items()}


def _sessions(connection: sqlite3.Connection, source: Source, damage: list[Damage]) -> dict[str, Session]:
    sessions = {}
    try:
        columns = _selection(connection, "sessions", _SESSION_COLUMNS)
        for row in connection.execute(f"SELECT {columns} FROM sessions"):
            id = str(row[0])
            sessions[id] = session_of(dict(zip(_SESSION_COLUMNS, row, strict=True)), id, source.name)
    except sqlite3.DatabaseError as error:
        damage.append(Damage(source.name, "sessions", f"unreadable after {len(sessions)} rows ({error})"))
    return sessions


def _selection(connection: sqlite3.Connection, table: str, wanted: Sequence[str]) -> str:
    """Versions of Hermes differ in their columns."""
    present = {row[1] for row in connection.execute(f"PRAGMA table_info({table})")}
    return ", ".join(name if name in present else "NULL" for name in wanted)
