"""A real provider, reached through the harness.

Hermes is given only the loopback address, so the key cannot enter its config, logs, request dumps or shell.
"""

import json
import os
import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

import httpx

from upheld.text import leading_json

from ...errors import InputError
from .exchange import Exchange
from .options import Options
from .provider import Responder
from .wire import Body, Response, error_response, read_reply, text_of

ENDPOINTS = {
    "anthropic": "https://api.anthropic.com/v1",
    "deepseek": "https://api.deepseek.com/v1",
    "gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    "openai": "https://api.openai.com/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    "xai": "https://api.x.ai/v1",
}
_LOOPBACK = ("127.0.0.1", "localhost", "::1")

# Hermes takes the relay for a plain local server, and so sends what some providers and models refuse.
# Without one of these, the request still asks the same thing.
_DISPENSABLE = ("temperature", "top_p", "reasoning_effort", "reasoning", "think", "options", "stream_options")
_CAPS = ("max_tokens", "max_completion_tokens")


@dataclass(frozen=True)
class Relay:
    model: str
    url: httpx.URL
    timeout: float
    key: str = field(default="", repr=False)
    max_tokens: int | None = None
    refused: set[str] = field(default_factory=set)
    """The parameters that the provider has refused by name, which are not sent again."""

    def __call__(self, request: Body) -> Response:
        """Waiting and trying again after an outage or a Retry-After is left to Hermes, as in real use."""
        while True:
            body = self._fitted(request)
            response = self._post(body)
            said = read_reply(response).text if response.status in (400, 422) else ""
            named = {name for name in _DISPENSABLE if name in body and re.search(rf"\b{name}\b", said)}
            if "max_tokens" in body and "max_completion_tokens" in said:
                named.add("max_tokens")
            if not named:
                return _with_plain_content(response)
            self.refused.update(named)

    def conversation(self, name: str) -> AbstractContextManager[Responder]:
        return nullcontext(self)

    def _fitted(self, request: Body) -> Body:
        """Without Hermes's own cap of 65,536 tokens, which is above many models' limit."""
        body = {name: value for name, value in request.items() if name not in {*_CAPS, *self.refused}}
        if self.max_tokens:
            body["max_completion_tokens" if "max_tokens" in self.refused else "max_tokens"] = self.max_tokens
        return body

    def _post(self, request: Body) -> Response:
        headers = {"Content-Type": "application/json"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        try:
            answer = httpx.post(
                self.url,
                content=json.dumps(request),
                headers=headers,
                timeout=self.timeout,
                trust_env=self.url.host not in _LOOPBACK,
            )
        except httpx.HTTPError as error:
            return error_response(502, f"the provider could not be reached ({type(error).__name__})")
        if answer.is_redirect:
            return error_response(502, "the provider redirects elsewhere; give that address as --base-url")
        content = answer.content
        # A refusal often quotes the key, and Hermes logs refusals. A placeholder such as "x", which local
        # servers take, is no secret, and replacing it would garble the reply.
        if len(self.key) >= 8:
            for spelling in (self.key, json.dumps(self.key)[1:-1], self.key.replace("/", "\\/")):
                content = content.replace(spelling.encode(), b"<key>")
        kind = answer.headers.get("Content-Type", "application/json")
        return Response(answer.status_code, content, kind, answer.headers.get("Retry-After"))


def _with_plain_content(response: Response) -> Response:
    """Hermes expects a reply's content to be one string, and some providers send a list of parts."""
    if response.status != 200 or not re.search(rb'"content":\s*\[', response.content):
        return response
    raw = response.content.decode(errors="replace")
    streamed, events = re.subn(
        r"(?m)^data: ?(\{[^\r\n]*)", lambda event: f"data: {_flattened(event[1])}", raw
    )
    return replace(response, content=(streamed if events else _flattened(raw)).encode())


def _flattened(completion: str) -> str:
    if not (fields := leading_json(completion)):
        return completion
    for choice in fields.get("choices") or ():
        message = choice.get("delta") or choice.get("message") or {}
        if isinstance(message.get("content"), list):
            message["content"] = text_of(message["content"])
    return json.dumps(fields)


def relay_for(options: Options) -> Relay | Exchange | None:
    """The real provider that the options name, or None for the scripted one."""
    if options.provider == "files" or options.exchange:
        if not options.exchange or options.provider not in (None, "files") or options.base_url:
            raise InputError("--provider files and --exchange FOLDER go together, and without --base-url")
        return Exchange(options.model or "files", options.exchange.resolve(), options.timeout / 2)
    provider = None if options.provider == "scripted" else options.provider
    if not (provider or options.model or options.base_url or options.provider_env):
        return None
    if not options.model:
        raise InputError("a real provider needs --model")
    base = options.base_url or ENDPOINTS.get(provider or "")
    if base is None:
        raise InputError(f"give --base-url, or a --provider among {', '.join(ENDPOINTS)}")
    if not (options.base_url or options.provider_env):
        raise InputError(f"--provider {provider} needs --provider-env, the variable that holds its key")
    # Half of the worker's time, so that a provider that hangs is recorded as the provider's fault.
    url, timeout = _completions_url(base), options.timeout / 2
    return Relay(options.model, url, timeout, _key(options.provider_env), options.max_tokens)


def _completions_url(base: str) -> httpx.URL:
    try:
        url = httpx.URL(base)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError("--base-url should be an http or https address")
    if url.userinfo:
        raise InputError("--base-url should hold no password; name the key's variable with --provider-env")
    return url.copy_with(path=url.path.rstrip("/") + "/chat/completions")


def _key(variable: str | None) -> str:
    if variable is None:
        return ""
    key = os.environ.get(variable, "").strip()
    if not key:
        # Someone who passed the key itself should not find it in a CI log.
        named = variable if re.fullmatch(r"[A-Z][A-Z0-9_]*", variable) else "the variable that it names"
        raise InputError(f"--provider-env takes the name of a variable, and {named} is not set")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that cannot be part of a key")
    return key
