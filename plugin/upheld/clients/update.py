"""Changing a record on the revision that was read: rebase over other changes, or show both versions."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ..text import one_line
from . import history
from .catalog import Catalog
from .errors import NotebookError, malformed
from .frontmatter import flow_list
from .library import Library
from .lookup import named, resolve
from .names import folded
from .operations import Operation, apply, log_change, only_section, read_operations, set_property
from .record import LIST_KEYS, Entry, Record
from .secrets import withheld
from .values import line_value


class Author(NamedTuple):
    """Who changes a record, when, and on whose word."""

    profile: str
    now: datetime
    source: object

    def log_line(self, summary: str) -> str:
        source = line_value(self.source, "source")
        return f"- {self.now:%Y-%m-%d} {one_line(self.profile)}: {summary} (source: {source})"


class Updated(NamedTuple):
    record: Record
    rebased: bool
    applied: int
    log_line: str
    warnings: list[str]


def update(library: Library, id: str, base_rev: str, ops: object, author: Author) -> Updated:
    """All of the operations land, or none does."""
    catalog = library.catalog()
    entry = resolve(catalog, id)
    operations = [_with_client_id(catalog, each) for each in read_operations(ops, entry.kind)]
    log_line = author.log_line("; ".join(dict.fromkeys(each.summary() for each in operations)))
    with library.lock(entry.id):
        current = edited = library.read(entry)
        if problem := current.unwritable():
            raise malformed(entry.path, problem.line, problem.cause)
        if current.rev != base_rev:
            _check_footprints(library, current, base_rev, operations)
        for index, operation in enumerate(operations):
            try:
                edited = apply(edited, operation)
            except NotebookError as error:
                error.details["op_index"] = index
                raise
        edited = log_change(set_property(edited, "updated", f"{author.now:%Y-%m-%d}"), log_line)
        _write(library, current, edited, author.now)
    warnings = _shared_names(catalog, entry, edited.entry)
    return Updated(edited, current.rev != base_rev, len(operations), log_line, warnings)


def _with_client_id(catalog: Catalog, operation: Operation) -> Operation:
    if (operation.op, operation.target) != ("set_property", "client"):
        return operation
    return replace(operation, values=[resolve(catalog, operation.values[0], "client").id])


def _write(library: Library, current: Record, edited: Record, now: datetime) -> None:
    archived = history.archive(library, current, now)
    written = False
    try:
        written = library.replace(current, edited.data)
    finally:
        if not written:
            archived.unlink(missing_ok=True)
    if not written:
        message = "The file was saved by someone else just now. Nothing was written. Read it again."
        raise NotebookError("conflict", message, reason="changed_during_write")
    history.snapshot(library, edited)
    history.prune(library, current.entry.id, now)


def _check_footprints(
    library: Library, current: Record, base_rev: str, operations: Sequence[Operation]
) -> None:
    base = history.version(library, current.entry.id, base_rev)
    changed = []
    for index, operation in enumerate(operations):
        before, now = _footprint(base, operation) if base else None, _footprint(current, operation)
        # Adding a line cannot undo what someone else added. It may well contradict what they rewrote.
        commutes = operation.op == "append_to_section" and _only_grew((before or [])[1:], (now or [])[1:])
        if base is None or not (commutes or _same(before, now, operation)):
            changed.append(
                {
                    "op_index": index,
                    "type": "property" if operation.op == "set_property" else "section",
                    "key": folded(operation.target),
                    "base_text": before and "\n".join(before),
                    "current_text": now and "\n".join(now),
                }
            )
    if not changed:
        return
    history.snapshot(library, current)  # The agent will try again on this revision.
    if base is None:
        reason, why = "base_unavailable", "That revision is not kept, so the changes since are unknown"
    else:
        keys = ", ".join(dict.fromkeys(str(each["key"]) for each in changed))
        reason, why = "footprint_changed", f"Someone changed {keys} after you read it"
    message = f"{why}. Nothing was written. Show the user both versions, and ask which should stand."
    raise NotebookError("conflict", message, reason=reason, current_rev=current.rev, footprints=changed)


def _footprint(record: Record, operation: Operation) -> list[str] | None:
    """The lines that an operation depends on: its key or heading, then the content."""
    if operation.op != "set_property":
        section = only_section(record, operation.target)
        return section and withheld(
            [record.lines[section.heading], *record.lines[section.start : section.end]]
        )
    if (found := record.front.properties.get(operation.target)) is None:
        return None
    if operation.target in LIST_KEYS:
        return withheld([f"{operation.target}: {flow_list([value for value, _ in found.items()])}"])
    return withheld([f"{operation.target}: {found.text()}"])


def _same(before: list[str] | None, now: list[str] | None, operation: Operation) -> bool:
    """A heading that was only respelt is no change."""
    skip = 0 if operation.op == "set_property" else 1
    return before == now if before is None or now is None else before[skip:] == now[skip:]


def _only_grew(before: Sequence[str], now: Sequence[str]) -> bool:
    remaining = iter(now)
    return all(line in remaining for line in before)


def _shared_names(catalog: Catalog, before: Entry, after: Entry) -> list[str]:
    rivals = [
        entry
        for entry in catalog.entries
        if entry.id != after.id and (entry.kind, entry.client) == (after.kind, after.client)
    ]
    return [
        f"{name} also names {other.id}, so it will be ambiguous."
        for name in (after.name, *after.aliases)
        if name not in (before.name, *before.aliases)
        for other in named(rivals, name)
    ]
