"""Everything that is wrong or odd in a library, by file and line. It only reads."""

import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple

from ..storage import StoreError
from ..storage.files import read_file
from ..text import counted, one_line
from .catalog import Catalog, identity, local_folder
from .library import Library
from .names import folded
from .record import Entry, parse_record
from .secrets import secret_lines


class Issue(NamedTuple):
    severity: Literal["error", "notice"]
    code: str
    path: str
    line: int | None
    message: str


class Report(NamedTuple):
    root: str
    records: int
    issues: list[Issue]
    """Errors first."""

    @property
    def errors(self) -> int:
        return sum(issue.severity == "error" for issue in self.issues)

    def as_json(self) -> dict[str, object]:
        issues = [issue._asdict() for issue in self.issues]
        return {"ok": not self.errors, "root": self.root, "records": self.records, "issues": issues}

    def text(self) -> str:
        lines = [f"Engagements doctor: {self.root} ({counted(self.records, 'record')} checked)"]
        for severity, code, path, line, message in self.issues:
            lines.append(one_line(f"{severity} {code} {path}{f':{line}' if line else ''} {message}"))
        notices = counted(len(self.issues) - self.errors, "notice")
        verdict = counted(self.errors, "error") if self.errors else "clean"
        return "\n".join([*lines, f"Doctor: {verdict} ({notices})"])


def examine(library: Library) -> Report:
    catalog = library.catalog()
    issues = [
        Issue("error" if code == "unreadable" else "notice", code, path, None, cause)
        for path, code, cause in catalog.skipped
    ]
    for entry in catalog.entries:
        issues += [Issue("error", code, entry.path, line, cause) for line, code, cause in entry.problems]
        issues += _contents(library, entry)
        issues += location_issues(catalog, entry)
    issues += _shared_names(catalog)
    issues.sort(key=lambda issue: (issue.severity, issue.path, issue.line or 0))
    return Report(str(library.root), len(catalog.entries), issues)


def _contents(library: Library, entry: Entry) -> Iterator[Issue]:
    try:
        record = parse_record(entry.path, read_file(library.root / entry.path) or b"")
    except StoreError as error:
        yield Issue("error", "unreadable", entry.path, None, str(error))
        return
    if record is None:
        return
    if problem := record.unwritable():
        yield Issue("error", problem.code, entry.path, problem.line, problem.cause)
    for line in secret_lines(record.lines):
        message = "looks like a password, key or card number; note where it is kept instead"
        yield Issue("error", "likely_secret", entry.path, line, message)
    seen: dict[str, int] = {}
    for section in record.outline.sections:
        line = section.heading + 1
        if (first := seen.setdefault(folded(section.title), line)) != line:
            message = f"line {first} has the same heading, so neither section can be updated"
            yield Issue("notice", "duplicate_section", entry.path, line, message)
    try:
        date.fromisoformat(entry.updated[:10] or "2000-01-01")
    except ValueError:
        yield Issue("notice", "bad_date", entry.path, entry.lines["updated"], "`updated` is not YYYY-MM-DD")


def location_issues(catalog: Catalog, entry: Entry) -> Iterator[Issue]:
    for location, line in entry.locations.items():
        folder = local_folder(location, catalog.home)
        if entry.kind == "client":
            yield Issue("notice", "client_location", entry.path, line, "only a project's locations bind")
        elif entry.status != "active":
            return
        elif folder is None:
            if ":" not in location:
                message = "not an absolute path, so it is a reference and never binds"
                yield Issue("notice", "relative_location", entry.path, line, message)
        elif identity(folder) is None:
            message = "a file, so it never binds" if os.path.isfile(folder) else "not found on this machine"  # noqa: PTH113
            yield Issue("notice", "missing_location", entry.path, line, message)
        elif others := [c.project for c in catalog.claims_on(Path(folder)) if c.project is not entry]:
            names = ", ".join(other.id or other.path for other in others[:5])
            message = f"this folder or one above it is also listed by {names}, so it binds neither"
            yield Issue("notice", "shared_location", entry.path, line, message)


def _shared_names(catalog: Catalog) -> Iterator[Issue]:
    holders: dict[tuple[str, str], Entry] = {}
    for entry in (*catalog.valid("client"), *catalog.valid("project")):
        others = (
            holders.setdefault((entry.client, name.letters or name.folded), entry) for name in entry.names
        )
        for other in dict.fromkeys(other for other in others if other is not entry):
            message = f"shares a name or an alias with {other.id}, so that name can be ambiguous"
            yield Issue("notice", "shared_name", entry.path, entry.lines["name"], message)
