"""The client notebook, read only."""

from collections import Counter

from ...clients import views
from ...clients.doctor import examine
from ...clients.errors import NotebookError
from ...clients.lookup import find
from ...clients.secrets import withheld
from ...clients.settings import Settings
from ..clients.binding import session_binding
from ..clients.place import locate, open_library
from .errors import NotFound
from .paging import Json, Page
from .viewer import Viewer

_MAX_UNLISTED = 50


def overview(viewer: Viewer, words: str, page: Page) -> Json:
    """Clients by name, or the clients and projects that `words` could mean.

    `state` is `ready`, `empty` until the first record makes the library, or `unreadable`.
    """
    settings = Settings()
    try:
        place = locate(viewer.hermes)
        settings, library = place.settings, place.library()
        whole = views.overview(library)
        matches = find(library.catalog().entries, words) if words.strip() else None
    except NotebookError as error:
        state = "empty" if error.details.get("reason") == "not_created" else "unreadable"
        return {"state": state, "message": str(error), "labels": _labels(settings)}
    clients = {client["id"]: client for client in whole["clients"]}
    if matches is None:
        # A project is reached through its client, unless that client's file cannot be listed.
        rows = [*clients.values(), *(each for each in whole["projects"] if each["client"] not in clients)]
    else:
        sound = {each["path"]: each for each in (*whole["clients"], *whole["projects"])}
        rows = [sound[match.entry.path] for match in matches if match.entry.path in sound]
    broken = [match.entry for match in matches or () if match.entry.problems][:_MAX_UNLISTED]
    projects = Counter(project["client"] for project in whole["projects"])
    return {
        "state": "ready",
        "query": words,
        "broken": [
            {"path": entry.path, "name": entry.name or entry.id, "reason": entry.problems[0][2]}
            for entry in broken
        ],
        "root": whole["root"],
        "labels": _labels(settings),
        "unlisted": whole["unlisted"][:_MAX_UNLISTED],
        "unlisted_count": len(whole["unlisted"]),
        **page.of(rows, lambda row: {**row, "project_count": projects[row["id"]]}),
    }


def names(viewer: Viewer) -> Json:
    """What privacy mode hides, wherever it occurs. A library that cannot be read names nothing."""
    try:
        entries = open_library(viewer.hermes).catalog().entries
    except NotebookError:
        return {"names": [], "folders": []}
    return {
        "names": sorted({name.value for entry in entries for name in entry.names}),
        "folders": sorted(
            {folder for entry in entries for folder in withheld(list(entry.locations)) if folder}
        ),
    }


def record(viewer: Viewer, id: str) -> Json:
    try:
        return views.record_view(open_library(viewer.hermes), id)
    except NotebookError as error:
        if error.code == "not_found":
            raise NotFound(str(error)) from None
        raise


def session(viewer: Viewer, session_id: str) -> Json:
    """What a chat is bound to. With no library, nothing."""
    try:
        label = locate(viewer.hermes).settings.label("client")
        return {**session_binding(viewer.hermes, session_id), "label": label}
    except NotebookError as error:
        return {"state": "unbound", "evidence": str(error), "client": None, "project": None}


def doctor(viewer: Viewer, page: Page) -> Json:
    report = examine(open_library(viewer.hermes))
    issues = page.of(report.issues, lambda issue: issue._asdict())
    return {"records": report.records, "errors": report.errors, **issues}


def _labels(settings: Settings) -> dict[str, str]:
    return {kind: settings.label(kind) for kind in ("client", "project")}
