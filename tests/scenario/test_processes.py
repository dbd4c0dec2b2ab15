"""Nothing that a scenario starts outlives it, and nothing else is ended."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from upheld_harness.runs import read_run
from upheld_harness.suites.scenario.board import Board
from upheld_harness.suites.scenario.processes import Processes, StepError

SLEEPER = """
modes: [no-plugin]
steps:
  - card: {name: nap, title: Wait}
  - name: waits
    dispatch: nap
    script:
      - call: terminal
        args: {command: "echo $$ > pid; sleep 170"}
    expect: {status: done}
"""
CHATTER = """
modes: [no-plugin]
folders: {nap: {}}
steps:
  - name: waits
    in: nap
    chat: Wait.
    script:
      - call: terminal
        args: {command: "echo $$ > pid; sleep 170"}
    expect: {output: done}
"""


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_an_orphan_is_ended_and_a_bystander_in_the_same_folder_is_not(tmp_path):
    processes = Processes(tmp_path, {"HOME": str(tmp_path), "PATH": os.defpath}, 60, threading.Event())
    with subprocess.Popen(["sleep", "60"], cwd=tmp_path) as bystander:
        try:
            orphan = int(processes.run(Path("/bin/sh"), ["-c", "sleep 60 & echo $!"]).stdout)
            assert alive(orphan)
            processes.end_all()
            assert (alive(orphan), alive(bystander.pid)) == (False, True)
        finally:
            bystander.kill()


def test_a_command_that_hangs_is_an_error(tmp_path):
    processes = Processes(tmp_path, {"HOME": str(tmp_path), "PATH": os.defpath}, 0.05, threading.Event())
    with pytest.raises(StepError, match="did not end within"):
        processes.run(Path("/bin/sh"), ["-c", "sleep 60"])


def shells(home):
    return [int(pid) for path in home.glob("*/nap/pid") for pid in path.read_text().split()]


def start(scenario, tmp_path, *flags):
    command = [sys.executable, "-m", "upheld_harness", "scenario", scenario, "--json", *flags]
    command += ["--out", tmp_path / "run", "--hermes-home", tmp_path / "homes"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)


@pytest.mark.hermes
@pytest.mark.parametrize(
    ("scenario", "number"), [(SLEEPER, signal.SIGTERM), (CHATTER, signal.SIGINT)], ids=["worker", "chat"]
)
def test_a_signal_ends_hermes_and_its_shell_and_keeps_the_transcript(write, tmp_path, scenario, number):
    home = tmp_path / "homes" / "mine.no-plugin.1"
    with start(write(scenario), tmp_path) as harness:
        while harness.poll() is None and not shells(home):
            time.sleep(0.1)
        shell = psutil.Process(shells(home)[0])
        pids = [process.pid for process in (shell.parent(), shell, *shell.children())]
        assert all(map(alive, pids))
        harness.send_signal(number)
        assert harness.wait() == 128 + number
    assert not any(map(alive, pids))
    assert [(row["status"], row["reason"]) for row in read_run(tmp_path / "run").rows] == [
        ("error", "interrupted")
    ]


@pytest.mark.hermes
def test_a_timeout_ends_the_worker_and_is_an_error(write, tmp_path):
    with start(write(SLEEPER), tmp_path, "--timeout", "15") as harness:
        (row,) = json.loads(harness.communicate()[0])["rows"]
    assert (harness.returncode, row["status"]) == (1, "error")
    assert row["reason"] == "the worker did not end within 15 s"
    home = tmp_path / "homes" / "mine.no-plugin.1"
    assert {alive(pid) for pid in (Board(home / "hermes").spawned()[0][1], *shells(home))} == {False}
