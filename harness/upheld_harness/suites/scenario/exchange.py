"""A provider made of files, so that a model with no endpoint, or a person, can drive a real worker.

Each conversation has a new folder, so whoever plays it sees nothing of any other:

    001.request.json   the request as Hermes sent it
    001.reply.json     {"content": TEXT, "tool_calls": [{"name": NAME, "arguments": {...}}]}; either will do
    001.error.txt      why a reply was refused. The reply is set aside, and a new one is awaited
    end                the conversation is over
"""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError, model_validator

from ...console import note
from ...errors import describe
from .provider import Responder
from .transcript import Call
from .wire import Body, Response, error_response, is_turn, reply_response

_MAX_REPLY_BYTES = 1 << 20
_POLL_SECONDS = 0.1
# An editor may be half way through saving the reply.
_SETTLE_SECONDS = 1.0


class _ToolCall(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: str
    arguments: dict[str, JsonValue] = {}


class _Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")
    content: str | None = None
    tool_calls: list[_ToolCall] = []

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.content and not self.tool_calls:
            raise ValueError("needs content or tool_calls")
        return self


@dataclass(frozen=True)
class Exchange:
    model: str
    folder: Path
    timeout: float
    """Seconds allowed to each reply."""
    key: str = ""

    def conversation(self, name: str) -> AbstractContextManager[Responder]:
        return contextmanager(self._conversing)(name)

    def _conversing(self, name: str) -> Iterator[Responder]:
        """A side call, such as the judge's, is a conversation of its own."""
        over = threading.Event()
        worker = _Conversation(self._new_folder(name), self.timeout, over)

        def respond(request: Body) -> Response:
            if is_turn(request):
                return worker.ask(request)
            side = _Conversation(self._new_folder(f"{name}.side"), self.timeout, over)
            try:
                return side.ask(request)
            finally:
                side.end()

        try:
            yield respond
        finally:
            over.set()
            worker.end()

    def _new_folder(self, name: str) -> Path:
        """Never an old one, whose replies answered other requests."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            try:
                (folder := self.folder / f"{name}.{number}").mkdir()
            except FileExistsError:
                continue
            break
        return folder


@dataclass
class _Conversation:
    folder: Path
    timeout: float
    over: threading.Event
    numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def ask(self, request: Body) -> Response:
        stem = f"{next(self.numbers):03}"
        draft, reply = self.folder / f".{stem}", self.folder / f"{stem}.reply.json"
        draft.write_text(json.dumps(request, indent=1), encoding="utf-8")
        draft.replace(self.folder / f"{stem}.request.json")
        note(f"  waiting for {reply}")
        deadline, refused = time.monotonic() + self.timeout, ""
        while not self.over.wait(_POLL_SECONDS) and time.monotonic() < deadline:
            try:
                return _response(request, reply)
            except FileNotFoundError:
                continue
            except ValueError as error:
                if time.time() - reply.stat().st_mtime > _SETTLE_SECONDS:
                    refused = f"; the last was refused: {error}"
                    self._refuse(stem, reply, str(error))
        # Hermes does not try again after a 400.
        return error_response(400, f"no usable reply in {reply} within {self.timeout:g} s{refused}")

    def end(self) -> None:
        (self.folder / "end").touch()

    def _refuse(self, stem: str, reply: Path, cause: str) -> None:
        reply.replace(self.folder / f"{stem}.refused.json")
        (self.folder / f"{stem}.error.txt").write_text(f"{cause}\n", encoding="utf-8")
        note(f"  {reply}: {cause}. Write it again.")


def _response(request: Body, path: Path) -> Response:
    if path.stat().st_size > _MAX_REPLY_BYTES:
        raise ValueError("larger than 1 MiB")
    try:
        reply = _Reply.model_validate(json.loads(path.read_bytes()))
    except ValidationError as error:
        raise ValueError(describe(error)) from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not valid JSON ({error})") from None
    calls = [
        Call(tool=each.name, args=json.dumps(each.arguments, ensure_ascii=False)) for each in reply.tool_calls
    ]
    return reply_response(request, reply.content, *calls)
