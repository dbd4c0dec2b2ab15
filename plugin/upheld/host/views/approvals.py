"""Allowing or refusing the calls that a review rule holds. The inbox lists them."""

from collections.abc import Sequence

from .. import approvals
from .boards import database_of
from .paging import Json
from .viewer import Viewer


def approve(viewer: Viewer, board: str, task_id: str, calls: Sequence[str]) -> Json:
    database_of(viewer, board)
    return _reply(approvals.approve(viewer.hermes, task_id, viewer.author(), board, calls))


def refuse(viewer: Viewer, board: str, task_id: str, calls: Sequence[str], reason: str) -> Json:
    database_of(viewer, board)
    return _reply(approvals.refuse(viewer.hermes, task_id, reason, viewer.author(), board, calls))


def _reply(decided: approvals.Decided) -> Json:
    return {"status": decided.status, "message": decided.text()}
