"""The board tools that end a worker's run. Hermes 0.19 has only the first two."""

HAND_OFFS = {
    "kanban_complete": "summary",
    "kanban_block": "reason",
    "kanban_request_review": "summary",
    "kanban_request_changes": "reason",
    "kanban_schedule": "reason",
}
"""Each tool, and the argument that whoever takes the card next will read."""

FINISHING = ("kanban_complete", "kanban_request_review")
"""The hand-offs with which a worker says that its work is done."""
