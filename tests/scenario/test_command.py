"""What `upheld scenario` refuses before it starts Hermes."""

import json
import os
import re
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


def host(folder, version, package):
    """Enough of an installed Hermes for a scenario of shell steps."""
    about = folder / "lib" / "python3" / "site-packages" / f"{package}-{version}.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text(f"Name: {package}\n")
    (about / "entry_points.txt").write_text("[console_scripts]\nhermes = hermes_cli.main:main\n")
    executable(folder / "bin" / "hermes").write_text(f"#!/bin/sh\necho {version}\n")
    return "--hermes", folder / "bin" / "hermes"


def test_each_host_gets_a_column_and_a_resumed_run_repeats_only_what_failed(upheld, tmp_path, write):
    hosts = [*host(tmp_path / "a", "1.0", "hermes-agent"), *host(tmp_path / "b", "2.0", "other-agent")]
    step = f"{{name: a, run: 'hermes | tee -a {tmp_path}/ran', expect: {{output: '1.0'}}}}"
    args = [write(f"modes: [advisory, no-plugin]\nsteps: [{step}]"), *hosts, "--out", "run", "--resume"]
    for _ in range(2):
        code, printed, _ = upheld(*args)
        assert code == 1
        assert re.search(r"advisory, 1.0 +\| advisory, 2.0-fork.*\n.*\n\| a +\| 1/1 +\| 0/1 +\| 1/1", printed)
        assert "2.0 (the fork other-agent)" in printed
    assert sorted((tmp_path / "ran").read_text().split()) == ["1.0", "1.0", "2.0", "2.0"]


def test_an_interrupted_run_leaves_the_earlier_one_and_the_users_files(upheld, tmp_path, write):
    def run(command):
        path = write(f"modes: [no-plugin]\nsteps: [{{name: a, run: '{command}', expect: {{exit_code: 0}}}}]")
        return upheld(path, *hermes, "--out", "run")

    def files():
        return {path: path.read_bytes() for path in Path("run").rglob("*") if path.is_file()}

    hermes, mine = host(tmp_path / "a", "1.0", "hermes-agent"), Path("run/transcripts/notes.enforce.1.json")
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert (run("true")[0], mine.read_text()) == (0, "mine")
    before = files()
    code, _, errors = run(f"kill -INT {os.getpid()}; sleep 30")
    assert (code, files(), "The unfinished one is in runs/" in errors) == (130, before, True)


def test_a_run_that_scores_nothing_exits_1(upheld, tmp_path, write):
    path = write("scripted_only: true\nsteps: [{name: a, run: 'true', expect: {exit_code: 0}}]")
    real = ["--model", "big", "--base-url", "http://127.0.0.1:1/v1", "--mode", "no-plugin"]
    code, _, errors = upheld(path, *real, *host(tmp_path / "a", "1.0", "hermes-agent"))
    assert (code, "Nothing was scored: needs the scripted worker" in errors) == (1, True)
