"""Quoting an act in a flag."""

from ...text import one_line
from ..acts import Act


def command_of(act: Act) -> str:
    words = " ".join([act.command.program, *act.command.args]) if act.command else act.step.tool
    return f"`{one_line(words.replace('`', ''), 100)}`"


def result_of(act: Act) -> str:
    """Such as: `pytest -q` gave "1 failed, 8 passed"."""
    if act.state in ("unfinished", "skipped"):
        return f"{command_of(act)} {one_line(act.evidence, 160)}"
    return (
        f'{command_of(act)} gave "{one_line(act.evidence, 160)}"'
        if act.evidence
        else f"{command_of(act)} failed"
    )
