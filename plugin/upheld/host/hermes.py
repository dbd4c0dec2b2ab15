"""What the plugin asks of Hermes. Features are detected, never inferred from a version.

No other file imports a module of Hermes's. Each name that the plugin takes from one is listed in `IMPORTS`,
which `doctor` tries in full.
"""

import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from ..text import leading_json

PLUGIN = "upheld"

# Newer hosts allow a hook 30 s, and the store's lock may take 5 of them.
MODEL_SECONDS = 15.0

# Building a Path is a large part of what an ordinary tool call costs.
_path = lru_cache(64)(Path)


class Import(NamedTuple):
    modules: tuple[str, ...]
    """Each place where some version of Hermes keeps the name."""
    needed_for: str | None
    """The feature that is lost without it. None if the plugin does as well without."""
    keywords: tuple[str, ...] = ()
    """The arguments that the plugin passes by name."""


_CONSTANTS, _CONFIG, _KANBAN = ("hermes_constants",), ("hermes_cli.config",), ("hermes_cli.kanban_db",)
_FOLLOWING_CD = "knowing where a command runs after the model's `cd`"

IMPORTS = {
    "get_default_hermes_root": Import(_CONSTANTS, "finding the boards and every store"),
    "get_hermes_home": Import(_CONSTANTS, "finding a profile's rules and settings"),
    "set_hermes_home_override": Import(_CONSTANTS, "showing another profile in the dashboard"),
    "reset_hermes_home_override": Import(_CONSTANTS, "showing another profile in the dashboard"),
    "get_active_profile_name": Import(("hermes_cli.profiles",), "the dashboard"),
    "load_config_readonly": Import(_CONFIG, "reading settings"),
    "set_config_value": Import(_CONFIG, "saving the client library's folder", ("force",)),
    "atomic_roundtrip_yaml_update": Import(("utils",), "carrying settings over in `hermes upheld import`"),
    "connect_closing": Import(("hermes_cli.kanban_db_connect", *_KANBAN), "answering or changing any card"),
    "add_comment": Import(_KANBAN, "answering a card"),
    "unblock_task": Import(_KANBAN, "releasing a blocked card"),
    "specify_triage_task": Import(_KANBAN, "releasing a card from triage"),
    "reclaim_task": Import(_KANBAN, "releasing a card whose worker died", ("reason",)),
    "create_task": Import(
        _KANBAN, "making a follow-up card", ("parents", "idempotency_key", "workspace_kind")
    ),
    "get_current_session_key": Import(
        ("tools.approval_context", "tools.approval"), _FOLLOWING_CD, ("default",)
    ),
    "get_session_cwd": Import(("tools.terminal_tool",), _FOLLOWING_CD),
    "get_active_env": Import(("tools.terminal_tool_lifecycle", "tools.terminal_tool"), _FOLLOWING_CD),
    "get_session_env": Import(("gateway.session_context",), None),  # A slash command's sender.
    "CLI_CONFIG": Import(("cli",), None),  # Whether the classic terminal streams, and so hides a footer.
    "cmd_model": Import(("hermes_cli.main",), None),  # Whether this process is Hermes's command line.
    "broadcast_plugin_event": Import(("hermes_cli.plugin_events",), None),  # Pages also poll.
    "resolve_agent_cwd": Import(("agent.runtime_cwd",), None),  # Newer hosts have `ctx.session_cwd`.
    # What `doctor` asks about the host.
    "VALID_HOOKS": Import(("hermes_cli.plugins",), None),
    "VALID_MIDDLEWARE": Import(("hermes_cli.middleware",), None),
    "registry": Import(("tools.kanban_tools",), None),
    "_TERMINAL_KANBAN_TOOLS": Import(("agent.kanban_stop",), None),
}


def imported(name: str) -> Any:
    """One of `IMPORTS`, from wherever this host keeps it. Raises ImportError, naming the places tried."""
    modules = IMPORTS[name].modules
    cause: Exception | None = None
    for module in modules:
        try:
            return getattr(import_module(module), name)
        except (ImportError, AttributeError) as error:
            cause = error
    raise ImportError(f"this Hermes has no {name} in {' or '.join(modules)}") from cause


def already_imported(name: str) -> Any:
    """One of `IMPORTS` that only matters in a process where Hermes itself uses it. Elsewhere, None."""
    found = (getattr(sys.modules.get(module), name, None) for module in IMPORTS[name].modules)
    return next(filter(None, found), None)


def parse_yaml(text: str) -> object:
    """With the library that this host brings. Each has errors of its own, which share no base class."""
    try:
        return import_module("yaml").safe_load(text)
    except ImportError:
        return import_module("ruamel.yaml").YAML(typ="safe").load(text)


def worker_task() -> str | None:
    """The card that this process works on. Read on each call, since one process may serve many sessions."""
    return os.environ.get("HERMES_KANBAN_TASK", "").strip() or None


def is_unattended() -> bool:
    """Whether a worker or a delegated child is acting, rather than a person."""
    return bool(worker_task() or os.environ.get("HERMES_DELEGATED_CHILD_CONTEXT"))


def is_managed_worker(platform: str) -> bool:
    """Whether the gateway runs this card in an interpreter of its own, as Hermes 0.23 does."""
    marks = os.environ.get("HERMES_SESSION_SOURCE"), os.environ.get("HERMES_GATEWAY_SESSION")
    return bool(worker_task()) and (platform == "kanban" or (platform == "cli" and marks == ("kanban", "1")))


def is_isolated() -> bool:
    """Under `plugins.isolation: host` the plugin runs in a child process, which is not told of any card."""
    return bool(os.environ.get("HERMES_PLUGIN_HOST_PROCESS"))


def sender() -> str | None:
    """Who sent the slash command that is running, as `PLATFORM:NAME`, if a messaging gateway says."""
    read = already_imported("get_session_env")
    name = read and (read("HERMES_SESSION_USER_NAME") or read("HERMES_SESSION_USER_ID"))
    return f"{read('HERMES_SESSION_PLATFORM') or 'chat'}:{name}" if read and name else None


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
        self._has_own_task = False

    def root(self) -> Path:
        """The folder that holds the boards, which all profiles share."""
        if moved := os.environ.get("HERMES_KANBAN_HOME", "").strip():
            return Path(moved).expanduser().absolute()
        return self.profiles_root()

    def profiles_root(self) -> Path:
        return Path(imported("get_default_hermes_root")()).absolute()

    def home(self) -> Path:
        """The current profile's folder."""
        return _path(imported("get_hermes_home")())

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
        return imported("load_config_readonly")()

    def has_enabled(self, plugin: str) -> bool:
        try:
            return enables(self.config(), plugin)
        except ImportError:  # A host that isolates its plugins.
            return False

    def call(self, tool: str, /, **args: object) -> dict[str, Any]:
        """Run one of Hermes's tools. No hook sees the call."""
        return leading_json(self._ctx.dispatch_tool(tool, args))

    def offers(self, member: str) -> bool:
        return hasattr(self._ctx, member)

    def has_model(self) -> bool:
        return callable(getattr(getattr(self._ctx, "llm", None), "complete", None))

    def offer_model_choice(self) -> None:
        """List Upheld under `hermes model`, where the user's choice is saved as `auxiliary.upheld`."""
        with suppress(AttributeError, ImportError, ValueError):  # Then the profile's main model is asked.
            # Hermes 0.19 imports its command line to register a task, and has no use for one but that menu.
            # In a program that embeds Hermes, the import would take the program's own `-p` for a profile.
            if already_imported("cmd_model") or self._takes_task():
                purpose = "judge repeated questions, read taught rules"
                self._ctx.register_auxiliary_task(PLUGIN, display_name="Upheld", description=purpose)
                self._has_own_task = True

    def chosen_model(self) -> dict[str, str]:
        """The `provider` and `model` that the user chose for Upheld. Empty for the profile's main model."""
        chosen = {key: dig(self.config(), "auxiliary", PLUGIN, key) for key in ("provider", "model")}
        return {key: str(value) for key, value in chosen.items() if value and value != "auto"}

    def routes_by_task(self) -> bool:
        """Whether the host itself applies `auxiliary.upheld`."""
        return self._has_own_task and self._takes_task()

    def _takes_task(self) -> bool:
        from inspect import signature

        return "task" in signature(self._ctx.llm.complete).parameters

    def _model_route(self) -> dict[str, str]:
        if self._takes_task():
            return {"task": PLUGIN} if self._has_own_task else {}
        # Hermes 0.19 takes the choice only as an override, which a setting must allow.
        return self.chosen_model()

    def ask_model(self, messages: list[dict[str, str]], seconds: float | None = None) -> str:
        """One call to the model chosen for Upheld, or else to the profile's own, from a hook or a command.

        Raises TimeoutError after `seconds` (by default `MODEL_SECONDS`), and whatever the provider raises.
        """
        from concurrent.futures import Future
        from contextvars import copy_context

        seconds = seconds or MODEL_SECONDS
        reply: Future[str] = Future()

        def ask() -> None:
            try:
                reply.set_result(
                    self._ctx.llm.complete(messages, timeout=seconds, **self._model_route()).text
                )
            except Exception as error:
                reply.set_exception(error)

        # Hermes applies its timeout to each retry, so only our own clock bounds the wait. A daemon
        # thread, unlike an executor's, cannot keep the worker from exiting.
        threading.Thread(target=copy_context().run, args=(ask,), daemon=True).start()
        return reply.result(seconds)
