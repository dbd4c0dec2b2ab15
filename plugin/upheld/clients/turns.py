"""One session's binding: working it out, storing it, and telling the model when it changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .banner import banner, last_choice, opening, signature
from .binding import Binding, Method, by_folder, by_ids
from .catalog import Catalog
from .errors import NotebookError
from .library import Library
from .sessions import Session, Sessions
from .settings import Settings
from .views import View, binding_view


@dataclass(frozen=True)
class Conversation:
    library: Library
    sessions: Sessions
    settings: Settings
    id: str
    folder_of: Callable[[str], Path | None]
    """A session's working folder, by its id."""
    card: Binding | None = None
    """In a Kanban worker, its card's binding."""
    changed: Callable[[], None] = lambda: None

    def current(self, catalog: Catalog) -> tuple[str, Binding]:
        """The mode and the binding. Nothing is stored."""
        if self.card:
            return "card", self.card
        owner, session = self._stored()
        return session.mode, self._decide(catalog, session, owner)

    def choose(self, mode: str, binding: Binding | None = None) -> None:
        if self.card:
            message = "A card's client comes from its workspace or tenant, and its worker cannot change it."
            raise NotebookError("invalid_binding", f"{message} engagements_context reads any record by id.")
        if not self.id:
            raise NotebookError("no_session", "There is no session to bind. Give an id to the other tools.")
        chosen = binding or self._decide(self.library.catalog(), Session(mode), self.id)
        with self.sessions.edit(self.id) as session:
            session.mode, session.parent = mode, ""
            self._note(session, chosen)
        self.changed()

    def turn(
        self, history: Sequence[Mapping[str, Any]], *, first: bool, shortened: bool = False
    ) -> str | None:
        """The banner, if one is due. Not for a worker, which needs only its `opening`.

        `first` is whether this process has seen no turn of the session. A history that was `shortened`, by
        compaction or an undo, may have lost the banner, so it is given again.
        """
        if first and self.sessions.read(self.id) is None:
            self._resume(history)
        owner, session = self._stored()
        catalog = self.library.catalog() if first else self.library.glance(session.client, session.project)
        binding = self._decide(catalog, session, owner)
        if owner != self.id:
            return opening(self.library, self.settings, session.mode, binding) if first else None
        if not first and signature(session.mode, binding) != session.announced:
            # A glance can miss a rival that was added by hand, so it never changes a binding alone.
            binding = self._decide(self.library.catalog(), session, owner)
        told = signature(session.mode, binding)
        is_news = told != session.announced or (shortened and bool(told))
        if not is_news and binding.state == session.state:
            self.sessions.touch(self.id)
            return None
        with self.sessions.edit(self.id) as stored:
            stored.mode, stored.announced = session.mode, told
            self._note(stored, binding)
        self.changed()
        if is_news and self.settings.banner:
            return banner(self.library, self.settings, session.mode, binding, first=not session.announced)
        return None

    def _resume(self, history: Sequence[Mapping[str, Any]]) -> None:
        """A binding is deleted when its session ends, so a resumed one takes it from the conversation."""
        choice = last_choice(history)
        if choice and choice.mode in ("auto", "explicit", "off"):
            with self.sessions.edit(self.id) as session:
                session.mode, session.client, session.project = choice
                session.library, session.announced = str(self.library.root), "resumed"

    def _stored(self) -> tuple[str, Session]:
        owner, session = self.sessions.owner(self.id)
        if session and session.library not in ("", str(self.library.root)):
            return owner, Session(announced="moved")  # The same id may be someone else in this library.
        return owner, session or Session()

    def _decide(self, catalog: Catalog, session: Session, owner: str) -> Binding:
        if session.mode == "explicit" and session.client:
            return by_ids(catalog, session.client, session.project or None, "explicit", "chosen by name")
        if session.mode != "auto":
            return Binding("unbound", session.evidence or "binding was turned off")
        if not self.settings.auto_bind:
            return Binding("unbound", "the setting `clients.auto_bind` is false")
        return by_folder(catalog, self.folder_of(owner))

    def _note(self, session: Session, binding: Binding) -> None:
        session.state, session.evidence = binding.state, binding.evidence
        session.library = str(self.library.root)
        # A choice outlives a slip in its record's file, and holds again once that is mended.
        if session.mode != "explicit" or binding.client:
            session.client, session.project = binding.client_id or "", binding.project_id or ""


def session_view(library: Library, session: Session | None) -> View:
    """A session's stored binding, checked against the records as they are now."""
    if session is None or session.library not in ("", str(library.root)):
        session = Session()
    if session.client:
        method: Method = "explicit" if session.mode == "explicit" else "folder"
        binding = by_ids(library.catalog(), session.client, session.project or None, method, session.evidence)
        return binding_view(session.mode, binding)
    return {**binding_view(session.mode, Binding("unbound", session.evidence)), "state": session.state}
