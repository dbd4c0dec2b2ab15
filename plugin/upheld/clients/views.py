"""Records and bindings as JSON values, for tools, commands and pages. Nothing here locks or writes."""

from collections.abc import Sequence
from typing import Any

from .binding import Binding
from .catalog import Catalog, identity, local_folder
from .library import Library
from .lookup import resolve
from .names import folded
from .record import Entry, Record
from .secrets import withheld

PAGE = 12_000

View = dict[str, Any]


def overview(library: Library) -> View:
    """Sound records by name, and once each, with the reason, the files that cannot be listed."""
    catalog = library.catalog()
    unlisted = [
        {"path": entry.path, "line": line, "code": code, "reason": cause}
        for entry in catalog.entries
        for line, code, cause in entry.problems[:1]
    ]
    unlisted += [
        {"path": path, "line": None, "code": code, "reason": cause} for path, code, cause in catalog.skipped
    ]
    return {
        "root": str(library.root),
        "clients": [properties(catalog, entry) for entry in catalog.valid("client")],
        "projects": [properties(catalog, entry) for entry in catalog.valid("project")],
        "unlisted": unlisted,
    }


def record_view(library: Library, id: str) -> View:
    """A whole record, with likely secrets withheld. Raises `not_found`, `ambiguous` or `malformed`."""
    catalog = library.catalog()
    record = library.read(resolve(catalog, id))
    return {
        **properties(catalog, record.entry),
        "rev": record.rev,
        "sections": sections(record),
        "projects": [properties(catalog, entry) for entry in catalog.projects(record.entry.id)],
    }


def binding_view(mode: str, binding: Binding) -> View:
    return {
        "mode": mode,
        "state": binding.state,
        "method": binding.method,
        "evidence": withheld([binding.evidence])[0],
        "client": binding.client and binding.client.brief(),
        "project": binding.project and binding.project.brief(),
        "candidates": [entry.brief() for entry in binding.candidates],
    }


def properties(catalog: Catalog, entry: Entry) -> View:
    """A location's `state` is `found` or `missing` for a local folder, and otherwise `reference`."""
    locations = []
    for location, shown in zip(entry.locations, withheld(list(entry.locations)), strict=True):
        folder = local_folder(location, catalog.home)
        state = "reference" if folder is None else "found" if identity(folder) else "missing"
        locations.append({"location": shown, "state": state})
    return {
        **entry.brief(),
        "aliases": list(entry.aliases),
        "updated": entry.updated or None,
        "locations": locations,
    }


def sections(record: Record, titles: Sequence[str] = ()) -> list[View]:
    """The named sections in that order, or else all, after any text that stands outside them."""
    if titles:
        chosen = [each for title in dict.fromkeys(map(folded, titles)) for each in record.titled(title)]
    else:
        chosen = record.outline.sections
    found = [(section.title, record.lines[section.start : section.end]) for section in chosen]
    if not titles and (loose := _loose_lines(record)):
        found.insert(0, ("", loose))
    return [{"title": title, "text": "\n".join(withheld(lines)), "partial": False} for title, lines in found]


def page(whole: Sequence[View], offset: int = 0, size: int = PAGE) -> tuple[list[View], int | None]:
    """The sections' text from `offset`, cut at a line where possible, and the offset of the next page."""
    shown: list[View] = []
    position, limit = 0, offset + size
    for section in whole:
        if position >= limit:
            return shown, position
        text, start = section["text"], max(offset - position, 0)
        if position + len(text) > limit:
            stop = text.rfind("\n", start, limit - position) + 1 or limit - position
            return [*shown, {**section, "text": text[start:stop], "partial": True}], position + stop
        if position + len(text) >= offset:
            shown.append({**section, "text": text[start:], "partial": start > 0})
        position += len(text) + 1  # So that an empty section has a place, too.
    return shown, None


def _loose_lines(record: Record) -> list[str]:
    inside = {index for each in record.outline.sections for index in range(each.heading, each.end)}
    lines = (
        line for index, line in enumerate(record.lines) if index > record.front.end and index not in inside
    )
    loose = [line for line in lines if line.strip()]
    return loose[1:] if loose and loose[0].startswith("# ") else loose
