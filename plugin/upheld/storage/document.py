"""A small JSON object in a file of its own."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .files import StoreError, canonical, parse_object, read_file, refuse_newer, replace_file
from .lock import locked


@dataclass(frozen=True)
class Document:
    path: Path
    version: int

    def read(self) -> dict[str, Any]:
        """The stored fields; none if the file does not exist. A damaged file raises and is left as it is."""
        data = read_file(self.path)
        if data is None:
            return {}
        if (fields := self._parse(data)) is None:
            raise StoreError(self.path, "damaged: not a JSON object with a format version")
        return fields

    def write(self, fields: dict[str, Any], *, durable: bool = True) -> None:
        """Replace the fields. For callers that hold a lock of their own; others use `edit`.

        A file of a newer version is refused, and a damaged one is first copied to `NAME.damaged-TIME`.
        A `v` among the fields marks them as fit for an older version.
        """
        if (data := read_file(self.path)) and self._parse(data) is None:
            replace_file(self.path.with_name(f"{self.path.name}.damaged-{time.time_ns()}"), data)
        self._store(fields, durable=durable)

    @contextmanager
    def edit(self) -> Iterator[dict[str, Any]]:
        """Yield the fields under the folder's lock, and store them if they changed."""
        with locked(self.path.with_name(".lock")):
            fields = self.read()
            before = canonical(fields)
            yield fields
            if canonical(fields) != before:
                self._store(fields)

    def _parse(self, data: bytes) -> dict[str, Any] | None:
        fields = parse_object(data)
        if fields is None or not isinstance(fields.get("v"), int):
            return None
        refuse_newer(fields, self.version, self.path)
        del fields["v"]
        return fields

    def _store(self, fields: dict[str, Any], *, durable: bool = True) -> None:
        replace_file(self.path, canonical({"v": self.version, **fields}) + b"\n", durable=durable)
