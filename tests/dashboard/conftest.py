"""A throwaway Hermes home, the real routes over it, and the packages that the Desktop tests need."""

import fcntl
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dashboard.world import PLUGIN, World

HERE = Path(__file__).parent


@pytest.fixture
def world(tmp_path, monkeypatch):
    return World(tmp_path, monkeypatch)


@pytest.fixture(scope="session")
def app():
    """The routes, loaded as Hermes loads them: a lone file, with the plugin not imported."""
    from fastapi import FastAPI

    spec = importlib.util.spec_from_file_location("lone_plugin_api", PLUGIN / "dashboard" / "plugin_api.py")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    app = FastAPI()
    app.include_router(module.router)
    app.state.views = module.views
    return app


@pytest.fixture
def api(app, world):
    from fastapi.testclient import TestClient

    with TestClient(app) as client:
        yield client


@pytest.fixture(scope="session")
def npm():
    """Runs npm in this folder, with its packages installed."""
    if not shutil.which("npm"):
        pytest.fail("These tests need Node.js and npm on PATH.")

    def run(*args):
        done = subprocess.run(["npm", *map(os.fspath, args)], cwd=HERE, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    installed, wanted = HERE / "node_modules" / ".installed", HERE / "package.json"
    with wanted.open() as lock:  # Parallel test processes share the folder.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not installed.exists() or installed.read_text() != wanted.read_text():
            run("install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts")
            installed.write_text(wanted.read_text())
    return run
