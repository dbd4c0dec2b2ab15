import gc
import os
import shutil
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis would parse every loaded module for constants to try. That takes seconds in a fresh clone, and
# makes a test's examples depend on which tests ran before it.
providers._get_local_constants = lambda: providers._local_constants
# Most objects here are the libraries' own and live for ever, so frequent collections find little.
gc.set_threshold(100_000, 10, 100)


@pytest.fixture(scope="session", autouse=True)
def one_font_cache(request):
    """Or Matplotlib would scan the fonts again under a test's own HOME."""
    os.environ.setdefault("MPLCONFIGDIR", str(request.config.rootpath / ".pytest_cache" / "matplotlib"))


@pytest.fixture(scope="session", autouse=True)
def no_syncs():
    """They take much of the time, and only a power cut would miss them. One test checks their order."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)
        yield


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def upheld(capsys, monkeypatch, tmp_path):
    """Run the `upheld` command in a scratch folder."""
    from upheld_harness.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["upheld", *map(str, args)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def browser():
    """Per module, because Playwright's event loop would get in the way of other tests."""
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not chromium:
        pytest.fail("These tests need Chromium: put it on PATH, or name it in the variable CHROMIUM.")
    # No name resolves, so neither a page nor the browser can reach anything but loopback.
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic", "--disable-gpu"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=offline)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 860})
    yield context.new_page()
    context.close()
