"""What `upheld scenario` refuses before it starts Hermes."""

import json
import sys
from pathlib import Path

import pytest

from upheld_harness.cli import main
from upheld_harness.hermes import find_hermes
from upheld_harness.suites.scenario.home import Home


@pytest.fixture
def upheld(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def upheld(*args):
        monkeypatch.setattr(sys, "argv", ["upheld", "scenario", *map(str, args)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return upheld


def executable(path):
    path.parent.mkdir(exist_ok=True)
    path.write_text("#!/bin/sh\necho hello\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--mode", "strict"], "no mode named 'strict'"),
        (["--mode", "advisory"], "none of these scenarios runs in advisory mode"),
        (["--set", "rulings.restore"], "KEY=VALUE"),
        (["--set", "rulings.restor=false"], "no setting named"),
        (["--set", "rulings.veto=loud"], "enforce or advisory"),
        (["--timeout", "nan"], "--timeout should be above 0"),
        (["--hermes", "absent"], "pip install hermes-agent"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(upheld, tmp_path, args, cause):
    code, _, errors = upheld("judge", *args)
    assert (code, list(tmp_path.iterdir())) == (2, [])
    assert cause in errors


def test_a_malformed_scenario_names_its_file_and_line(upheld, write):
    path = write("about: x\nsteps: 3\n")
    code, _, errors = upheld(path)
    assert (code, errors.startswith(f"upheld: {path}:2: ")) == (2, True)


def test_list_shows_a_scenario_without_running_it(upheld):
    code, printed, _ = upheld("judge", "--list", "--json")
    assert code == 0
    assert [(each["name"], each["modes"]) for each in json.loads(printed)] == [("judge", ["enforce"])]


def test_hermes_is_found_beside_upheld_then_on_the_path(upheld, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "beside" / "python"))
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    code, _, errors = upheld("judge")
    assert (code, "pip install hermes-agent" in errors) == (2, True)
    assert executable(tmp_path / "path" / "hermes") == find_hermes()
    assert executable(tmp_path / "beside" / "hermes") == find_hermes()


def test_another_program_is_not_taken_for_hermes(upheld, tmp_path):
    code, _, errors = upheld("judge", "--hermes", executable(tmp_path / "other"))
    assert (code, "does not answer as Hermes" in errors) == (2, True)


def test_a_home_that_holds_anything_is_never_touched(upheld, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (home / ".env").write_text("mine")
    code, _, errors = upheld("judge", "--hermes-home", home, "--hermes", executable(tmp_path / "hermes"))
    assert (code, "not an empty folder" in errors) == (2, True)
    assert [(path.name, path.read_text()) for path in home.iterdir()] == [(".env", "mine")]


def test_hermes_inherits_no_key_and_no_board(tmp_path, monkeypatch):
    for name in ("OPENAI_API_KEY", "HERMES_HOME", "HERMES_KANBAN_DB", "HOME", "TMUX"):
        monkeypatch.setenv(name, "the caller's")
    assert "the caller's" not in Home(tmp_path).environment(Path("/bin/hermes")).values()
