"""What was done in the person's name, its summary, and their verdict on a veto."""

from ...rulings.aftermath import FINISHED
from ...rulings.matching.match import USABLE_FATES
from ..activity import VETO_KINDS, Filter, Readings, activity, parse_since
from ..rulings import verdicts
from ..summary import summary
from .boards import known_board
from .paging import Json, Page, cut
from .viewer import Viewer

_MAX_TEXT = 8000
_MAX_PROBLEMS = 20


def listing(viewer: Viewer, since: str, kind: str, board: str, unreviewed: bool, page: Page) -> Json:
    """Newest first. An empty filter lets everything through."""
    only = known_board(viewer, board) if board else None
    wanted = Filter(_start(since), [kind] if kind else [], only, unreviewed)
    found = activity(viewer.hermes, wanted, page.offset, page.limit, _readings(viewer))
    if (offset := page.start(found.total)) != page.offset:
        found = activity(viewer.hermes, wanted, offset, page.limit, _readings(viewer))
    return {
        "rows": list(map(_row, found.rows)),
        "total": found.total,
        "offset": offset,
        "limit": page.limit,
        "problems": list(dict.fromkeys(found.problems))[:_MAX_PROBLEMS],
    }


def figures(viewer: Viewer, since: str) -> Json:
    return summary(viewer.hermes, _start(since), _readings(viewer))


def confirm(viewer: Viewer, board: str, task_id: str, veto: str) -> Json:
    return _reply(verdicts.confirm(viewer.hermes, task_id, viewer.author(), known_board(viewer, board), veto))


def overturn(viewer: Viewer, board: str, task_id: str, veto: str, text: str | None, follow_up: bool) -> Json:
    author, board = viewer.author(), known_board(viewer, board)
    return _reply(verdicts.overturn(viewer.hermes, task_id, text, author, board, veto, follow_up))


def _start(since: str) -> str | None:
    return parse_since(since) if since else None


def _readings(viewer: Viewer) -> Readings:
    return viewer.memory.kept(("readings", viewer.hermes.store()), Readings)


def _row(row: Json) -> Json:
    shown = {name: cut(value, _MAX_TEXT) if isinstance(value, str) else value for name, value in row.items()}
    if row["kind"] in VETO_KINDS:
        shown["offers_follow_up"] = row["status"] in FINISHED and not row["follow_up"]
        shown["judge_failure"] = None if row["hearing"] in USABLE_FATES else row["hearing"]
    return shown


def _reply(reviewed: verdicts.Reviewed) -> Json:
    return {"message": reviewed.text(), "follow_up": reviewed.follow_up}
