"""Saying so when Hermes isolates the plugin, since that would otherwise look like a board with no rulings."""

from collections.abc import Mapping
from typing import Any

from .job import Call, Job

PROBLEM = "plugins.isolation is host, which hides a worker's card from Upheld"
FIX = "hermes config set plugins.isolation in_process"


class Isolated(Job):
    def rewrite(self, call: Call) -> Mapping[str, Any] | None:
        """On the question, which is where a person would have expected a ruling."""
        if call.tool != "kanban_block" or not isinstance(reason := call.args.get("reason"), str):
            return None
        from ..rulings.messages import with_note

        return {"reason": with_note(reason, f"Rulings were not applied: {PROBLEM}. To mend it: {FIX}")}
