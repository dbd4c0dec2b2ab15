"""What `hermes upheld doctor` says about the notebook."""

from collections.abc import Iterator

from ...clients.doctor import examine
from ...clients.errors import NotebookError
from ...clients.sessions import FORMAT
from ...storage import Document, StoreError
from ..hermes import Hermes, enables
from ..job import Finding
from .place import hermes_config, locate, open_sessions


def findings(hermes: Hermes) -> Iterator[Finding]:
    try:
        report = examine(locate(hermes).library())
    except NotebookError as error:
        if error.details.get("reason") not in ("not_created", "disabled"):
            yield Finding("clients", str(error), "mend that, or run hermes engagements init --root PATH")
        return
    if report.errors:
        first = report.issues[0]
        message = f"errors in the client library: {report.errors}, starting in {first.path}: {first.message}"
        yield Finding("clients", message, "hermes engagements doctor lists them all")
    if enables(hermes_config(), "engagements"):
        message = "the Engagements plugin is enabled too, and has the same tools and commands"
        yield Finding("plugins", message, "hermes plugins disable engagements")
    for path in sorted(open_sessions(hermes).folder.glob("*.json")):
        try:
            Document(path, FORMAT).read()
        except StoreError as error:
            yield Finding("stores", f"{error}; that session is unbound", f"delete {path}")
