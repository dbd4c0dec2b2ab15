"""The OpenAI-compatible endpoint on loopback that every worker talks to. It records what passes."""

import json
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from upheld.text import leading_json

from .conversation import Conversation
from .gateway import is_decomposer
from .transcript import Message, Request, Worker
from .wire import (
    Body,
    Response,
    error_response,
    is_turn,
    messages_in,
    offered_tools,
    read_reply,
    reply_response,
)

Responder = Callable[[Body], Response]

# The rest of a kanban_show result repeats its worker_context, with clock times and process ids.
_REPEATED = {"task", "parents", "children", "comments", "events", "runs"}


class Provider:
    """Serves while it is open as a context manager."""

    def __init__(self, key: str | None = None) -> None:
        self.key = key or f"loopback-{secrets.token_hex(12)}"
        """Required of callers: with a real provider behind it, another local user could spend money."""
        self.tools: set[str] = set()
        """What the host offered the model in its latest turn."""
        self._decomposes = False
        self._respond: Responder = lambda _: error_response(503, "no worker is expected now")
        self._conversation = Conversation()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def serve(self, respond: Responder, typed: Sequence[str] = (), *, decomposes: bool = False) -> Worker:
        """Answer with `respond` from now on. Returns the record, which fills as requests arrive.

        `typed` is what the person says, if this is a chat.
        """
        self._respond, self._conversation = respond, Conversation(typed)
        self._decomposes = decomposes
        return self._conversation.record

    def _answer(self, request: Body) -> Response:
        if is_decomposer(request) and not self._decomposes:
            return reply_response(request, "Not now.")  # It asks again at the gateway's next tick.
        respond, conversation = self._respond, self._conversation
        worker = conversation.record
        messages = [_compact(message) for message in messages_in(request)]
        own = is_turn(request) and conversation.follow(messages)
        response = respond(request)
        status, text, flaw = read_reply(response)
        if own:
            self.tools = set(offered_tools(request))
        if own and status == 200 and text:
            worker.messages.append(Message(role="assistant", text=text))
        kept = "" if own and status == 200 else text
        worker.requests.append(Request(kind="turn" if own else "side", status=status, reply=kept, flaw=flaw))
        return response

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self._send(error_response(404, "not found"))  # Hermes probes for local model servers.

            def do_POST(self) -> None:
                try:
                    self._send(self._route(self.rfile.read(int(self.headers.get("Content-Length", 0)))))
                except (ValueError, KeyError, TypeError, AttributeError) as error:
                    self._send(error_response(400, f"not a chat request ({error!r})"))

            def _route(self, content: bytes) -> Response:
                if self.path != "/v1/chat/completions":
                    return error_response(404, "not found")
                if self.headers.get("Authorization") != f"Bearer {provider.key}":
                    return error_response(401, "wrong API key")
                return provider._answer(json.loads(content))

            def _send(self, response: Response) -> None:
                with suppress(ConnectionError):  # The worker may have been killed.
                    self.send_response(response.status)
                    self.send_header("Content-Type", response.content_type)
                    self.send_header("Content-Length", str(len(response.content)))
                    if response.retry_after:
                        self.send_header("Retry-After", response.retry_after)
                    self.end_headers()
                    self.wfile.write(response.content)

            def log_message(self, format: str, *args: object) -> None:
                """Stderr is for progress."""

        return Handler


def _compact(message: Message) -> Message:
    fields = leading_json(message.text) if message.tool == "kanban_show" else {}
    if "worker_context" not in fields:
        return message
    kept = {key: value for key, value in fields.items() if key not in _REPEATED}
    return message.model_copy(update={"text": json.dumps(kept, ensure_ascii=False)})
