"""Asking an OpenAI-compatible endpoint: concurrently, with retries, and never twice for one prompt."""

import hashlib
import json
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, stop_when_event_set

from upheld.rulings.matching.judge import Messages

from ...console import progress
from ...errors import InputError
from .replies import Failure, Reply

_NOT_THE_MODELS_DOING = (402, 429)
_MAX_WAIT_SECONDS = 60.0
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

    def client(self) -> httpx.Client:
        key = os.environ.get(self.key_variable, "").strip() if self.key_variable else ""
        if self.key_variable and not (key and key.isascii() and key.isprintable()):
            # The name is not echoed: people paste the key itself here.
            raise InputError("--provider-env must name an environment variable that holds the key")
        try:
            url = httpx.URL(self.base_url)
        except httpx.InvalidURL as error:
            raise InputError(f"--base-url is not a URL ({error})") from None
        if url.scheme not in ("http", "https") or not url.host:
            raise InputError("--base-url must start with http:// or https://")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx.Client(base_url=url, headers=headers, timeout=self.timeout)


def ask_all(
    endpoint: Endpoint, prompts: Mapping[str, Messages], cache: Path
) -> tuple[dict[str, Reply | Failure], int]:
    """A reply or a failure for each prompt, and how many of them came from the cache."""
    source = hashlib.sha256(
        f"{endpoint.base_url} {endpoint.model} {endpoint.max_tokens}".encode()
    ).hexdigest()[:16]
    results: dict[str, Reply | Failure] = {
        id: each for id, each in _cached(cache, source).items() if id in prompts
    }
    cached, failed, stop = len(results), 0, Event()
    cache.parent.mkdir(parents=True, exist_ok=True)
    with (
        endpoint.client() as client,
        cache.open("a", encoding="utf-8", buffering=1) as log,
        progress("Asking the judge", len(prompts) - cached) as advance,
        ThreadPoolExecutor(endpoint.jobs) as pool,
    ):
        waiting = {id: messages for id, messages in prompts.items() if id not in results}
        calls = {
            pool.submit(_ask, client, endpoint, id, messages, stop): id for id, messages in waiting.items()
        }
        try:
            for call in as_completed(calls):
                result = results[calls[call]] = call.result()
                failed = failed + 1 if isinstance(result, Failure) else 0
                if isinstance(result, Reply):
                    # The leading line feed closes a line that an interrupted run left unfinished.
                    log.write("\n" + json.dumps({"v": 1, "source": source, **result.model_dump()}))
                    log.flush()
                elif failed == _FAILURES_BEFORE_GIVING_UP and result.status == "error":
                    stop.set()
                advance()
        finally:
            stop.set()  # On Ctrl-C, the queued prompts return at once.
    return results, cached


def _cached(cache: Path, source: str) -> dict[str, Reply]:
    replies = {}
    for line in cache.read_bytes().splitlines() if cache.exists() else ():
        with suppress(ValueError, KeyError, TypeError):  # A damaged line only costs one more call.
            fields = json.loads(line)
            if fields["source"] == source:
                replies[fields["id"]] = Reply.model_validate(fields)
    return replies


def _ask(
    client: httpx.Client, endpoint: Endpoint, id: str, messages: Messages, stop: Event
) -> Reply | Failure:
    if stop.is_set():
        return Failure(f"not asked, after {_FAILURES_BEFORE_GIVING_UP} failures in a row")
    limit = {"max_tokens": endpoint.max_tokens} if endpoint.max_tokens else {}
    request = {"model": endpoint.model, "messages": messages, **limit}
    retrying = Retrying(
        retry=retry_if_exception(_is_passing),
        stop=stop_after_attempt(endpoint.retries + 1) | stop_when_event_set(stop),
        wait=_pause,
        reraise=True,
    )
    try:
        body = retrying(lambda: client.post("chat/completions", json=request).raise_for_status()).json()
        usage = body.get("usage") or {}
        text = body["choices"][0]["message"]["content"] or ""
        tokens = {name: usage.get(name) for name in ("prompt_tokens", "completion_tokens")}
        return Reply(id=id, text=text.encode(errors="replace").decode(), **tokens)
    except httpx.HTTPStatusError as error:
        # Only the code is kept: error bodies can echo the key.
        code = error.response.status_code
        return Failure(
            f"the endpoint answered HTTP {code}", "excluded" if code in _NOT_THE_MODELS_DOING else "error"
        )
    except httpx.HTTPError as error:
        return Failure(f"the endpoint could not be reached ({type(error).__name__})")
    except (ValueError, LookupError, TypeError, AttributeError):
        return Failure("the endpoint's answer is not a chat completion")


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in (408, 409, 429) or error.response.is_server_error
    return isinstance(error, httpx.TransportError)


def _pause(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked = error.response.headers.get("retry-after", "") if isinstance(error, httpx.HTTPStatusError) else ""
    return min(float(asked) if asked.isdecimal() else 0.25 * 2.0**state.attempt_number, _MAX_WAIT_SECONDS)
