"""What `upheld evaluate --json` says of its scenarios. A frozen run stands in for playing them in Hermes."""

import json
from dataclasses import replace

import pytest

from formats.kinds import SAMPLES
from upheld_harness import evaluation, read_run
from upheld_harness.suites import scenario


@pytest.mark.parametrize("failures", [0, 1])
def test_the_json_holds_the_steps_and_a_failed_one_sets_the_exit_code(upheld, monkeypatch, failures):
    frozen = read_run(SAMPLES / "v1/runs/scenario")
    rows = [{**frozen.rows[0], "passed": not failures, "reason": "no veto"}, *frozen.rows[1:]]
    asked = []

    def played(names, out, options):
        asked.append((names, options.modes))
        return replace(frozen, folder=out, rows=rows)

    monkeypatch.setattr(scenario, "run_scenarios", played)
    monkeypatch.setattr(evaluation, "score_corpora", lambda folder: {})
    done = upheld("evaluate", "--json", "--out", "all")
    assert asked == [(evaluation.SCENARIOS, ("enforce",))]
    assert json.loads(done.out) == {"scenario": {"run": "all/scenario", "failures": failures, "rows": rows}}
    assert (done.code, done.err.count(f"FAILED {rows[0]['case_id']}: no veto")) == (failures, failures)
