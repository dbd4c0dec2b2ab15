"""The profile's rules, their catches, and its verified tasks."""

from ...corrections.ledger import CATCHES, snippet
from ...corrections.overview import covered, taught
from ...corrections.rule import Rule
from ...corrections.rulebook import is_shared
from ...corrections.settings import Settings
from ...corrections.store import Store
from ...corrections.tasks import Task
from ..corrections import actions, health, team
from .errors import NotFound
from .memory import stamp
from .paging import Json, Page, cut
from .viewer import Viewer

_LATEST = 10


def rules(viewer: Viewer, page: Page) -> Json:
    """By rung, and then oldest first."""
    store = _store(viewer)
    book = store.rulebook.read()
    files = stamp(store.rulebook.path, store.shared.path, store.folder / "ledger" / "current.jsonl")
    by_rung = viewer.memory.recent(("rules", store.folder), files, store.by_rung)
    return {
        "mode": book.mode(Settings.parse(viewer.hermes.settings("corrections")).mode),
        "problems": book.problems[:_LATEST],
        "rungs": {rung: len(each) for rung, each in by_rung.items()},
        **page.of([rule for each in by_rung.values() for rule in each], _rule),
    }


def teach(viewer: Viewer, text: str, all_profiles: bool) -> Json:
    actions.require_person()
    hermes, store = viewer.hermes, _store(viewer)
    added, notes = actions.teach(hermes, store, text, all_profiles=all_profiles)
    return {"message": taught(added, [*notes, *team.unreached(hermes, added)], health.mode(hermes, store))}


def switch(viewer: Viewer, id: str, enabled: bool) -> Json:
    store = _store(viewer)
    if all(rule.id != id for rule in store.rulebook.read().rules):
        raise NotFound(f"there is no rule {id!r}")
    return {"message": actions.manage(store, "enable" if enabled else "disable", id)}


def tasks(viewer: Viewer, page: Page) -> Json:
    """Those still to pass come first, and then the newest."""
    newest_first = _store(viewer).tasks.all()[::-1]
    found = sorted(newest_first, key=lambda task: task.status == "passed")
    return page.of(found, _task)


def catches(viewer: Viewer) -> Json:
    """The latest, newest first."""
    store = _store(viewer)
    files = stamp(store.folder / "ledger" / "current.jsonl")
    latest = viewer.memory.recent(
        ("catches", store.folder), files, lambda: store.ledger.latest(_LATEST, CATCHES)
    )
    fields = ("ts", "type", "rule", "tool", "evidence", "profile", "board", "task_id")
    rows = [
        {
            **{name: str(event.get(name) or "") for name in fields},
            "session_id": str(event.get("session") or ""),
        }
        for event in reversed(latest)
    ]
    return {"rows": rows}


def _store(viewer: Viewer) -> Store:
    store = actions.open_store(viewer.hermes)
    return viewer.memory.kept(("corrections", store.folder), lambda: store)


def _rule(rule: Rule) -> Json:
    fields = ("id", "text", "rung", "fix", "source", "enabled", "project", "client", "catches")
    return {
        **{name: getattr(rule, name) for name in fields},
        "covers": cut(covered(rule), 500),
        "all_profiles": is_shared(rule.id),
    }


def _task(task: Task) -> Json:
    fields = ("id", "name", "status", "folder", "attempts", "last_run", "last_exit", "last_output")
    return {**{name: getattr(task, name) for name in fields}, "verifier": snippet(task.verifier)}
