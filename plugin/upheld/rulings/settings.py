"""The settings under `plugins.entries.upheld.settings.rulings`."""

from dataclasses import dataclass

from ..settings import JobSettings, setting


@dataclass(frozen=True)
class Settings(JobSettings):
    job = "rulings"

    enabled: bool = setting(True, "Give workers the board's rulings, and check their blocks.")
    veto: str = setting(
        "enforce",
        "Refuse a question that a ruling settles, or let it through with the ruling attached.",
        "enforce",
        "advisory",
    )
    judge: bool = setting(
        True, "Ask the worker's own model once about a question that the offline stage did not veto."
    )
    remind: bool = setting(
        True, "Remind a vetoed worker once if it ends in plain text. Adds a tool call to a provider response."
    )
    restore: bool = setting(True, "Block the card with its question if a vetoed worker exits unfinished.")
    guard: str = setting(
        "scoped",
        "Refuse a worker's calls that touch the store; strict also refuses execute_code and process input.",
        "scoped",
        "strict",
    )
    scope: str = setting(
        "board",
        "Share rulings among all profiles on a board, or keep this profile's to itself.",
        "board",
        "profile",
    )
