"""Why a request was refused. Each message is shown to the person as it is."""

from ...clients.errors import NotebookError
from ...corrections.rule import RuleError
from ...kanban import DatabaseError
from ...rulings import RulingError
from ...storage import StoreError
from ...text import printable
from .paging import cut


class NotFound(Exception):
    """The request names a profile, a board or an id that does not exist."""


class Changed(Exception):
    """The person acted on something that has changed since it was shown."""


REFUSALS = (NotFound, Changed, RulingError, RuleError, NotebookError, StoreError, DatabaseError)


def status_of(refusal: Exception) -> int:
    """The HTTP status."""
    if isinstance(refusal, NotFound):
        return 404
    if isinstance(refusal, StoreError | DatabaseError):
        return 500
    return 409 if isinstance(refusal, Changed) else 400


def reason_of(refusal: Exception) -> str:
    return printable(cut(str(refusal), 2000))
