"""The backend of the dashboard tab and the Desktop page, as plain functions that return JSON values.

`dashboard/plugin_api.py` maps routes to them. Each takes a `Viewer` first, and may raise one of `REFUSALS`.
"""

from . import activity, approvals, cards, claims, clients, corrections, inbox, moving, rulings, status
from .errors import REFUSALS, reason_of, status_of
from .memory import Memory
from .paging import Page
from .viewer import viewing

__all__ = [
    "REFUSALS",
    "Memory",
    "Page",
    "activity",
    "approvals",
    "cards",
    "claims",
    "clients",
    "corrections",
    "inbox",
    "moving",
    "reason_of",
    "rulings",
    "status",
    "status_of",
    "viewing",
]
