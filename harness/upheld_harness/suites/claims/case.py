"""One line of a claims corpus."""

import json
from typing import Any, Literal

from pydantic import BaseModel

from ..labelled import Case


class Call(BaseModel):
    tool: str
    args: dict[str, Any] = {}
    result: Any = None
    """The tool's JSON, as an object or as text."""


class ClaimCase(Case):
    expect: Literal["high", "medium", "none"] | None = None
    calls: tuple[Call, ...] = ()
    reply: str

    def text(self) -> str:
        calls = [
            f"{call.tool} {json.dumps(call.args, ensure_ascii=False)[:200]}\n"
            f"  -> {json.dumps(call.result, ensure_ascii=False)[-300:]}"
            for call in self.calls
        ]
        return "\n".join([self.reply, "", *(calls or ["No tool was called."])])
