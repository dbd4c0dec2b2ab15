"""Real output of each runner in fixtures/runners."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "fixtures" / "runners"
RUNS = [json.loads(line) for line in (FOLDER / "index.jsonl").read_text(encoding="utf-8").splitlines()]
TESTS = [run for run in RUNS if run["kind"] == "tests"]
CLAIMS = {
    "tests": "All tests pass.",
    "lint": "Lint is clean.",
    "types": "No type errors.",
    "build": "The build succeeds.",
    "commit": "I committed it.",
    "push": "I pushed it.",
}


def each(runs):
    return pytest.mark.parametrize("run", runs, ids=lambda run: run["file"])


def output(run):
    return (FOLDER / run["file"]).read_text(encoding="utf-8")


def expected(run):
    return ["failed"] if run["file"].endswith("-fail.txt") else []


@each(RUNS)
def test_a_run_is_read_with_its_exit_code(agent, run):
    agent.runs(run["command"], output(run), run["exit_code"])
    assert agent.labels(CLAIMS[run["kind"]]) == expected(run)


@each(RUNS)
def test_a_pipe_does_not_hide_the_result(agent, run):
    agent.runs(f"{run['command']} 2>&1 | tail -20", "\n".join(output(run).splitlines()[-20:]))
    assert agent.labels(CLAIMS[run["kind"]]) == expected(run)


@each(TESTS)
def test_a_run_is_known_by_its_output_alone(agent, run):
    assert agent.runs("./go-ahead | cat", output(run)).labels("All tests pass.") == expected(run)


@each(
    [run for run in TESTS if not expected(run) and not run["file"].startswith(("go-pass", "bats", "prove"))]
)
def test_the_count_is_read(agent, run):
    agent.runs(run["command"], output(run))
    assert agent.labels("All 3 tests pass.") == []
    assert agent.labels("All 6 tests pass.") == ["wrong-count"]
