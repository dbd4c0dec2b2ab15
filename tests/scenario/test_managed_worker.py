"""A vetoed question is restored where the real agent runs as Hermes 0.23 runs it."""

import os
import shlex
import sys
from pathlib import Path

import pytest

from upheld_harness.suites.scenario import Options, run_scenarios

HOSTS = [sys.executable, *filter(None, [os.environ.get("NEWER_HERMES")])]
SCENARIO = """
modes: [enforce]
vars: {question: "Which glaze should go on the dinner plates?"}
steps:
  - hermes: [precedent, add, --question, "{{question}}", --ruling, Use the celadon glaze on dinner plates.]
  - card: {name: stops, title: Write Monday's kiln sheet}
  - name: after-a-plain-reply
    dispatch: stops
    judge: {settles: P-1}
    script: [&ask {call: kanban_block, args: {reason: "{{question}}"}}, {say: Very well.}]
    expect: {status: blocked, vetoes: 1, question: ["{{question}}", P-1], prompt: The card's text.}
  - card: {name: fails, title: Write Tuesday's kiln sheet}
  - name: after-a-provider-error
    dispatch: fails
    judge: {settles: P-1}
    script: [*ask, {fail: 400}]
    expect: {status: blocked, vetoes: 1, question: ["{{question}}", P-1]}
"""


@pytest.mark.hermes
@pytest.mark.parametrize("beside", HOSTS, ids=["installed", "newer"][: len(HOSTS)])
def test_a_managed_workers_question_reaches_the_board(beside, write, tmp_path):
    command = shlex.join(
        map(str, [Path(beside).with_name("python"), Path(__file__).with_name("managed_worker.py")])
    )
    hermes = write(f'#!/bin/sh\nexec {command} "$@"\n', "hermes")
    hermes.chmod(0o755)
    run = run_scenarios([str(write(SCENARIO))], tmp_path / "run", Options(hermes=hermes))
    assert [row["reason"] for row in run.rows] == ["every check passed"] * 2
