"""A real provider, reached through the harness.

Hermes is given only the loopback address, so the key cannot enter its config, logs, request dumps or shell.
"""

import json
import os
import re
from dataclasses import dataclass, field

import httpx

from ...errors import InputError
from .options import Options
from .wire import Body, Response, error_response

ENDPOINTS = {
    "anthropic": "https://api.anthropic.com/v1",
    "deepseek": "https://api.deepseek.com/v1",
    "gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    "openai": "https://api.openai.com/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    "xai": "https://api.x.ai/v1",
}
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True)
class Relay:
    model: str
    url: httpx.URL
    timeout: float
    key: str = field(default="", repr=False)

    def __call__(self, request: Body) -> Response:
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


def relay_for(options: Options) -> Relay | None:
    """The real provider that the options name, or None for the scripted one."""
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
    return Relay(options.model, _completions_url(base), options.timeout / 2, _key(options.provider_env))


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
