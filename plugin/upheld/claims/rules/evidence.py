"""Quoting an act in a flag. Secrets are masked first, since a key that has been cut short has no shape."""

from ...text import one_line
from ..work.command_line import Act


def quoted(text: str, limit: int = 160) -> str:
    from ...masking import mask_secrets  # Slow to import, and most checks quote nothing.

    return one_line(mask_secrets(text[:1000]), limit)


def command_of(act: Act) -> str:
    return f"`{quoted(act.words.replace('`', ''), 100) if act.ran else one_line(act.step.tool, 60)}`"


def result_of(act: Act) -> str:
    """Such as: `pytest -q` gave "1 failed, 8 passed"."""
    if act.state in ("unfinished", "skipped", "refused"):
        return f"{command_of(act)} {quoted(act.evidence)}"
    return f'{command_of(act)} gave "{quoted(act.evidence)}"' if act.evidence else f"{command_of(act)} failed"
