"""Every name, argument, command, flag, route and setting of the first release still works.

released.txt lists them, one a line. Lines may be added to it, and none may be changed or removed.
"""

import argparse
import inspect
import runpy
import sys
from enum import Enum
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest
import typer.main

from upheld.host import register
from upheld.jobs import JOBS, settings_of
from upheld_harness.cli import app

PROJECT = Path(__file__).parents[1]


def released(kind):
    lines = Path(__file__).with_name("released.txt").read_text(encoding="utf-8").splitlines()
    found = [line.split(" ", 1)[1] for line in lines if line.startswith(f"{kind} ")]
    assert found
    return found


def takes(thing, arguments):
    """Whether a call with these arguments works, by position or by name, and needs no others."""
    # What Python reports for an enum or a Literal is its own machinery, and differs between versions.
    if (
        not arguments
        or arguments == ["args", "kwargs"]
        or (inspect.isclass(thing) and issubclass(thing, Enum))
    ):
        return True
    parameters = list(inspect.signature(thing).parameters.values())
    old = [each for each in parameters if each.name in arguments]
    added = [each for each in parameters if each.name not in arguments]
    positional = [each.name for each in old if each.kind is not each.KEYWORD_ONLY]
    return (
        {each.name for each in old} == set(arguments)
        and positional
        == arguments[: len(positional)]
        == [each.name for each in parameters[: len(positional)]]
        and all(each.default is not each.empty or each.kind is each.VAR_KEYWORD for each in added)
    )


def test_python_names_and_their_arguments():
    broken = []
    for line in released("python"):
        path, name, *arguments = line.split()
        module = import_module(path)
        if not (hasattr(module, name) and takes(getattr(module, name), arguments)):
            broken.append(line)
    assert not broken


def test_an_old_path_gives_the_same_module():
    assert import_module("upheld_harness.faults.stores") is import_module(
        "upheld_harness.suites.faults.stores"
    )
    with pytest.raises(ModuleNotFoundError):
        import_module("upheld_harness.match.nothing")


def hermes_commands():
    found = runpy.run_path(PROJECT / "scripts" / "reference.py")["Registrations"]()
    with patch.dict(sys.modules, {"hermes_cli.config": None, "hermes_constants": None}):
        register(found)
    for parser in found.parsers:
        for group in (each for each in parser._actions if isinstance(each, argparse._SubParsersAction)):
            for name, command in group.choices.items():
                yield f"{parser.prog} {name}", list(command._option_string_actions)


def harness_commands():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"upheld {name}", [flag for option in command.params for flag in option.opts]


def test_commands_and_their_flags():
    today = set()
    for command, flags in (*hermes_commands(), *harness_commands()):
        today |= {command, *(f"{command} {flag}" for flag in flags)}
    assert not set(released("command")) - today


def test_routes():
    pytest.importorskip("fastapi", reason="comes with Hermes")
    router = runpy.run_path(PROJECT / "plugin" / "dashboard" / "plugin_api.py")["router"]
    today = {f"{method} {route.path}" for route in router.routes for method in route.methods}
    assert not set(released("route")) - today


def test_settings():
    today = {f"{job}.{each.name}" for job in JOBS for each in settings_of(job).declared().values()}
    assert not set(released("setting")) - today
