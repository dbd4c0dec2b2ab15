import pytest

from upheld_harness.bench.results import run_benchmarks


@pytest.mark.hermes
@pytest.mark.parametrize("name", ["dashboard", "activity"])
def test_a_benchmark_that_writes_its_own_stores_still_runs(name):
    """They bypass the plugin's writers for speed, so they can fall out of step with its readers."""
    measurements = run_benchmarks([name], 0.001, [], []).measurements
    assert measurements and all(each.value > 0 for each in measurements)
