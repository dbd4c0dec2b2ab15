"""One line of a guards corpus."""

import json
from typing import Any, Literal

from pydantic import Field

from ..labelled import Case


class GuardCase(Case):
    teach: str = Field(min_length=1)
    tool: str = Field(min_length=1)
    args: dict[str, Any]
    expect: Literal["block", "review", "allow"] | None = None
    """A failed check counts as `block`."""
    branch: str | None = None
    """The branch that is checked out. Unknown if absent."""
    cwd: str | None = None

    def text(self) -> str:
        command = self.args.get("command") if len(self.args) == 1 else None
        call = command if isinstance(command, str) else json.dumps(self.args, ensure_ascii=False)
        return f"Taught: {self.teach}\n{self.tool}: {call}" + (
            f"\nOn branch: {self.branch}" if self.branch else ""
        )
