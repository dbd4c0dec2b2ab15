"""What the plugin asks of Hermes. Features are detected, never inferred from a version."""

import os
import threading
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ..text import leading_json

PLUGIN = "upheld"

# Newer hosts allow a hook 30 s, and the store's lock may take 5 of them.
MODEL_SECONDS = 15.0

# Building a Path is a large part of what an ordinary tool call costs.
_path = lru_cache(64)(Path)


def worker_task() -> str | None:
    """The card that this process works on. Read on each call, since one process may serve many sessions."""
    return os.environ.get("HERMES_KANBAN_TASK", "").strip() or None


def is_unattended() -> bool:
    """Whether a worker or a delegated child is acting, rather than a person."""
    return bool(worker_task() or os.environ.get("HERMES_DELEGATED_CHILD_CONTEXT"))


def dig(values: object, *keys: str) -> object:
    for key in keys:
        values = values.get(key) if isinstance(values, Mapping) else None
    return values


def written_settings(config: object, job: str) -> object:
    return dig(config, "plugins", "entries", PLUGIN, "settings", job)


def enables(config: object, plugin: str) -> bool:
    enabled, disabled = (dig(config, "plugins", key) for key in ("enabled", "disabled"))
    return (
        isinstance(enabled, list)
        and plugin in enabled
        and not (isinstance(disabled, list) and plugin in disabled)
    )


class Hermes:
    def __init__(self, ctx: Any) -> None:
        self._ctx = ctx
        self._stores: dict[tuple[str | None, ...], Path] = {}

    def root(self) -> Path:
        """The folder that holds the boards, which all profiles share."""
        if moved := os.environ.get("HERMES_KANBAN_HOME", "").strip():
            return Path(moved).expanduser().absolute()
        return self.profiles_root()

    def profiles_root(self) -> Path:
        return Path(import_module("hermes_constants").get_default_hermes_root()).absolute()

    def home(self) -> Path:
        """The current profile's folder."""
        return _path(import_module("hermes_constants").get_hermes_home())

    def store(self) -> Path:
        # Hermes resolves several paths to find its root, too slowly for every tool call.
        key = tuple(map(os.environ.get, ("HERMES_KANBAN_HOME", "HERMES_HOME", "HOME")))
        if key not in self._stores:
            self._stores[key] = self.root() / "plugin-data" / PLUGIN
        return self._stores[key]

    def profile(self) -> str:
        return str(self._ctx.profile_name)

    def cwd(self) -> Path | None:
        session_cwd = getattr(self._ctx, "session_cwd", None)
        folder = (session_cwd() if session_cwd else None) or os.environ.get("TERMINAL_CWD")
        try:
            return _path(os.path.abspath(folder) if folder else os.getcwd())  # noqa: PTH100, PTH109
        except OSError:  # Completing a card deletes its scratch workspace.
            return None

    def settings(self, job: str) -> object:
        """The job's settings as the user wrote them."""
        if hasattr(self._ctx, "get_config"):
            return self._ctx.get_config(job, None)
        return written_settings(self.config(), job)

    def config(self) -> object:
        return import_module("hermes_cli.config").load_config_readonly()

    def has_enabled(self, plugin: str) -> bool:
        try:
            return enables(self.config(), plugin)
        except ImportError:  # A host that isolates its plugins.
            return False

    def call(self, tool: str, **args: object) -> dict[str, Any]:
        """Run one of Hermes's tools. No hook sees the call."""
        return leading_json(self._ctx.dispatch_tool(tool, args))

    def has_model(self) -> bool:
        return callable(getattr(getattr(self._ctx, "llm", None), "complete", None))

    def ask_model(self, messages: list[dict[str, str]]) -> str:
        """One call to the worker's own model, given up after `MODEL_SECONDS`."""
        from concurrent.futures import Future
        from contextvars import copy_context

        reply: Future[str] = Future()

        def ask() -> None:
            try:
                reply.set_result(self._ctx.llm.complete(messages, timeout=MODEL_SECONDS).text)
            except Exception as error:
                reply.set_exception(error)

        # Hermes applies its timeout to each retry, so only our own clock bounds the wait. A daemon
        # thread, unlike an executor's, cannot keep the worker from exiting.
        threading.Thread(target=copy_context().run, args=(ask,), daemon=True).start()
        return reply.result(MODEL_SECONDS)
