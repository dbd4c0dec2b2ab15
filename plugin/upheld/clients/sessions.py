"""What each session is bound to: one small file for each session that has anything to remember."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from ..storage import Document, StoreError, file_name, locked

FORMAT = 1
IDLE_DAYS = 30


@dataclass
class Session:
    mode: str = "auto"
    """`auto`, `explicit` or `off`."""
    client: str = ""
    project: str = ""
    """In `explicit` mode these two are the choice; in `auto`, what the folder gave at the last turn."""
    state: str = "unbound"
    evidence: str = ""
    library: str = ""
    """The root that the ids belong to."""
    announced: str = ""
    """What the model was last told."""
    parent: str = ""
    """For a subagent, the session whose binding it shares."""


class Sessions:
    def __init__(self, store: Path, profile: str) -> None:
        self.folder = store.joinpath("clients", "sessions", file_name(profile))

    def read(self, session_id: str) -> Session | None:
        """A damaged file means `off`: falling back to the folder could bind a client that was not chosen."""
        try:
            stored = self._document(session_id).read()
        except StoreError as error:
            return Session(mode="off", evidence=str(error))
        known = {each.name: stored[each.name] for each in fields(Session) if each.name in stored}
        return Session(**{name: str(value) for name, value in known.items()}) if stored else None

    def owner(self, session_id: str) -> tuple[str, Session | None]:
        """The session that decides this one's binding, and what it has stored."""
        session = self.read(session_id)
        return (
            (session.parent, self.read(session.parent))
            if session and session.parent
            else (session_id, session)
        )

    @contextmanager
    def edit(self, session_id: str) -> Iterator[Session]:
        with locked(self.folder / ".lock"):
            session = self.read(session_id) or Session()
            yield session
            self._document(session_id).write(asdict(session))

    def touch(self, session_id: str) -> None:
        with suppress(OSError):
            os.utime(self._document(session_id).path)

    def end(self, session_id: str, now: float) -> None:
        """Forget the session, its subagents, and sessions that died without saying so."""
        if not self.folder.is_dir():
            return
        with locked(self.folder / ".lock"):
            self._document(session_id).path.unlink(missing_ok=True)
            for path in self.folder.glob("*.json"):
                with suppress(OSError, StoreError):
                    idle = now - path.stat().st_mtime > IDLE_DAYS * 86400
                    if idle or Document(path, FORMAT).read().get("parent") == session_id:
                        path.unlink()

    def _document(self, session_id: str) -> Document:
        return Document(self.folder / f"{file_name(session_id)}.json", FORMAT)
