"""One case: a small library, the folders that exist, and one question about them."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from upheld.clients.library import Library

from ...bundled import bundled
from ..labelled import Case

NONE, AMBIGUOUS = "none", "ambiguous"
AUTOMATIC = ("folder: ", "card: ")
"""How the text of a case starts if nobody names the record."""


def _under_home(path: str) -> str:
    if path.split("/")[0] != "~" or ".." in path.split("/") or "\\" in path or "\0" in path:
        raise ValueError("must start with ~/ and have no `..` or backslash")
    return path


_Folder = Annotated[str, AfterValidator(_under_home)]


class _Fields(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class _Record(_Fields):
    id: str
    name: str
    client: str | None = None
    aliases: list[str] = []
    status: str = "active"
    locations: list[str] = []

    def text(self) -> str:
        fields = {"engagements": "project" if self.client else "client", **self.model_dump(exclude_none=True)}
        lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items())
        return "\n".join(["---", *lines, "---", ""])


class _Card(_Fields):
    workspace: _Folder | None = None
    tenant: str | None = None


class ClientCase(Case):
    library: Literal["library"] | None = None
    records: list[_Record] = Field([], max_length=1000)
    folders: list[_Folder] = Field([])
    links: dict[_Folder, _Folder] = Field({})

    find: str | None = None
    name: str | None = None
    folder: _Folder | None = None
    card: _Card | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if len(self._asked()) != 1:
            raise ValueError("give exactly one of find, name, folder and card")
        if not self.library and not self.records:
            raise ValueError("give records, a library, or both")
        if not self.library and self.expect not in (
            None,
            NONE,
            AMBIGUOUS,
            *(each.id for each in self.records),
        ):
            raise ValueError(f"expect must be {NONE}, {AMBIGUOUS} or the id of one of the records")
        return self

    def _asked(self) -> dict[str, object]:
        return self.model_dump(include={"find", "name", "folder", "card"}, exclude_none=True)

    def text(self) -> str:
        [(question, value)] = self._asked().items()
        lines = [f"{question}: {json.dumps(value, ensure_ascii=False)}"]
        lines += [f"library: fixtures/{self.library}"] if self.library else []
        lines += [record.model_dump_json(exclude_defaults=True) for record in self.records]
        lines += [f"folders: {', '.join(self.folders)}"] if self.folders else []
        return "\n".join([*lines, *(f"link: {link} -> {target}" for link, target in self.links.items())])

    @contextmanager
    def on_disk(self) -> Iterator[Library]:
        """Real files, folders and links, in a scratch home."""
        with tempfile.TemporaryDirectory() as scratch:
            library = Library(Path(scratch, "library"), Path(scratch, "home"))
            if self.library:
                shutil.copytree(bundled("fixtures") / self.library, library.root)
            library.root.mkdir(exist_ok=True)
            for number, record in enumerate(self.records):
                (library.root / f"{number}.md").write_text(record.text(), encoding="utf-8")
            for folder in ("~", *self.folders, *self.links.values()):
                in_home(library, folder).mkdir(parents=True, exist_ok=True)
            for link, target in self.links.items():
                in_home(library, link).parent.mkdir(parents=True, exist_ok=True)
                in_home(library, link).symlink_to(in_home(library, target))
            if working := self.folder or (self.card and self.card.workspace):
                in_home(library, working).mkdir(parents=True, exist_ok=True)
            yield library


def in_home(library: Library, folder: str) -> Path:
    return library.home / folder[1:].lstrip("/")
