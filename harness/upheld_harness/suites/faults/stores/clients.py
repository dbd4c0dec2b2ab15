"""The stores of the client notebook."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from upheld.clients import history
from upheld.clients.create import Draft, create
from upheld.clients.errors import NotebookError
from upheld.clients.library import Library
from upheld.clients.lookup import resolve
from upheld.clients.sessions import Sessions
from upheld.clients.update import Author, update
from upheld.storage import StoreError

from ..store import Ack, Reading, Store, mark

_SHARED = "acme"


def _library(root: Path) -> Library:
    return Library(root / "clients" / "library", root)


def _author(number: int) -> Author:
    return Author("default", datetime(2020, 1, 1, tzinfo=UTC) + timedelta(seconds=number), "a fault trial")


class ClientRecords(Store):
    name = "client-records"
    files = ("clients/library/**/*.md", "clients/library/.engagements/library.yaml")
    kinds = 3
    refusals = (StoreError, NotebookError, OSError)
    shows_damage = False

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        library, word = _library(root), mark(writer, number)
        library.initialise()
        if number % self.kinds == 0:
            # One name for all, so that they compete for its id and its folder.
            draft = Draft.check({"kind": "client", "name": "Acme", "sections": {"Notes": f"- {word}"}})
            id = create(library, draft, _author(number), allow_similar=True).record.entry.id
            yield Ack(f"{id} notes {word}", took=id)
            return
        record = library.read(resolve(library.catalog(), _SHARED))
        history.snapshot(library, record)  # As showing it to the agent does.
        operations = [{"op": "append_to_section", "section": "Notes", "text": f"- {word}"}]
        update(library, _SHARED, record.rev, operations, _author(number))
        yield Ack(f"{_SHARED} notes {word}")

    def read(self, root: Path) -> Reading:
        library, facts = _library(root), []
        entries = library.catalog().entries
        for entry in entries:
            if not entry.problems:
                record = library.read(entry)
                words = (word for notes in record.titled("Notes") for word in record.body(notes).split())
                facts += [f"{entry.id} notes {word}" for word in words if word != "-"]
        return Reading(facts, [str(entry.error()) for entry in entries if entry.problems])


class Bindings(Store):
    name = "bindings"
    files = ("clients/sessions/default/*.json",)
    kinds = 2

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        with Sessions(root, "default").edit("chat") as session:
            session.announced += f" {mark(writer, number)}"
        yield Ack(mark(writer, number))

    def read(self, root: Path) -> Reading:
        session = Sessions(root, "default").read("chat")
        if session is None:
            return Reading([])
        return Reading(session.announced.split(), [session.evidence] if session.mode == "off" else [])
