"""What a library holds at one moment: its records by id, and its projects by folder."""

import os
import stat
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from .record import Entry, Problem

Identity = tuple[int, int] | str


class Skipped(NamedTuple):
    """A file or folder that was not read."""

    path: str
    code: str
    cause: str


class Claim(NamedTuple):
    project: Entry
    location: str


def local_folder(location: str, home: Path) -> str | None:
    """The absolute path that a location names. None for a URL, a relative path or any other reference."""
    if location == "~" or location.startswith(("~/", f"~{os.sep}")):
        return f"{home}{location[1:]}"
    return location if os.path.isabs(location) else None  # noqa: PTH117


def identity(folder: str | Path) -> Identity | None:
    """The same for every spelling of an existing folder: through links, and in any case the disk allows."""
    try:
        status = os.stat(folder)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    if not stat.S_ISDIR(status.st_mode):
        return None
    # Some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(folder))


class Catalog:
    def __init__(
        self,
        entries: Iterable[Entry],
        skipped: Iterable[Skipped],
        folders: Mapping[str, Identity | None],
        home: Path,
    ) -> None:
        """`folders` has the identity of each local location."""
        self.home = home
        self.skipped = sorted(skipped)
        self.entries = _cross_checked(sorted(entries, key=lambda entry: entry.path))
        self.by_id = {entry.id: entry for entry in self.entries if entry.id}
        self.claims: dict[Identity, list[Claim]] = {}
        for entry in self.entries:
            if entry.kind != "client" and entry.status != "historical":
                for location in entry.locations:
                    if found := folders.get(local_folder(location, home) or ""):
                        self.claims.setdefault(found, []).append(Claim(entry, location))

    def valid(self, kind: str) -> list[Entry]:
        """In the order of their names."""
        found = (entry for entry in self.entries if entry.kind == kind and not entry.problems)
        return sorted(found, key=lambda entry: (entry.name.casefold(), entry.id))

    def projects(self, client: str) -> list[Entry]:
        return [entry for entry in self.valid("project") if entry.client == client]

    def claims_on(self, folder: Path) -> list[Claim]:
        """One for each active project that lists `folder` or a folder above it, the nearest first."""
        real = Path(os.path.realpath(folder))
        found: dict[str, Claim] = {}
        for each in filter(None, map(identity, (real, *real.parents))):
            for claim in self.claims.get(each, ()):
                # A deleted folder's number can be given to a new one.
                if identity(local_folder(claim.location, self.home) or "") == each:
                    found.setdefault(claim.project.path, claim)
        return list(found.values())


def _cross_checked(entries: list[Entry]) -> list[Entry]:
    """With the problems that no single file shows."""
    holders: dict[str, list[Entry]] = {}
    for entry in entries:
        holders.setdefault(entry.id, []).append(entry)

    def checked(entry: Entry) -> Entry:
        if entry.id and len(holders[entry.id]) > 1:
            other = next(each for each in holders[entry.id] if each is not entry)
            problem = Problem(entry.lines["id"], "duplicate_id", f"{other.path} has the same id, {entry.id}")
        elif entry.problems or not entry.client:
            return entry
        elif all(each.kind == "project" for each in holders.get(entry.client, ())):
            problem = Problem(entry.lines["client"], "unknown_client", f"no client has the id {entry.client}")
        else:
            return entry
        return replace(entry, problems=(*entry.problems, problem))

    return list(map(checked, entries))
