"""The OpenAI chat format: building replies, and reading requests and replies."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from upheld.text import leading_json

from .transcript import Call, Message

Body = dict[str, Any]


@dataclass(frozen=True)
class Response:
    status: int
    content: bytes
    content_type: str = "application/json"
    retry_after: str | None = None


def error_response(status: int, message: str) -> Response:
    return Response(status, json.dumps({"error": {"message": message, "code": status}}).encode())


def reply_response(request: Body, text: str | None, call: Call | None = None) -> Response:
    """One assistant message, streamed if the request asks for that, as a worker's always does."""
    message: Body = {"role": "assistant", "content": text}
    if call:
        function = {"name": call.tool, "arguments": call.args}
        number = len(request["messages"])
        message["tool_calls"] = [
            {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        ]
    finish = "tool_calls" if call else "stop"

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


def messages_in(request: Body) -> list[Message]:
    tools: dict[str, str] = {}
    messages = []
    for raw in request["messages"]:
        if raw["role"] in ("system", "developer"):
            continue
        asked = raw.get("tool_calls") or []
        tools.update({call["id"]: call["function"]["name"] for call in asked})
        calls = [Call(tool=call["function"]["name"], args=call["function"]["arguments"]) for call in asked]
        content = raw.get("content") or ""
        text = content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
        messages.append(
            Message(role=raw["role"], text=text, calls=calls, tool=tools.get(raw.get("tool_call_id")))
        )
    return messages


def read_reply(response: Response) -> tuple[int, str]:
    """The status and the text of a reply. Some providers report an error inside a 200."""
    raw = response.content.decode(errors="replace")
    if response.status != 200:
        return response.status, raw[:500]
    events = [line.removeprefix("data:") for line in raw.split("\n") if line.startswith("data:")]
    chunks = [chunk for event in events or [raw] if (chunk := leading_json(event))]
    choices = [each for chunk in chunks for each in chunk.get("choices") or [] if isinstance(each, dict)]
    for part in (*chunks, *choices):
        if error := part.get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            return code if isinstance(code, int) and 400 <= code < 600 else 502, json.dumps(error)[:500]
    if not choices:
        return 502, f"not a chat completion: {raw[:200]}"
    if events and "[DONE]" not in events[-1] and not any(each.get("finish_reason") for each in choices):
        return 502, "the stream ended early"
    return 200, "".join(str((c.get("delta") or c.get("message") or {}).get("content") or "") for c in choices)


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
