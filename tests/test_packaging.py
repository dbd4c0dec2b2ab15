"""Upheld outside the checkout: from a built wheel, and from a git URL."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from upheld_harness.hermes import find_hermes
from upheld_harness.suites.scenario.home import Home

pytestmark = pytest.mark.hermes

PROJECT = Path(__file__).parents[1]
SHIPPED = ("plugin", "harness", "corpora", "fixtures", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


def run(*command, **options):
    ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def requirement(route, folder):
    source = folder / "source"
    source.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (PROJECT / name).is_dir() else shutil.copy)(PROJECT / name, source / name)
    if route == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
        return next(folder.glob("upheld-*.whl"))
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Upheld"]):
        run("git", *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_evaluate_and_install_work(route, tmp_path):
    hermes, prefix = find_hermes(), tmp_path / "env"
    venv.create(prefix)
    # The libraries are borrowed, to spare the download. The checkout is not: its link is a .pth file too,
    # and Python follows those only in the environment's own folder.
    (next(prefix.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, upheld = prefix / "bin" / "python", prefix / "bin" / "upheld"
    run(python, "-m", "pip", "install", "--no-deps", "--ignore-installed", requirement(route, tmp_path))
    shutil.rmtree(tmp_path / "source")
    assert str(prefix) in run(python, "-c", "import upheld; print(upheld.__file__)", cwd=tmp_path)

    results = json.loads(run(upheld, "evaluate", "--json", "--no-scenario", cwd=tmp_path))
    assert all(results[suite]["results"] for suite in ("match", "guards", "claims", "clients"))
    if route == "wheel":  # The shortest scenario, once: `.ci/run` plays those of `upheld evaluate`.
        played = run(upheld, "scenario", "second-profile", "--json", "--hermes", hermes, cwd=tmp_path)
        assert {row["passed"] for row in json.loads(played)["rows"]} == {True}

    home = Home(tmp_path / "home")
    home.create(url="", key="", model="")
    at_home = {"env": home.environment(hermes), "cwd": tmp_path}
    run(upheld, "install", **at_home)
    assert (
        run(hermes, "precedent", "add", "--question", "Which ink?", "--ruling", "Black.", **at_home)
        == "P-1\n"
    )
    assert (home.root / "plugins" / "upheld" / "dashboard" / "index.js").is_file()
