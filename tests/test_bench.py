import pytest

from upheld_harness.bench.results import Results, results_table, run_benchmarks


@pytest.mark.hermes
@pytest.mark.parametrize("name", ["dashboard", "activity"])
def test_a_benchmark_that_writes_its_own_stores_still_runs(name):
    """They bypass the plugin's writers for speed, so they can fall out of step with its readers."""
    measurements = run_benchmarks([name], 0.001, [], []).measurements
    assert measurements and all(each.value > 0 for each in measurements)


@pytest.mark.parametrize(
    ("value", "shown"), [(1026.4, "1,030 ms"), (22.74, "22.7 ms"), (0.04631, "0.0463 ms")]
)
def test_a_figure_has_three_significant_digits_and_no_exponent(value, shown):
    row = {
        "name": "A decision",
        "value": value,
        "unit": "ms",
        "target": "under 5",
        "met": False,
        "detail": "",
    }
    assert f"| {shown} " in results_table(Results(machine="one core", scale=1, measurements=[row]))
