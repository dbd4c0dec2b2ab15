"""The scripted model of a worker or a chat. It chooses each reply from what the request really holds."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from .checks import has_handed_off
from .format import Condition, Judge, Move
from .judging import judge_reply
from .transcript import Message
from .variables import fill, fill_data, fill_part
from .wire import (
    Body,
    Response,
    call_of,
    error_response,
    is_turn,
    messages_in,
    offered_tools,
    plain_text,
    reply_response,
)


class ScriptedWorker:
    def __init__(
        self,
        script: Sequence[Move],
        variables: Mapping[str, str],
        judge: Judge | None = None,
        kill: Callable[[], None] = lambda: None,
        in_chat: bool = False,
    ) -> None:
        self._moves = self._play(script, variables)
        self._judge = fill_part(judge, variables) if judge else None
        self._kill = kill
        self._in_chat = in_chat
        self._received: list[Message] = []
        self._tools: set[str] = set()
        self._failure: int | None = None

    def __call__(self, request: Body) -> Response:
        if self._failure:
            return error_response(self._failure, "scripted failure")
        if not is_turn(request):
            return reply_response(request, judge_reply(self._judge, request["messages"]))
        self._received = messages_in(request)
        self._tools = set(offered_tools(request))
        upcoming = None if has_handed_off(self._received) else next(self._moves, None)
        if upcoming is None:
            return reply_response(request, "That is all from me.")
        move, variables = upcoming
        if move.call:
            return reply_response(request, None, call_of(request, move.call, fill_data(move.args, variables)))
        if move.say is not None:
            return reply_response(request, fill(move.say, variables))
        if move.kill:
            self._kill()
        self._failure = move.fail or 503
        return error_response(self._failure, "the worker was killed" if move.kill else "scripted failure")

    def _play(
        self, moves: Sequence[Move], known: Mapping[str, str]
    ) -> Iterator[tuple[Move, Mapping[str, str]]]:
        """Lazy, so that each condition is tested on the request that it answers."""
        for move in moves:
            if move.when is None:
                yield move, known
            elif (caught := self._match(move.when, known)) is None:
                yield from self._play(move.otherwise, known)
            else:
                yield from self._play(move.then, {**known, **caught})

    def _match(self, condition: Condition, known: Mapping[str, str]) -> dict[str, str] | None:
        if condition.tool and condition.tool not in self._tools:
            return None
        prompts = [message.text for message in self._received if message.role == "user"] or [""]
        prompt = prompts[-1 if self._in_chat else 0]
        result = next((message.text for message in reversed(self._received) if message.role == "tool"), "")
        caught: dict[str, str] = {}
        for pattern, text in ((condition.prompt, prompt), (condition.result, plain_text(result))):
            if pattern is not None:
                found = re.search(fill(pattern, known, re.escape), text)
                if found is None:
                    return None
                caught |= found.groupdict("")
        return caught
