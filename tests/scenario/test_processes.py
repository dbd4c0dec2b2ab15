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
from upheld_harness.scenario.board import Board
from upheld_harness.scenario.processes import Processes, StepError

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


def worker_and_shell(home):
    """The pids of those that have started so far."""
    shell = [int(pid) for path in home.glob("work/nap/pid") for pid in path.read_text().split()]
    started = any(home.glob("hermes/kanban/logs/*.log"))
    return [pid for _, pid in Board(home / "hermes").spawned()] + shell if started else []


def start(scenario, tmp_path, *flags):
    command = [sys.executable, "-m", "upheld_harness", "scenario", scenario, "--json", *flags]
    command += ["--out", tmp_path / "run", "--hermes-home", tmp_path / "homes"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)


@pytest.mark.hermes
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_a_signal_ends_the_worker_and_its_shell_and_keeps_the_transcript(write, tmp_path, number):
    home = tmp_path / "homes" / "mine.no-plugin.1"
    with start(write(SLEEPER), tmp_path) as harness:
        while harness.poll() is None and len(pids := worker_and_shell(home)) < 2:
            time.sleep(0.1)
        pids += [child.pid for child in psutil.Process(pids[1]).children()]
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
    assert {alive(pid) for pid in worker_and_shell(home)} == {False}
