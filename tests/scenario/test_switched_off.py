"""In real Hermes, each scenario fails at just the steps that depend on a behaviour that is switched off."""

import re
import shutil

import pytest
import yaml

from upheld_harness import install
from upheld_harness.bundled import bundled
from upheld_harness.scenario import Options, failures, parse_settings, rederive, run_scenarios

pytestmark = pytest.mark.hermes

SWITCHES = [
    ("bakery", "rulings.restore=false", {"stall": "status: expected blocked, observed running"}),
    ("ferry-office", "rulings.remind=false", {"stall": "reminders: expected 1, observed 0"}),
    ("vet-clinic", "rulings.veto=advisory", {"ask-again": "observed blocked", "stall": "vetoes: expected 1"}),
    (
        "theatre",
        "rulings.enabled=false",
        {
            "answer": "prompt",
            "reuse": "observed blocked",
            "reliance-recorded": "output",
            "ask-again": "observed blocked",
            "nearby-question": "[upheld]",
            "stall": "vetoes: expected 1",
            "after-retirement": "is retired",
        },
    ),
    (
        "judge",
        "rulings.judge=false",
        {"judge-vetoes-paraphrase": "blocked", "judge-unreadable": "side calls"},
    ),
    ("ways-out", "rulings.remind=false", {"reminder-obeyed": "status: expected done, observed blocked"}),
    (
        "protection",
        "rulings.enabled=false",
        {"store-protected": "observed present", "ruling-intact": "exit code: expected 0"},
    ),
    (
        "second-profile",
        "rulings.scope=profile",
        {"second-profile": "status: expected done, observed blocked"},
    ),
]


def failed_steps(name, tmp_path, *settings):
    run = run_scenarios([str(name)], tmp_path / "run", Options(["enforce"], parse_settings(settings)))
    assert [row["reason"] for row in run.rows if row["status"] != "ok"] == []
    assert rederive(run) == run.rows
    return {row["kind"]: row["reason"] for row in failures(run)}


def test_the_small_scenarios_pass_with_everything_on(tmp_path):
    names = ["judge", "protection", "respawn", "second-profile"]
    run = run_scenarios(names, tmp_path, Options())
    assert {row["corpus"] for row in run.rows} == set(names)
    assert [row["reason"] for row in run.rows if not row["passed"]] == []


@pytest.mark.parametrize(("name", "setting", "expected"), SWITCHES, ids=[each[0] for each in SWITCHES])
def test_a_scenario_fails_without_its_setting(tmp_path, name, setting, expected):
    failed = failed_steps(name, tmp_path, setting)
    assert failed.keys() == expected.keys()
    assert [failed[step] for step, words in expected.items() if words not in failed[step]] == []


def test_the_respawn_scenario_fails_without_the_cap(tmp_path, monkeypatch):
    plugin = shutil.copytree(bundled("plugin"), tmp_path / "plugin")
    source = plugin / "upheld" / "rulings" / "cards.py"
    uncapped, changes = re.subn(r"(?m)^MAX_VETOES = 2", "MAX_VETOES = 99", source.read_text())
    assert changes == 1
    source.write_text(uncapped)
    monkeypatch.setattr(install, "bundled", lambda _: plugin)
    assert failed_steps("respawn", tmp_path) == {"cap-after-respawn": "vetoes: expected 1, observed 3"}


def test_a_wrong_veto_and_a_ruling_that_was_never_retired_are_caught(tmp_path, write):
    steps = yaml.safe_load((bundled("fixtures") / "steps" / "life-of-a-ruling.yaml").read_bytes())["steps"]
    kept = [
        step
        for step in steps
        if step.get("card", {}).get("name") in ("first", "nearby", "fifth")
        or step.get("save")
        or step.get("dispatch") in ("nearby", "fifth")
    ]
    next(step for step in kept if step.get("dispatch") == "nearby")["judge"] = {"settles": "{{precedent}}"}
    variables = yaml.safe_load((bundled("fixtures") / "scenarios" / "bakery.yaml").read_bytes())["vars"]
    failed = failed_steps(
        write(yaml.safe_dump({"modes": ["enforce"], "vars": variables, "steps": kept})), tmp_path
    )
    assert "vetoes: expected 0, observed 1" in failed["nearby-question"]
    assert "status: expected blocked, observed done" in failed["after-retirement"]
