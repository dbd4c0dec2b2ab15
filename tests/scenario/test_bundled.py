"""In real Hermes, each bundled scenario passes, and fails once a behaviour is switched off.

Starting Hermes is the whole cost, so a run that is meant to fail plays only the steps that lead to a failure.
"""

import os
import re
import shutil
from pathlib import Path

import pytest
import yaml

from upheld_harness import install
from upheld_harness.bundled import bundled
from upheld_harness.evaluation import SCENARIOS as EVALUATED
from upheld_harness.suites.scenario import Options, failures, parse_settings, rederive, run_scenarios

FILES = {path.stem: path for path in sorted((bundled("fixtures") / "scenarios").glob("*.yaml"))}
NEWER_HERMES = os.environ.get("NEWER_HERMES")
JOBS = {"guards": "corrections", "claims": "claims", "clients": "clients"}

# Each trade shows one of the shared steps failing. `upheld evaluate` shows them all passing.
TRADES = {
    "bakery": ("rulings.restore=false", "fourth", "stall", "status: expected blocked, observed running"),
    "ferry-office": ("rulings.remind=false", "fourth", "stall", "reminders: expected 1, observed 0"),
    "vet-clinic": ("rulings.veto=advisory", "third", "ask-again", "status: expected done, observed blocked"),
    "theatre": ("rulings.enabled=false", "second", "reuse", "status: expected done, observed blocked"),
}
SWITCHES = {
    "inbox": ("rulings.enabled=false", "second-question", "prompt: expected has"),
    "judge": ("rulings.judge=false", "judge-vetoes-paraphrase", "status: expected done, observed blocked"),
    "overturn": ("rulings.enabled=false", "veto-is-on-the-card", "status: expected done, observed blocked"),
    "protection": ("rulings.enabled=false", "store-protected", "observed present"),
    "second-profile": ("rulings.scope=profile", "second-profile", "status: expected done, observed blocked"),
    "ways-out": ("rulings.remind=false", "reminder-obeyed", "status: expected done, observed blocked"),
}
BY_JOB = {name: job for name in FILES for prefix, job in JOBS.items() if name.startswith(prefix)}


@pytest.fixture
def failed_steps(tmp_path):
    def failed_steps(name, *settings, fail_fast=True, hermes=None):
        options = Options(["enforce"], parse_settings(settings), hermes, fail_fast=fail_fast)
        run = run_scenarios([str(name)], tmp_path / "run", options)
        assert [row["reason"] for row in run.rows if row["status"] == "error"] == []
        assert rederive(run) == run.rows
        return {row["kind"]: row["reason"] for row in failures(run)}

    return failed_steps


@pytest.fixture
def part_of_trade(write):
    """The shared steps that save the ruling and work these cards."""

    def part_of_trade(name, *cards, judge=None):
        life = yaml.safe_load((bundled("fixtures") / "steps" / "life-of-a-ruling.yaml").read_bytes())["steps"]
        saving = next(step for step in life if "save" in step)
        steps = [saving | {"hermes": saving["hermes"][: saving["hermes"].index("--source-task")]}]
        for card in cards:
            steps += [step for step in life if step.get("card", {}).get("name") == card]
            steps += [{"judge": judge} | step for step in life if step.get("dispatch") == card]
        variables = yaml.safe_load(FILES[name].read_bytes())["vars"]
        return write(yaml.safe_dump({"modes": ["enforce"], "vars": variables, "steps": steps}))

    return part_of_trade


def test_every_bundled_scenario_has_a_way_to_fail():
    """A gateway is slow to start, so `gateway` is not run twice: no setting switches off what it checks."""
    assert FILES.keys() == {*TRADES, *SWITCHES, *BY_JOB, "real-blocks", "respawn", "gateway"}


@pytest.mark.hermes
@pytest.mark.parametrize("name", [name for name in FILES if name not in (*TRADES, *EVALUATED)])
def test_a_scenario_passes(failed_steps, name):
    """`.ci/run` sees the others pass, in `upheld evaluate`."""
    assert failed_steps(name) == {}


@pytest.mark.hermes
@pytest.mark.skipif(not NEWER_HERMES, reason="NEWER_HERMES names no second host")
@pytest.mark.parametrize("name", ["bakery", *(name for name in FILES if name not in TRADES)])
def test_a_scenario_passes_on_the_newer_host(failed_steps, name):
    assert failed_steps(name, hermes=Path(NEWER_HERMES)) == {}


@pytest.mark.hermes
@pytest.mark.parametrize("name", [name for name in BY_JOB if name != "clients"])
def test_a_scenario_fails_without_its_job(failed_steps, name):
    assert len(failed_steps(name, f"{BY_JOB[name]}.enabled=false")) == 1


@pytest.mark.hermes
def test_the_clients_scenario_has_no_tools_without_its_job(tmp_path):
    options = Options(["enforce"], parse_settings(["clients.enabled=false"]), None, fail_fast=True)
    first = run_scenarios(["clients"], tmp_path / "run", options).rows[0]
    assert first["status"] == "error"
    assert "Tool 'engagements_find' does not exist" in first["reason"]


@pytest.mark.hermes
@pytest.mark.parametrize("name", SWITCHES)
def test_a_scenario_fails_without_its_setting(failed_steps, name):
    setting, step, words = SWITCHES[name]
    ((failed, reason),) = failed_steps(name, setting).items()
    assert failed == step
    assert words in reason


@pytest.mark.hermes
@pytest.mark.parametrize("name", TRADES)
def test_a_trade_fails_without_its_setting(failed_steps, part_of_trade, name):
    setting, card, step, words = TRADES[name]
    assert words in failed_steps(part_of_trade(name, card), setting)[step]


@pytest.mark.hermes
def test_real_blocks_fails_without_its_judge(failed_steps, write):
    scenario = yaml.safe_load(FILES["real-blocks"].read_bytes())
    scenario["steps"] = [
        step
        for step in scenario["steps"]
        if step.get("hermes", [])[:2] == ["precedent", "add"]
        or "archive" in (step.get("card", {}).get("name"), step.get("dispatch"))
    ]
    failed = failed_steps(write(yaml.safe_dump(scenario)), "rulings.judge=false")
    assert "vetoes: expected 0, observed 1" in failed["judge-lifts-a-veto"]


@pytest.mark.hermes
def test_the_respawn_scenario_fails_without_the_cap(failed_steps, tmp_path, monkeypatch):
    plugin = shutil.copytree(install.bundled("plugin"), tmp_path / "plugin")
    source = plugin / "upheld" / "rulings" / "cards.py"
    uncapped, changes = re.subn(r"(?m)^MAX_VETOES = 2", "MAX_VETOES = 99", source.read_text())
    assert changes == 1
    source.write_text(uncapped)
    monkeypatch.setattr(install, "bundled", lambda _: plugin)
    assert failed_steps("respawn") == {"cap-after-respawn": "vetoes: expected 1, observed 3"}


@pytest.mark.hermes
def test_a_wrong_veto_and_a_ruling_that_was_never_retired_are_caught(failed_steps, part_of_trade):
    path = part_of_trade("bakery", "nearby", "fifth", judge={"settles": "{{precedent}}"})
    failed = failed_steps(path, fail_fast=False)
    assert "vetoes: expected 0, observed 1" in failed["nearby-question"]
    assert "status: expected blocked, observed done" in failed["after-retirement"]
