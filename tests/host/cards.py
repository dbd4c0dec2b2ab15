"""Cards on a real board, and the stand-in host working on one."""

import json
from contextlib import contextmanager

import pytest


class Cards:
    def __init__(self, kanban, board=None):
        self.kanban, self.board = kanban, board

    def do(self, function, *args, **kwargs):
        with self.kanban.connect_closing(board=self.board) as connection:
            return getattr(self.kanban, function)(connection, *args, **kwargs)

    def asking(self, reason, kind="needs_input", assignee="default"):
        id = self.do("create_task", title="A card", assignee=assignee)
        if reason:
            assert self.do("block_task", id, reason=reason, kind=kind)
        return id

    def answered(self, reason, text):
        id = self.asking(reason)
        self.do("add_comment", id, "default", f"UNBLOCK: {text}")
        self.do("unblock_task", id)
        return id

    def state(self, id):
        return self.do("get_task", id).status, [comment.body for comment in self.do("list_comments", id)]


@contextmanager
def working(host, cards, id):
    """A new worker on the card, whose board tools are Hermes's own. Yields what its prompt was given."""
    from tools import kanban_tools

    def tool(name):
        return lambda args: json.loads(getattr(kanban_tools, f"_handle_{name}")(args))

    run = cards.do("claim_task", id).current_run_id
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HERMES_KANBAN_TASK", id)
        patch.setenv("HERMES_KANBAN_RUN_ID", str(run))
        patch.setenv("HERMES_KANBAN_BOARD", cards.board or "default")
        for name in ("show", "block", "comment", "complete"):
            patch.setitem(host.results, f"kanban_{name}", tool(name))
        host.start()
        yield (host.fire("pre_llm_call", user_message=f"work kanban task {id}") or {}).get("context", "")
    host.start()
