"""The real-provider path through real Hermes. A second scripted provider stands in for the real one."""

from dataclasses import replace

import pytest

from upheld_harness.suites.scenario import Options, failures, rederive, run_scenarios, unscored
from upheld_harness.suites.scenario.format import Move
from upheld_harness.suites.scenario.provider import Provider
from upheld_harness.suites.scenario.script import ScriptedWorker
from upheld_harness.suites.scenario.wire import error_response

pytestmark = pytest.mark.hermes

KEY = "an-invented-key-4f9c2e"
OTHER_KEY = "another-invented-key-77b1"
SCENARIO = """
modes: [enforce]
steps:
  - card: {name: a, title: Look around}
  - name: works
    dispatch: a
    script: [{say: A real model is not given this script.}]
    expect:
      - {status: done, files: {env.txt: HERMES_KANBAN_TASK}}
      - {scripted_only: true, vetoes: 9}
  - {name: scripted, scripted_only: true, expect: {card: a, status: blocked}}
  - {name: later, expect: {card: a, status: done}}
"""


@pytest.fixture
def run_against(write, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_KEY", OTHER_KEY)

    def run_against(respond, repeats=1):
        path = write(SCENARIO)
        with Provider(KEY) as upstream:
            upstream.serve(respond)
            real = {"provider": "custom", "model": "big", "base_url": upstream.url, "provider_env": "MY_KEY"}
            options = Options(**real, repeats=repeats, jobs=1, hermes_home=tmp_path / "homes")
            run = run_scenarios([str(path)], tmp_path / "run", options)
        written = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
        assert any(path.name == "state.db" for path in written)
        assert [
            path for path, data in written.items() if KEY.encode() in data or OTHER_KEY.encode() in data
        ] == []
        assert rederive(run) == run.rows
        return run

    return run_against


def test_repeats_reach_the_provider_and_no_key_reaches_the_shell_or_the_disk(run_against):
    moves = [
        Move(call="terminal", args={"command": "env > env.txt"}),
        Move(call="kanban_complete", args={"summary": "Looked."}),
    ]
    workers, models = [], set()

    def respond(request):
        models.add(request["model"])
        if request.get("max_tokens", 0) > 8192:
            return error_response(400, "max_tokens is too large")
        if request["messages"][-1]["role"] == "user":
            workers.append(ScriptedWorker(moves, {}))
        return workers[-1](request)

    run = run_against(respond, repeats=2)
    assert (models, len(workers)) == ({"big"}, 2)
    assert {row["case_id"]: row["passed"] for row in run.rows} == {
        f"mine/{step}{repeat}": passed
        for repeat in ("", "#2")
        for step, passed in (("works", True), ("scripted", None), ("later", True))
    }


@pytest.mark.parametrize("status", [402, 429])
def test_a_provider_s_refusal_is_excluded_and_not_a_failure(run_against, status):
    # Without Retry-After, Hermes backs off for many seconds between its attempts.
    refusal = replace(error_response(status, f"Refused for the key {KEY}."), retry_after="0.1")
    run = run_against(lambda _: refusal)
    assert [row["status"] for row in run.rows] == ["excluded"] * 3
    assert run.rows[0]["reason"] == f"the provider answered {status}: Refused for the key <key>."
    assert (failures(run), unscored(run)) == ([], run.rows[0]["reason"])
