"""The OpenAI chat format: building replies, and reading requests and replies."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from upheld.text import leading_json

from .transcript import Call, Message

Body = dict[str, Any]

_BRIDGE = "tool_call"
"""The tool through which a model reaches those that Hermes hides."""


@dataclass(frozen=True)
class Response:
    status: int
    content: bytes
    content_type: str = "application/json"
    retry_after: str | None = None


def error_response(status: int, message: str) -> Response:
    return Response(status, json.dumps({"error": {"message": message, "code": status}}).encode())


def reply_response(request: Body, text: str | None, *calls: Call | None) -> Response:
    """One assistant message, streamed if the request asks for that, as a worker's always does."""
    message: Body = {"role": "assistant", "content": text}
    for index, call in enumerate(filter(None, calls)):
        function = {"name": call.tool, "arguments": call.args}
        id = f"call_{len(request['messages']) + index}"
        message.setdefault("tool_calls", []).append(
            {"index": index, "id": id, "type": "function", "function": function}
        )
    finish = "tool_calls" if "tool_calls" in message else "stop"

    def envelope(kind: str, **choice: object) -> str:
        head = {"id": "scripted", "object": kind, "created": 0, "model": request.get("model")}
        return json.dumps({**head, "choices": [{"index": 0, **choice}]})

    if not request.get("stream"):
        return Response(200, envelope("chat.completion", message=message, finish_reason=finish).encode())
    chunks = (
        envelope("chat.completion.chunk", delta=message, finish_reason=None),
        envelope("chat.completion.chunk", delta={}, finish_reason=finish),
        "[DONE]",
    )
    return Response(200, "".join(f"data: {chunk}\n\n" for chunk in chunks).encode(), "text/event-stream")


def is_turn(request: Body) -> bool:
    """Side calls carry no tools."""
    return bool(request.get("tools"))


def offered_tools(request: Body) -> dict[str, Body]:
    """Each tool's schema, by its name."""
    return {tool["function"]["name"]: tool["function"] for tool in request.get("tools") or ()}


def call_of(request: Body, tool: str, args: object) -> Call:
    """The call as a model has to make it: through the bridge if the host hides the tool."""
    offered = offered_tools(request)
    if tool not in offered and _BRIDGE in offered:
        hidden = {"name": tool, "arguments": args}
        takes_many = "calls" in offered[_BRIDGE]["parameters"]["properties"]
        tool, args = _BRIDGE, {"calls": [hidden]} if takes_many else hidden
    return Call(tool=tool, args=json.dumps(args, ensure_ascii=False))


def _tool_meant(function: Body) -> str:
    """For a single call through the bridge, the tool behind it."""
    args = leading_json(function["arguments"]) if function["name"] == _BRIDGE else {}
    match args.get("calls", [args]):
        case [{"name": str(hidden)}]:
            return hidden
    return str(function["name"])


def messages_in(request: Body) -> list[Message]:
    tools: dict[str, str] = {}
    messages = []
    for raw in request["messages"]:
        if raw["role"] in ("system", "developer"):
            continue
        asked = raw.get("tool_calls") or []
        tools.update({call["id"]: _tool_meant(call["function"]) for call in asked})
        calls = [Call(tool=call["function"]["name"], args=call["function"]["arguments"]) for call in asked]
        content = raw.get("content") or ""
        text = content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
        messages.append(
            Message(role=raw["role"], text=text, calls=calls, tool=tools.get(raw.get("tool_call_id")))
        )
    return messages


class Reply(NamedTuple):
    status: int
    text: str
    """What the model said, or the provider's error."""
    flaw: Literal["cut off", "empty"] | None = None


def read_reply(response: Response) -> Reply:
    """Some providers report an error inside a 200."""
    raw = response.content.decode(errors="replace")
    if response.status != 200:
        return Reply(response.status, _error_message(raw))
    events = [line.removeprefix("data:") for line in raw.split("\n") if line.startswith("data:")]
    chunks = [chunk for event in events or [raw] if (chunk := leading_json(event))]
    choices = [each for chunk in chunks for each in chunk.get("choices") or [] if isinstance(each, dict)]
    for part in (*chunks, *choices):
        if error := part.get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) and 400 <= code < 600 else 502
            return Reply(status, _error_message(json.dumps({"error": error})))
    if not choices:
        return Reply(502, f"not a chat completion: {raw[:200]}")
    endings = [each["finish_reason"] for each in choices if each.get("finish_reason")]
    if events and "[DONE]" not in events[-1] and not endings:
        return Reply(502, "the stream ended early")
    messages = [each.get("delta") or each.get("message") or {} for each in choices]
    text = "".join(text_of(message.get("content")) for message in messages)
    if "length" in endings:
        return Reply(200, text, "cut off")
    return Reply(
        200, text, None if text.strip() or any(each.get("tool_calls") for each in messages) else "empty"
    )


def text_of(content: object) -> str:
    """Content may be a list of parts, of which some hold reasoning rather than text."""
    if isinstance(content, list):
        texts = (part for part in content if isinstance(part, dict) and part.get("type", "text") == "text")
        return "".join(str(part.get("text") or "") for part in texts)
    return str(content or "")


def _error_message(body: str) -> str:
    error = leading_json(body.lstrip(" \n[")).get("error")  # Gemini wraps its error in a list.
    message = error.get("message") if isinstance(error, dict) else error
    return (message if isinstance(message, str) and message else body)[:500]


def plain_text(result: str) -> str:
    """A tool result as `key: value` lines, so that patterns and phrases need not allow for JSON escapes."""
    fields = leading_json(result)
    return "\n".join(_lines("", fields)) if fields else result


def _lines(key: str, value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _lines(name, item)
    elif isinstance(value, list):
        for item in value:
            yield from _lines(key, item)
    else:
        yield f"{key}: {value if isinstance(value, str) else json.dumps(value)}"
