"""Making a record from the template."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple

from ..storage.files import replace_file
from . import history
from .catalog import Catalog
from .errors import NotebookError
from .frontmatter import flow_list, quoted
from .library import WHOLE_LIBRARY, Library
from .lookup import look_alikes, of_kind, resolve
from .names import ID, ID_RULE, folded, slug
from .record import MAX_BYTES, STATUSES, Entry, Record, parse_record, revision
from .sections import CHANGE_LOG, TEMPLATES
from .update import Author
from .values import body_value, invalid, line_value, list_value, status_value, title_value

_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\s]+')
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)
_MAX_FILE_NAME_BYTES = 120


@dataclass(frozen=True)
class Draft:
    """A new record as it was asked for. Outside data comes in through `check`."""

    kind: str
    name: str
    id: str = ""
    status: str = "active"
    client: str = ""
    aliases: Sequence[str] = ()
    locations: Sequence[str] = ()
    sections: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def check(cls, given: Mapping[str, object]) -> "Draft":
        if (kind := str(given.get("kind")).lower()) not in STATUSES:
            raise invalid("kind must be client or project")
        id = line_value(given["id"], "id") if given.get("id") else ""
        if id and not ID.fullmatch(id):
            raise invalid(f"id must be {ID_RULE}")
        if kind == "client" and (given.get("client") or given.get("locations")):
            raise invalid("only a project has `client` and `locations`; a client has a section Locations")
        return cls(
            kind,
            line_value(given.get("name"), "name"),
            id,
            status_value(given.get("status") or "active", kind),
            line_value(given.get("client"), "client") if kind == "project" else "",
            list_value(given.get("aliases") or [], "aliases"),
            list_value(given.get("locations") or [], "locations"),
            _sections(given.get("sections") or {}, kind),
        )

    def text(self, id: str, client: str, updated: str, log_line: str) -> str:
        lines = ["---", f"engagements: {self.kind}", f"id: {quoted(id)}", f"name: {quoted(self.name)}"]
        lines += [f"client: {quoted(client)}"] if client else []
        lines += [f"aliases: {flow_list(self.aliases)}", f"status: {self.status}"]
        if self.locations:
            lines += ["locations:", *(f"  - {quoted(location)}" for location in self.locations)]
        lines += [f"updated: {updated}", "---", "", f"# {self.name}"]
        empty: dict[str, Sequence[str]] = dict.fromkeys(TEMPLATES[self.kind][:-1], ())
        for title, body in {**empty, **self.sections, CHANGE_LOG: [log_line]}.items():
            lines += ["", f"## {title}", *body]
        return "\n".join(lines) + "\n"


class Created(NamedTuple):
    record: Record
    similar: list[Entry]


def create(library: Library, draft: Draft, author: Author, *, allow_similar: bool = False) -> Created:
    log_line = author.log_line(f"created {draft.kind}")
    with library.lock(WHOLE_LIBRARY):
        catalog = library.catalog()
        owner = resolve(catalog, draft.client, "client") if draft.client else None
        client = owner.id if owner else ""
        if taken := catalog.by_id.get(draft.id):
            message = f"The id {draft.id} belongs to {taken.path}. Update that record, or choose another id."
            raise NotebookError("similar_exists", message, reason="id_taken", candidates=[taken.brief()])
        # Many clients have a project called Website.
        peers = [entry for entry in of_kind(catalog, draft.kind) if entry.client == client]
        similar = look_alikes(peers, [draft.name, *draft.aliases])
        if similar and not allow_similar:
            message = (
                f"This looks like {', '.join(entry.id or entry.path for entry in similar[:10])}. Ask the user"
                " whether it is the same; if not, call again with allow_similar."
            )
            raise NotebookError("similar_exists", message, candidates=[each.brief() for each in similar[:10]])
        id = draft.id or _free_id(catalog, draft, client)
        path = _free_path(library, draft, id, owner)
        data = draft.text(id, client, f"{author.now:%Y-%m-%d}", log_line).encode()
        if len(data) > MAX_BYTES or (record := parse_record(path, data)) is None:
            raise invalid("the record would be larger than 1 MiB")
        replace_file(library.inside(path), data)
    history.snapshot(library, record)
    return Created(record, similar)


def _sections(given: object, kind: str) -> dict[str, list[str]]:
    if not isinstance(given, Mapping):
        raise invalid("sections must map each section's title to its text")
    spelling = {folded(title): title for title in TEMPLATES[kind]}
    sections: dict[str, list[str]] = {}
    for written, text in given.items():
        title = title_value(written, "a section's title")
        title = spelling.setdefault(folded(title), title)
        if title == CHANGE_LOG:
            raise invalid(f"the {CHANGE_LOG} is written for you, from `source`")
        sections.setdefault(title, []).extend(body_value(text, f"the section {title}"))
    return sections


def _free_id(catalog: Catalog, draft: Draft, client: str) -> str:
    stem = slug(draft.name)
    if len(stem) < 2:  # A name in another script.
        stem = f"{draft.kind}-{revision(draft.name.encode())[:6]}"
    if client and stem in catalog.by_id:
        stem = slug(f"{client} {stem}")
    ids = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(id for id in ids if id not in catalog.by_id)


def _free_path(library: Library, draft: Draft, id: str, owner: Entry | None) -> str:
    name = _NOT_IN_FILE_NAMES.sub(" ", draft.name).encode()[:_MAX_FILE_NAME_BYTES].decode(errors="ignore")
    name = name.strip(" .")  # A leading dot would hide the record.
    if not name or _WINDOWS_DEVICE.fullmatch(name):
        name = f"{draft.kind} {id}"
    projects = PurePosixPath(owner.path).parent / "Projects" if owner else None
    for number in count(1):
        free = name if number == 1 else f"{name} ({number})"
        path = f"{free}/Client.md" if projects is None else str(projects / f"{free}.md")
        in_the_way = projects is None and library.inside(free).is_file()
        if not in_the_way and not library.inside(path).exists():
            break
    return path
