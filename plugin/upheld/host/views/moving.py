"""Export and import through the browser. The page never names a path on the server."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ...rulings import RulingError
from ...storage import StoreError
from ..commands import moving
from .paging import Json
from .viewer import Viewer

_FILE_NAME = "upheld-export.json"


def export(viewer: Viewer) -> Json:
    with TemporaryDirectory() as folder:
        path = Path(folder, _FILE_NAME).resolve()
        message = moving.export(viewer.hermes, str(path)).text.replace(str(path), _FILE_NAME)
        return {"name": _FILE_NAME, "text": path.read_text(encoding="utf-8"), "message": message}


def import_text(viewer: Viewer, name: str, text: str, dry_run: bool) -> Json:
    """`name` is what the person calls the file, and is used only in messages."""
    with TemporaryDirectory() as folder:
        path = Path(folder, _FILE_NAME).resolve()
        path.write_text(text, encoding="utf-8", errors="replace")
        try:
            result = moving.import_file(viewer.hermes, str(path), dry_run=dry_run)
        except StoreError as error:
            if str(path) not in str(error):
                raise
            raise RulingError(str(error).replace(str(path), name)) from None
    return {"ok": result.ok, "message": result.text}
