"""Trying each thing that the plugin needs from Hermes, so that `doctor` reports a change in the host."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any

from ...hand_offs import HAND_OFFS
from ..hermes import IMPORTS, PLUGIN, Hermes, dig, imported, parse_yaml
from ..hooks import HOOKS, MIDDLEWARE
from ..job import Finding

_FIX = "update Upheld, or report this with the output of `hermes --version`"

_CONTEXT = {
    "register_middleware": MIDDLEWARE["tool_request"],
    "dispatch_tool": "reading a worker's card, restoring its question and running verifiers",
    "profile_name": "keeping profiles apart",
}
_TOOLS = {
    "kanban_show": "choosing the rulings for a card",
    "kanban_block": "vetoing a question, and restoring it",
    "kanban_complete": "checking a worker's summary",
    "kanban_comment": "saying that a completion was sent back",
}


def findings(hermes: Hermes) -> list[Finding]:
    lacking = [*_imports(), *_hooks(), *_tools()]
    lacking += [
        (f"gives plugins no ctx.{name}", cost) for name, cost in _CONTEXT.items() if not hermes.offers(name)
    ]
    found = [
        Finding("host", f"this Hermes {lack}, which is needed for {cost}", _FIX) for lack, cost in lacking
    ]
    return [*found, *_new_hand_offs(), *_model(hermes)]


def _imports() -> Iterator[tuple[str, str]]:
    for name, (modules, needed_for, keywords) in IMPORTS.items():
        if needed_for is None:
            continue
        if (function := _optional(name)) is None:
            yield f"has no {name} in {' or '.join(modules)}", needed_for
        elif refused := [keyword for keyword in keywords if not _takes(function, keyword)]:
            yield f"has no argument {refused[0]} in {name}", needed_for
    try:
        parse_yaml("{}")
    except ImportError:
        yield "brings no YAML reader", "reading other profiles' settings and client records"


def _takes(function: Any, keyword: str) -> bool:
    try:
        inspect.signature(function).bind_partial(**{keyword: None})
    except TypeError:
        return False
    return True


def _hooks() -> Iterator[tuple[str, str]]:
    for kind, ours, listing in (
        ("hook", HOOKS, "VALID_HOOKS"),
        ("middleware", MIDDLEWARE, "VALID_MIDDLEWARE"),
    ):
        if (valid := _optional(listing)) is not None:
            yield from ((f"has no {kind} {name}", cost) for name, cost in ours.items() if name not in valid)


def _tools() -> Iterator[tuple[str, str]]:
    if look_up := getattr(_optional("registry"), "get_entry", None):
        yield from ((f"has no tool {name}", cost) for name, cost in _TOOLS.items() if not look_up(name))


def _new_hand_offs() -> Iterator[Finding]:
    for tool in sorted(set(_optional("_TERMINAL_KANBAN_TOOLS") or ()) - HAND_OFFS.keys()):
        message = f"a worker of this Hermes can hand off with {tool}, where Upheld checks no claim or task"
        yield Finding("host", message, _FIX)


def _model(hermes: Hermes) -> Iterator[Finding]:
    if not hermes.has_model():
        message = "this Hermes gives plugins no model, so the judge is off and /teach asks no model"
        yield Finding("host", message, _FIX, is_problem=False)
        return
    try:
        overrides: Mapping[str, str] = {} if hermes.routes_by_task() else hermes.chosen_model()
    except ImportError:  # Reported with the imports.
        return
    for kind, chosen in overrides.items():
        allows = ("plugins", "entries", PLUGIN, "llm", f"allow_{kind}_override")
        if not dig(hermes.config(), *allows):
            message = f"auxiliary.{PLUGIN}.{kind} is {chosen}, which this Hermes refuses, so the judge fails"
            yield Finding("host", message, f"hermes config set {'.'.join(allows)} true")


def _optional(name: str) -> Any:
    try:
        return imported(name)
    except ImportError:
        return None
