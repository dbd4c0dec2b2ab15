"""Real Hermes workers and chats driven through scenario files, in throwaway homes, and their rows."""

from .loading import find_scenarios
from .options import Options, parse_settings
from .rows import failures, rederive, unscored
from .runner import run_scenarios
from .summary import summary_table

DEFAULT_SCENARIO = "bakery"

__all__ = [
    "DEFAULT_SCENARIO",
    "Options",
    "failures",
    "find_scenarios",
    "parse_settings",
    "rederive",
    "run_scenarios",
    "summary_table",
    "unscored",
]
