import shutil
from datetime import UTC, datetime

import pytest

from upheld.clients.library import Library
from upheld.clients.lookup import resolve
from upheld.clients.update import Author, update
from upheld_harness.bundled import bundled


class Notebook:
    """The sample library in a scratch folder."""

    author = Author("ana", datetime(2026, 5, 4, 12, tzinfo=UTC), "a call")

    def __init__(self, folder):
        self.root, self.home = folder / "library", folder / "home"
        shutil.copytree(bundled("fixtures") / "library", self.root)
        self.library = Library(self.root, self.home)
        self.larkspur = self.root / "Larkspur Cycles" / "Client.md"

    def read(self, id="larkspur-cycles"):
        return self.library.read(resolve(self.library.catalog(), id))

    def update(self, *ops, id="larkspur-cycles", rev=None, author=author):
        return update(self.library, id, rev or self.read(id).rev, list(ops), author)

    def append(self, text, section="Contacts", **more):
        return self.update({"op": "append_to_section", "section": section, "text": text}, **more)

    def edit(self, old, new, path=None):
        path = path or self.larkspur
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def files(self):
        return {path: path.read_bytes() for path in self.root.parent.rglob("*") if path.is_file()}


@pytest.fixture
def notebook(tmp_path):
    return Notebook(tmp_path)
