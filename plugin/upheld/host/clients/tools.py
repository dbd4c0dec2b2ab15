"""The five tools. Each returns `{ok, data or error: {code, message, details}, warnings}`."""

import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from ...clients import history, views
from ...clients.binding import Binding, by_name
from ...clients.create import Draft, create
from ...clients.doctor import location_issues
from ...clients.errors import NotebookError
from ...clients.library import Library
from ...clients.lookup import Quality, best, find, resolve
from ...clients.record import Entry, Record
from ...clients.secrets import WITHHELD
from ...clients.update import Author, update
from ...clients.values import invalid
from ...clients.views import View
from ...storage import StoreError
from ...text import one_line, printable
from .job import Clients
from .place import locate
from .schemas import SCHEMAS

_TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}
_BOUND_SECTIONS = {
    "client": ("Summary", "Contacts", "Communication preferences", "Locations"),
    "project": ("Purpose",),
}
_MAX_WARNINGS = 10


def call(job: Clients, name: str, args: object, session_id: str) -> str:
    warnings: list[str] = []
    result: dict[str, object]
    try:
        try:
            tools = _Tools(job, session_id, warnings)
            result = {"ok": True, "data": getattr(tools, name.partition("_")[2])(_arguments(name, args))}
        except (StoreError, OSError) as error:
            raise NotebookError("io_error", str(error)) from error
    except NotebookError as error:
        result = {"ok": False, "error": {"code": error.code, "message": str(error), "details": error.details}}
    if len(warnings) > _MAX_WARNINGS:
        warnings[_MAX_WARNINGS:] = [f"And {len(warnings) - _MAX_WARNINGS} more; see `/engagements doctor`."]
    return printable(json.dumps({**result, "warnings": warnings}, ensure_ascii=False))


def _arguments(tool: str, args: object) -> dict[str, Any]:
    """An unknown argument is refused: ignoring it would drop a fact, or turn a binding off."""
    parameters = SCHEMAS[tool]["parameters"]
    known = parameters["properties"]
    if not isinstance(args, Mapping | None):
        raise invalid("the arguments must be an object")
    given = {}
    for name, value in (args or {}).items():
        if name not in known:
            raise invalid(f"{tool} has no argument {one_line(str(name), 40)}; it takes {', '.join(known)}")
        wanted = _TYPES[known[name]["type"]]
        if isinstance(value, str):
            value = value.strip() or None
        if isinstance(value, str) and wanted is not str:  # Some models send every value as text.
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        if value is None:
            continue
        if type(value) is not wanted or (isinstance(value, int) and value < 0):
            raise invalid(f"{name} must be of type {known[name]['type']}{', 0 or more' * (wanted is int)}")
        if value not in known[name].get("enum", [value]):
            raise invalid(f"{name} must be {' or '.join(known[name]['enum'])}")
        given[name] = value
    if missing := [name for name in parameters["required"] if name not in given]:
        raise invalid(f"{missing[0]} is missing")
    return given


class _Tools:
    def __init__(self, job: Clients, session_id: str, warnings: list[str]) -> None:
        self._job, self._session_id, self._warnings = job, session_id, warnings
        self._place = locate(job.hermes)

    def find(self, args: dict[str, Any]) -> View:
        if self._place.is_unmade():
            return {"results": [], "total": 0, "ambiguous": False, "truncated": False, "next_offset": None}
        catalog = self._place.library().catalog()
        self._warnings += [f"{entry.error()}" for entry in catalog.entries if entry.problems]
        if "client" in args:
            args["client"] = resolve(catalog, args["client"], "client").id
        filters = [name for name in ("kind", "status", "client") if name in args]
        entries = [e for e in catalog.entries if all(getattr(e, name) == args[name] for name in filters)]
        rows: list[tuple[Entry, View | None]]
        if "query" in args:
            matches = find(entries, args["query"])
            tied = best(matches)
            rows = [
                (entry, {"field": name.field, "value": name.value, "quality": quality.name.lower()})
                for quality, _, entry, name in matches
            ]
            if len(tied) > 1:
                self._warnings.insert(0, f"{len(tied)} records match equally well. Ask which one is meant.")
            elif matches and matches[0].quality > Quality.SPELLING:
                self._warnings.insert(0, "No name matches exactly. Check that this is the one that is meant.")
        else:
            tied, rows = [], [(e, None) for e in sorted(entries, key=lambda e: (e.kind, e.name.casefold()))]
        start = args.get("offset", 0)
        stop = start + min(args.get("limit") or 20, 100)
        return {
            "results": [{**e.brief(), "valid": not e.problems, "match": how} for e, how in rows[start:stop]],
            "total": len(rows),
            "ambiguous": len(tied) > 1,
            "truncated": stop < len(rows),
            "next_offset": stop if stop < len(rows) else None,
        }

    def bind(self, args: dict[str, Any]) -> View:
        conversation = self._job.conversation(self._place, self._session_id)
        library = conversation.library
        catalog = library.catalog()
        mode, binding = "off", Binding("unbound", "binding was turned off")
        if args:
            mode, binding = "explicit", by_name(catalog, **args)
        card = conversation.card
        if card and card.client and card.client_id == binding.client_id:
            mode, binding = "card", card
        else:
            conversation.choose(mode, binding)
        view = views.binding_view(mode, binding)
        for entry in filter(None, (binding.client, binding.project)):
            record = self._read(library, entry)
            shown, _ = views.page(views.sections(record, _BOUND_SECTIONS[entry.kind]))
            view[entry.kind] = {**views.properties(catalog, entry), "rev": record.rev, "sections": shown}
            if entry.status != "active":
                self._warnings.append(f"The status of {entry.id} is {entry.status}.")
        projects = catalog.projects(binding.client.id) if binding.client else []
        return {**view, "active_projects": [each.brief() for each in projects if each.status == "active"]}

    def context(self, args: dict[str, Any]) -> View:
        conversation = self._job.conversation(self._place, self._session_id)
        catalog = conversation.library.catalog()
        entry = (
            resolve(catalog, args["id"]) if "id" in args else self._bound(conversation.current(catalog)[1])
        )
        record = self._read(conversation.library, entry)
        titles = [str(title).removeprefix("## ") for title in args.get("sections", ())]
        self._warnings += [f"There is no section {one_line(t, 80)}." for t in titles if not record.titled(t)]
        shown, next_offset = views.page(views.sections(record, titles), args.get("offset", 0))
        if any(WITHHELD in section["text"] for section in shown):
            self._warnings.append("A likely secret is withheld. Tell the user to take it out of the file.")
        return {
            **record.entry.brief(),
            "rev": record.rev,
            "properties": views.properties(catalog, record.entry),
            "section_titles": [section.title for section in record.outline.sections],
            "sections": shown,
            "projects": [project.brief() for project in catalog.projects(entry.id)],
            "truncated": next_offset is not None,
            "next_offset": next_offset,
        }

    def create(self, args: dict[str, Any]) -> View:
        draft, author = Draft.check(args), self._author(args.get("source", "conversation"))
        library = self._place.library(create=True)
        record, similar = create(library, draft, author, allow_similar=args.get("allow_similar", False))
        self._job.changed()
        self._warn_of_folders(library, record.entry)
        entry = record.entry
        overridden = [each.id for each in similar]
        return {
            "id": entry.id,
            "kind": entry.kind,
            "path": entry.path,
            "rev": record.rev,
            "similar_overridden": overridden,
        }

    def update(self, args: dict[str, Any]) -> View:
        library = self._place.library()
        done = update(library, args["id"], args["base_rev"], args["ops"], self._author(args["source"]))
        self._job.changed()
        self._warnings += done.warnings
        if any(operation.get("key") == "locations" for operation in args["ops"]):
            self._warn_of_folders(library, done.record.entry)
        return {
            "id": done.record.entry.id,
            "path": done.record.entry.path,
            "new_rev": done.record.rev,
            "rebased": done.rebased,
            "applied": done.applied,
            "change_log_line": done.log_line,
        }

    def _author(self, source: str) -> Author:
        return Author(self._job.hermes.profile(), datetime.now().astimezone(), source)

    def _bound(self, binding: Binding) -> Entry:
        if binding.client:
            return binding.client
        if not self._session_id:
            raise NotebookError("no_session", "There is no session, so give an id.")
        message = f"No client is bound ({binding.evidence}). Give an id, or call engagements_bind."
        if binding.state == "ambiguous":
            raise NotebookError(
                "ambiguous", message, candidates=[each.brief() for each in binding.candidates]
            )
        raise NotebookError("invalid_binding" if binding.state == "invalid" else "unbound", message)

    def _read(self, library: Library, entry: Entry) -> Record:
        record = library.read(entry)
        history.snapshot(library, record)
        if problem := record.unwritable():
            self._warnings.append(f"{entry.path}:{problem.line}: {problem.cause}")
        return record

    def _warn_of_folders(self, library: Library, entry: Entry) -> None:
        if entry.locations:
            catalog = library.catalog()
            issues = location_issues(catalog, catalog.by_id.get(entry.id, entry))
            self._warnings += [f"{issue.path}:{issue.line}: {issue.message}" for issue in issues]
