"""Asking an OpenAI-compatible endpoint through the official client, which retries and honours Retry-After."""

import asyncio
import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import openai

from upheld.masking import mask_secrets
from upheld.text import one_line

from ..console import progress
from ..errors import InputError
from .cache import add_reply, cached_replies
from .replies import Failure, Prompt, Reply

_NOT_THE_MODELS_DOING = (402, 429)
# With a wrong address or key, every prompt would fail the same way, each after all its retries.
_FAILURES_BEFORE_GIVING_UP = 8


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    key_variable: str | None = None
    jobs: int = 4
    retries: int = 3
    timeout: float = 120.0
    max_tokens: int | None = None

    def __post_init__(self) -> None:
        if self.key_variable and not (self.key and self.key.isascii() and self.key.isprintable()):
            # The name is not echoed: people paste the key itself here.
            raise InputError("--provider-env must name an environment variable that holds the key")
        try:
            url = urlsplit(self.base_url)
            is_url = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError as error:
            raise InputError(f"--base-url is not a URL ({error})") from None
        if not (is_url and self.base_url.isprintable()):
            raise InputError("--base-url must start with http:// or https://")

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip() if self.key_variable else ""

    @property
    def source(self) -> str:
        """Names its replies in a cache."""
        return hashlib.sha256(f"{self.base_url} {self.model} {self.max_tokens}".encode()).hexdigest()[:16]


def ask_all(
    endpoint: Endpoint, prompts: Mapping[str, Prompt], cache: Path
) -> tuple[dict[str, Reply | Failure], int]:
    """A reply or a failure for each prompt, and how many of them came from the cache."""
    known = cached_replies(cache, endpoint.source)
    results: dict[str, Reply | Failure] = {
        id: reply for id, reply in known.items() if id in prompts and prompts[id].can_use(reply)
    }
    cached, waiting = len(results), {id: prompt for id, prompt in prompts.items() if id not in results}
    with progress(f"Asking {endpoint.model}", len(waiting)) as advance:

        def keep(id: str, result: Reply | Failure) -> None:
            results[id] = result
            if isinstance(result, Reply) and prompts[id].can_use(result):
                add_reply(cache, endpoint.source, result)
            advance()

        # Not threads: Ctrl-C cancels a task at once, even one that waits on a silent endpoint.
        asyncio.run(_Caller(endpoint).ask_all(waiting, keep))
    return results, cached


class _Caller:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._failures: list[Failure] = []
        """Those since the last reply."""
        self._limit_name = "max_tokens"
        # Given no key, the client would send OPENAI_API_KEY to whichever endpoint this is.
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.key or "none",
            max_retries=endpoint.retries,
            timeout=endpoint.timeout,
        )
        unsent = ["OpenAI-Organization", "OpenAI-Project", *([] if endpoint.key else ["Authorization"])]
        self._headers = dict.fromkeys(unsent, openai.Omit())

    async def ask_all(
        self, prompts: Mapping[str, Prompt], keep: Callable[[str, Reply | Failure], None]
    ) -> None:
        waiting = iter(prompts.items())

        async def work() -> None:
            for id, prompt in waiting:
                keep(id, await self._ask(id, prompt))

        async with self._client:
            await asyncio.gather(*(work() for _ in range(self._endpoint.jobs)))

    async def _ask(self, id: str, prompt: Prompt) -> Reply | Failure:
        if len(self._failures) >= _FAILURES_BEFORE_GIVING_UP:
            last = self._failures[-1]
            return Failure(
                f"not asked, after {len(self._failures)} failures in a row: {last.cause}", last.status
            )
        result = await self._call(id, prompt)
        self._failures = [*self._failures, result] if isinstance(result, Failure) else []
        return result

    async def _call(self, id: str, prompt: Prompt) -> Reply | Failure:
        limit_name = self._limit_name
        request: dict[str, Any] = {"model": self._endpoint.model, "messages": prompt.messages}
        request |= {limit_name: self._endpoint.max_tokens} if self._endpoint.max_tokens else {}
        try:
            raw = await self._client.chat.completions.with_raw_response.create(
                **request, extra_headers=self._headers
            )
            body = raw.http_response.json()
            if body.get("error"):  # Some routers report a failure with the status 200.
                return Failure(f"the endpoint answered: {self._said(body['error'])}")
            return _reply(id, body, raw.elapsed.total_seconds())
        except openai.APIStatusError as error:
            said, code = self._said(error.body), error.status_code
            # Reasoning models refuse the old name, and many local servers ignore the new one.
            if "max_tokens" in request and code == 400 and "max_completion_tokens" in said:
                self._limit_name = "max_completion_tokens"
                return await self._call(id, prompt)
            status = "excluded" if code in _NOT_THE_MODELS_DOING else "error"
            return Failure(f"the endpoint answered HTTP {code}: {said}".removesuffix(": "), status)
        except openai.APITimeoutError:
            return Failure(f"the endpoint gave no reply in {self._endpoint.timeout:g} s", timed_out=True)
        except openai.APIError as error:
            return Failure(f"the endpoint could not be reached ({self._said(error.__cause__ or error)})")
        except (ValueError, LookupError, TypeError, AttributeError):
            return Failure("the endpoint's answer is not a chat completion")

    def _said(self, error: object) -> str:
        """The provider's own message. It can echo the key."""
        text = str((error.get("message") or error if isinstance(error, dict) else error) or "")
        text = text.replace(self._endpoint.key, "[key]") if self._endpoint.key else text
        return one_line(mask_secrets(text[:3000]), 300).encode(errors="replace").decode()


def _reply(id: str, body: Any, seconds: float) -> Reply:
    choice, usage = body["choices"][0], body.get("usage") or {}
    content = choice["message"].get("content") or ""
    if isinstance(content, list):  # Parts, of which only the text is the answer.
        content = "".join(part["text"] for part in content if part.get("type") in ("text", "output_text"))
    return Reply(
        id=id,
        text=content.encode(errors="replace").decode(),
        prompt_tokens=usage.get("prompt_tokens"),
        completion_tokens=usage.get("completion_tokens"),
        seconds=round(seconds, 3),
        cut_off=choice.get("finish_reason") == "length" or None,
    )
