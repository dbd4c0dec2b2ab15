"""A plain notebook: names compared in lower case, no typos, no tenants.

Its folder rule is the one that Engagements documents. Its lookup is our own guess at a simple one.
"""

from collections.abc import Sequence
from pathlib import Path

from upheld.clients.library import Library
from upheld.clients.record import Entry

from ..labelled import Verdict
from .case import AMBIGUOUS, NONE, ClientCase, in_home


def baseline(case: ClientCase) -> Verdict:
    with case.on_disk() as library:
        entries = [entry for entry in library.catalog().entries if not entry.problems]
        if (text := case.name if case.find is None else case.find) is not None:
            found = _called(entries, text.strip().lower(), partly=case.find is not None)
        elif folder := case.folder or (case.card and case.card.workspace):
            found = [entry for entry in entries if _lists(library, entry, in_home(library, folder))]
        else:
            found = []
    reason = ", ".join(entry.id for entry in found) or "no match"
    if len(found) != 1:
        return Verdict(AMBIGUOUS if found else NONE, reason)
    return Verdict(found[0].client if case.card else found[0].id, reason)


def _called(entries: Sequence[Entry], text: str, *, partly: bool) -> list[Entry]:
    names = {entry: [name.lower() for name in (entry.id, entry.name, *entry.aliases)] for entry in entries}
    found = [entry for entry in entries if text in names[entry]]
    if partly and not found:
        found = [entry for entry in entries if any(text in name for name in names[entry])]
    return [entry for entry in found if entry.kind == "client"] or found


def _lists(library: Library, entry: Entry, folder: Path) -> bool:
    listed = (in_home(library, each).resolve() for each in entry.locations if each.startswith("~"))
    return (entry.kind, entry.status) == ("project", "active") and any(
        map(folder.resolve().is_relative_to, listed)
    )
