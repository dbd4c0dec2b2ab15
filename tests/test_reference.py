"""The manifest and the reference pages follow from the code, and the manifest meets the host's rules."""

import inspect
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

from upheld.host.hooks import HOOKS, MIDDLEWARE, Hooks

PROJECT = Path(__file__).parents[1]
PLUGIN = PROJECT / "plugin"


def test_the_generated_files_are_current():
    generated = runpy.run_path(PROJECT / "scripts" / "reference.py")["generated"]()
    stale = [path.name for path, text in generated.items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `make reference`"


def test_the_manifest_meets_the_rules_of_both_hosts():
    manifest = yaml.safe_load((PLUGIN / "plugin.yaml").read_text(encoding="utf-8"))
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert (manifest["name"], manifest["version"]) == (project["name"], project["version"])
    assert "manifest_version" not in manifest  # Hermes 0.19 refuses it.
    assert len(manifest["provides_tools"]) == 7
    for name, field in manifest["config_schema"].items():
        assert name.partition(".")[0] not in ("model", "plugins", "security", "settings")
        assert field["type"] in ("str", "int", "bool")
        assert field["description"]
        assert field["default"] in field.get("choices", [field["default"]])
    for name in (*HOOKS, *MIDDLEWARE):
        assert inspect.getfullargspec(getattr(Hooks, name)).varkw


def test_the_folder_is_within_the_scanners_limits():
    sizes = {
        path: path.stat().st_size for path in PLUGIN.rglob("*") if path.is_file() and path.suffix != ".pyc"
    }
    assert len(sizes) < 400
    assert max(sizes.values()) < 1e6
    assert sum(sizes.values()) < 1e7
    assert not (PLUGIN / "pyproject.toml").exists()  # Newer hosts would build the folder as a package.


def test_every_module_loads_without_what_windows_lacks(tmp_path):
    """With Windows's name and none of the POSIX modules. This shows imports and the lock's path, no more."""
    script = """
import importlib, logging, os, pathlib, pkgutil, sqlite3, subprocess, sys, tempfile, types, getpass, uuid
calls = []
sys.modules.update(dict.fromkeys(["fcntl", "pwd", "grp", "termios", "resource"]))
sys.modules["msvcrt"] = types.SimpleNamespace(LK_NBLCK=2, locking=lambda *given: calls.append(given))
sys.platform = "win32"
for name in ("O_NOFOLLOW", "O_DIRECTORY", "O_NONBLOCK", "fork", "getuid", "geteuid", "fchmod", "killpg"):
    delattr(os, name)
import plugin
for module in pkgutil.walk_packages(plugin.__path__, "plugin."):
    importlib.import_module(module.name)
from plugin.upheld.rulings import Author, Board
assert Board(pathlib.Path(sys.argv[1]), "default").log.add("Tabs?", "No.", Author("ana", "cli")) == "P-1"
assert calls
"""
    subprocess.run([sys.executable, "-S", "-E", "-B", "-c", script, tmp_path], cwd=PROJECT, check=True)
