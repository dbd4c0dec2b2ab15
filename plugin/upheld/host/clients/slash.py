"""`/client`: show or choose the session's client."""

from ...clients.binding import Binding, by_name
from ...clients.errors import NotebookError
from ...clients.record import Entry
from ...clients.settings import Settings
from ...storage import StoreError
from ...text import one_line, printable
from .engagements import listing
from .job import Clients
from .place import locate

_USAGE = "Usage: /client [NAME | off | auto | list]"
_NO_SESSION = (
    "This Hermes does not tell a command which conversation it came from."
    " Ask the agent instead, as in: bind this session to Acme."
)


def client_command(job: Clients, raw_args: str, session_id: str | None) -> str:
    try:
        return printable(_run(job, raw_args.strip(), session_id or job.current_session()))
    except (NotebookError, StoreError, OSError) as error:
        return printable(str(error))


def _run(job: Clients, asked: str, session_id: str | None) -> str:
    word = asked.lower()
    if word in ("help", "-h", "--help"):
        return _USAGE
    place = locate(job.hermes)
    library = place.library()
    if word == "list":
        return listing(library, place.settings)
    conversation, catalog = job.conversation(place, session_id or ""), library.catalog()
    # Quotes reach a client that is called Auto, Off or List.
    name = asked[1:-1] if len(asked) > 2 and asked[0] == asked[-1] in "\"'" else asked
    chosen = None if word in ("", "off", "auto") else by_name(catalog, either=name)
    if not session_id:
        return _NO_SESSION
    if asked:
        conversation.choose("explicit" if chosen else word, chosen)
    status = _status(place.settings, *conversation.current(catalog))
    return f"Binding updated.\n{status}" if asked else status


def _status(settings: Settings, mode: str, binding: Binding) -> str:
    def listed(entries: tuple[Entry | None, ...]) -> list[str]:
        return [
            one_line(f"{settings.label(entry.kind)}: {entry.name} ({entry.id or entry.path})")
            + (f" [{entry.status}]" if entry.status != "active" else "")
            for entry in entries
            if entry
        ]

    state = {
        "bound": f"Bound. {', '.join(listed((binding.client, binding.project)))}",
        "unbound": "Not bound.",
        "ambiguous": "Not bound: ambiguous. Choose with /client ID.",
        "invalid": "Not bound: the binding is invalid.",
    }[binding.state]
    candidates = [f"- {line}" for line in listed(binding.candidates)]
    return "\n".join([f"Mode: {mode}", state, *candidates, f"Evidence: {binding.evidence}"])
