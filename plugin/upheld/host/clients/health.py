"""What `hermes upheld doctor` says about the notebook."""

from collections.abc import Iterator
from pathlib import Path
from shlex import quote

from ...clients.doctor import examine
from ...clients.errors import NotebookError
from ...clients.sessions import FORMAT
from ...storage import Document, StoreError
from ..hermes import PLUGIN, Hermes, enables, written_settings
from ..job import Finding
from ..profiles import profiles
from .place import hermes_config, locate, merged_settings, open_sessions, place_for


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
    if report.records:
        yield from _profiles_apart(hermes, Path(report.root))
    if enables(hermes_config(), "engagements"):
        message = "the Engagements plugin is enabled too, and has the same tools and commands"
        yield Finding("plugins", message, "hermes plugins disable engagements")
    for path in sorted(open_sessions(hermes).folder.glob("*.json")):
        try:
            Document(path, FORMAT).read()
        except StoreError as error:
            yield Finding("stores", f"{error}; that session is unbound", f"delete {path}")


def _profiles_apart(hermes: Hermes, root: Path) -> Iterator[Finding]:
    """Boards are shared and libraries need not be, which would quietly leave a worker without its client."""
    for profile in profiles(hermes).values():
        try:
            config = profile.config()
            own = written_settings(config, "clients")
            theirs = place_for(hermes, merged_settings(own, config), profile.home).root
        except ValueError:  # That profile's settings are reported on their own.
            continue
        if enables(config, PLUGIN) and theirs.resolve() != root.resolve():
            message = f"profile {profile.name} has another client library, so its workers miss these clients"
            fix = f"hermes -p {profile.name} engagements init --root {quote(str(root))}"
            yield Finding("clients", message, fix, False)
