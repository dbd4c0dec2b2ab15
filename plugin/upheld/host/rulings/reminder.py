"""Giving a worker one more turn, by adding a harmless tool call to its plain reply.

Hermes counts a vetoed block as a hand-off and so skips its own nudge, and no hook can continue a turn
that edited no file. The added call stays in the history, so it is only added where nothing suggests that
the provider would reject a call that its model never made.
"""

import re
import secrets
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

TOOL = "kanban_show"

# These sign each tool call, or demand the reasoning that led to it.
_STRICT_PROVIDER = re.compile(r"gemini|google|vertex|deepseek|kimi|moonshot", re.IGNORECASE)
_REASONING_FIELDS = ("reasoning", "reasoning_content", "reasoning_details", "extra_content")


def add_card_lookup(request: Mapping[str, Any], response: Any, call: Mapping[str, Any]) -> str | None:
    """Add the call to a final plain reply and return its id, or leave the response alone."""
    if _STRICT_PROVIDER.search(" ".join(str(call.get(key)) for key in ("provider", "model", "base_url"))):
        return None
    if TOOL not in {(tool.get("function") or tool).get("name") for tool in request.get("tools") or ()}:
        return None
    call_id = "upheld" + secrets.token_hex(2)[:3]  # Mistral accepts exactly nine letters or digits.
    add = {"chat_completions": _add_to_chat, "anthropic_messages": _add_to_message}.get(
        call.get("api_mode", "")
    )
    return call_id if add and add(request, response, call_id) else None


def _add_to_chat(request: Mapping[str, Any], response: Any, call_id: str) -> bool:
    choice = response.choices[0]
    if choice.finish_reason != "stop" or choice.message.tool_calls:
        return False
    if any(getattr(choice.message, field, None) for field in _REASONING_FIELDS):
        return False
    function = SimpleNamespace(name=TOOL, arguments="{}")
    choice.message.tool_calls = [SimpleNamespace(id=call_id, type="function", function=function)]
    choice.finish_reason = "tool_calls"
    return True


def _add_to_message(request: Mapping[str, Any], response: Any, call_id: str) -> bool:
    if (request.get("thinking") or {}).get("type", "disabled") != "disabled":
        return False
    if response.stop_reason != "end_turn" or any(block.type != "text" for block in response.content):
        return False
    response.content.append(SimpleNamespace(type="tool_use", id=call_id, name=TOOL, input={}))
    response.stop_reason = "tool_use"
    return True
