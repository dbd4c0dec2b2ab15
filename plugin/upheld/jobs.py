"""The plugin's jobs, in the order in which their hooks run."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .settings import JobSettings

JOBS = ("clients", "corrections", "rulings", "claims")

REPLACES = {
    "clients": "engagements",
    "corrections": "trust-ladder",
    "rulings": "precedent-log",
    "claims": "say-do-gate",
}
"""The plugin that does each job too. While that one is enabled, ours stands down."""


def settings_of(job: str) -> "type[JobSettings]":
    found: type[JobSettings] = import_module(f".{job}.settings", __package__).Settings
    return found
