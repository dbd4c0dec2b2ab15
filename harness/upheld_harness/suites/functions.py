"""A user's own system: a function, or its name as `module:callable`."""

import inspect
import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import redirect_stdout
from importlib import invalidate_caches
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import BaseModel, JsonValue, ValidationError

from ..errors import InputError, describe
from ..runs import Run, is_judge

Function = Callable[..., Any]

BREAKDOWNS = (Exception, SystemExit)
"""What a system may raise without ending the run. `sys.exit(0)` would otherwise end it as a success."""


def load_function(name: str) -> Function:
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    invalidate_caches()
    try:
        with redirect_stdout(sys.stderr):
            function: Function = resolve_name(name)
    except BREAKDOWNS as error:
        raise InputError(f"cannot load the system {name}: {type(error).__name__}: {error}") from None
    if not callable(function):
        raise InputError(f"the system {name} is not callable")
    return function


def import_names(functions: Mapping[str, Function]) -> dict[str, JsonValue]:
    """`module:callable` for each function that can be imported from here, for a check to run again."""
    names: dict[str, JsonValue] = {}
    for name, function in functions.items():
        if not inspect.isfunction(function) or "<" in function.__qualname__:
            continue
        file = Path(function.__globals__.get("__file__") or "")
        if file.resolve() == Path(str(function.__module__).replace(".", "/") + ".py").resolve():
            names[name] = f"{function.__module__}:{function.__qualname__}"
    return names


class _Stored(BaseModel):
    systems: list[str]
    functions: dict[str, str] = {}
    encoding: str | None = None


def _stored(run: Run) -> _Stored:
    try:
        return _Stored.model_validate(run.manifest.settings)
    except ValidationError as error:
        raise InputError(f"the manifest's settings are damaged ({describe(error)})", run.folder) from None


def stored_systems(run: Run, built_in: Collection[str]) -> list[str]:
    """Those of a run's systems that are built in or can be imported."""
    stored = _stored(run)
    return [
        name
        for name in stored.systems
        if name in built_in or name in stored.functions or (":" in name and not is_judge(name))
    ]


def stored_encoding(run: Run) -> str | None:
    return _stored(run).encoding


def stored_functions(run: Run, systems: Collection[str]) -> dict[str, Function]:
    return {name: load_function(path) for name, path in _stored(run).functions.items() if name in systems}
