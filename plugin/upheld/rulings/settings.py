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
        True,
        "Let a model decide, in one call, whether a ruling settles a question. Off: only words are compared.",
    )
    judge_seconds: int = setting(15, "How long to wait for the judge before only words are compared.")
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
