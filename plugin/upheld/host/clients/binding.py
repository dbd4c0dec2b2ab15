"""What other jobs and the dashboard ask about clients. Nothing here writes."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ...clients.errors import NotebookError
from ..hermes import Hermes, worker_task
from .place import Place, locate, open_library, open_sessions

if TYPE_CHECKING:
    from ...clients.binding import Binding
    from ...clients.catalog import Catalog

__all__ = ["bound_client", "card_client", "client_id", "session_binding", "worker_binding"]


def bound_client(hermes: Hermes, session_id: str) -> str | None:
    """The session's client as of its latest turn or choice. In a worker and its subagents, the card's."""
    with suppress(NotebookError, OSError):
        if worker_task():
            return worker_binding(hermes).client_id
        _, session = open_sessions(hermes).owner(session_id)
        if session and session.state == "bound":
            root = locate(hermes).root
            return session.client if session.library == str(root) and root.is_dir() else None
    return None


def card_client(hermes: Hermes, *, workspace: str | None, tenant: str | None) -> str | None:
    """The client that the card's worker would be bound to."""
    with suppress(NotebookError, OSError):
        if workspace or tenant:
            place = locate(hermes)
            return _card_binding(place, place.library().recent(), workspace, tenant).client_id
    return None


def client_id(hermes: Hermes, name: str) -> str:
    """The client that an id, name or alias exactly names. Raises ValueError with a message for the user."""
    from ...clients.lookup import resolve

    try:
        return resolve(open_library(hermes).catalog(), name, "client").id
    except OSError as error:
        raise NotebookError("io_error", f"The library could not be read: {error}") from error


def session_binding(hermes: Hermes, session_id: str) -> dict[str, object]:
    """What is stored for a session, as JSON values. Raises NotebookError if there is no library."""
    from ...clients.turns import session_view

    library = open_library(hermes)
    return session_view(library, open_sessions(hermes).owner(session_id)[1])


def worker_binding(hermes: Hermes) -> "Binding":
    """Decided once, so that a worker cannot shed its client's rules by editing the library or a setting."""
    workspace, tenant = os.environ.get("HERMES_KANBAN_WORKSPACE"), os.environ.get("HERMES_TENANT")
    return _settled(hermes, worker_task(), workspace, tenant)


@lru_cache(maxsize=32)
def _settled(hermes: Hermes, task: str | None, workspace: str | None, tenant: str | None) -> "Binding":
    place = locate(hermes)
    return _card_binding(place, place.library().catalog(), workspace, tenant)


def _card_binding(place: Place, catalog: "Catalog", workspace: str | None, tenant: str | None) -> "Binding":
    from ...clients.binding import by_card
    from ...clients.catalog import local_folder

    folder = local_folder(workspace, catalog.home) if workspace and place.settings.auto_bind else None
    return by_card(catalog, Path(folder) if folder and "\0" not in folder else None, tenant)
