"""Whether the rules are loaded and being applied."""

from collections.abc import Iterator
from contextlib import suppress

from ...corrections.settings import Settings
from ...corrections.store import Store
from ...storage import Document, Journal, StoreError
from ..hermes import Hermes
from ..job import Finding

_FORMAT = 1


def last_check(store: Store) -> Document:
    """When the hook last checked a call, to within a few minutes."""
    return Document(store.folder / "last-check.json", _FORMAT)


def last_checked(store: Store) -> str | None:
    with suppress(StoreError):
        if at := last_check(store).read().get("at"):
            return f"{str(at)[:16].replace('T', ' ')} UTC"
    return None


def mode(hermes: Hermes, store: Store) -> str:
    """`enforce`, `observe`, or `off` if the job is switched off."""
    settings = Settings.parse(hermes.settings("corrections"))
    return store.rulebook.read().mode(settings.mode) if settings.enabled else "off"


def findings(hermes: Hermes) -> Iterator[Finding]:
    from ...corrections.trust_ladder import import_progress
    from ..profiles import profiles

    for name in profiles(hermes):
        store, command = Store(hermes.store(), name), f"hermes -p {name} trust-ladder"
        book = store.rulebook.read()
        for problem in book.problems:
            yield Finding("rules", problem, f"{command} repair, or correct or remove the entry")
        try:
            store.tasks.all()
        except StoreError as error:
            yield Finding("tasks", str(error), f"{command} repair")
        try:
            import_progress(store).read()
            if invalid := store.ledger.catches()[Journal.INVALID]:
                message = f"the ledger of profile {name} has {invalid} unreadable lines"
                yield Finding("stores", message, "none needed: no decision reads the ledger", False)
        except StoreError as error:
            yield Finding("stores", str(error), "restore the file from a backup, or move it aside")
        if book.rules and name == hermes.profile() and mode(hermes, store) == "observe":
            yield Finding("rules", "observe mode is on, so no rule stops a call", f"{command} enforce", False)
