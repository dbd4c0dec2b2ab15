import json
from pathlib import Path

import pandas as pd
import pytest

from upheld.rulings import Ruling
from upheld_harness.suites.match import Rate, Scores
from upheld_harness.suites.match.word_matcher import word_matcher

MINE = """
def always_first(text, rulings):
    print("thinking")
    return rulings[0]["id"]

def never(text, rulings):
    return {"outcome": "suggest", "candidates": ["P-1"], "reason": "shy"}

def broken(text, rulings):
    return "P-9"
"""


def cases(run="run"):
    return pd.read_parquet(Path(run, "cases.parquet")).set_index(["system", "case_id"])


@pytest.fixture
def mine(tmp_path, monkeypatch):
    (tmp_path / "my_matchers.py").write_text(MINE)
    monkeypatch.syspath_prepend(tmp_path)


def test_a_run_has_a_row_for_each_case_and_system_and_scores_only_the_labelled(upheld, corpus):
    ran = upheld("match", corpus, "--out", "run", "--json")
    baseline, offline = json.loads(ran.out)["results"]
    assert [(rate["count"], rate["total"]) for rate in (offline["precision"], offline["recall"])] == [
        (1, 1),
        (1, 2),
    ]
    assert (baseline["false_veto_rate"]["value"], offline["false_veto_rate"]["value"]) == (1, 0)
    assert (offline["unscored"], offline["kinds"]["swap"]["recall"]["value"]) == (1, 1)
    table = cases()
    assert len(table) == 8
    assert list(table.loc["offline", "outcome"]) == ["veto", "pass", "suggest", "veto"]
    assert list(table.loc[("offline", "q3"), "candidates"]) == ["P-2"]


def test_the_same_inputs_leave_the_same_files(upheld, corpus):
    upheld("match", corpus, "--out", "run")
    before = Path("run/manifest.json").read_bytes(), Path("run/cases.parquet").stat().st_ino
    upheld("match", corpus, "--out", "run")
    assert (Path("run/manifest.json").read_bytes(), Path("run/cases.parquet").stat().st_ino) == before


def test_no_text_keeps_the_corpus_out_of_the_run(upheld, corpus):
    upheld("match", corpus, "--out", "run", "--no-text")
    assert "till" not in cases().to_csv()


def test_a_users_matcher_plugs_in_and_its_faults_are_errors_not_answers(upheld, corpus, mine):
    systems = [f"--system=my_matchers:{name}" for name in ("always_first", "never", "broken")]
    first, never, broken = json.loads(upheld("match", corpus, *systems, "--out", "run", "--json").out)[
        "results"
    ]
    assert (first["recall"]["value"], never["recall"]["value"], never["top3_recall"]["value"]) == (1, 0, 1)
    assert (broken["statuses"], broken["recall"]["total"]) == ({"error": 4}, 0)


@pytest.mark.parametrize(
    "flags", [["--system", "magic"], ["--system", "nowhere:f"], ["--system", "judge"], ["--base-url", "x"]]
)
def test_bad_usage_exits_2(upheld, corpus, flags):
    assert upheld("match", corpus, *flags).code == 2


def test_another_programs_manifest_is_not_overwritten(upheld, corpus):
    Path("manifest.json").write_text('{"name": "an app"}')
    assert upheld("match", corpus, "--out", ".").code == 2
    assert Path("manifest.json").read_text() == '{"name": "an app"}'


def test_show_explains_one_decision(upheld, corpus):
    upheld("match", corpus, "--out", "run")
    shown = upheld("show", "run", "q3").out
    assert "baseline: veto P-2 (wrong veto)" in shown
    assert 'adds "sell"' in shown
    assert upheld("show", "run", "q99").code == upheld("show", "nowhere").code == 2


def test_compare_lists_the_flips_and_gates_on_a_regression(upheld, corpus, mine):
    upheld("match", corpus, "--out", "run")
    upheld("match", corpus, "--system", "my_matchers:broken", "--out", "crashing")
    worse = upheld("compare", "run:offline", "run:baseline", "--fail-on-regression", "--json")
    [comparison] = json.loads(worse.out)["comparisons"]
    assert (worse.code, comparison["cases"], [case["case_id"] for case in comparison["broken"]]) == (
        1,
        3,
        ["q3"],
    )
    assert "wrong vetoes rose from 0 to 1" in worse.err
    assert upheld("compare", "run:baseline", "run:offline", "--fail-on-regression").code == 0
    assert upheld("compare", "run", "run", "--fail-on-regression").code == 0
    assert upheld("compare", "run:offline", "crashing", "--fail-on-regression").code == 1


def test_questions_about_one_ruling_count_as_one_cluster(upheld, tmp_path, mine):
    def compared(rulings_asked_about):
        lines = [{"id": f"P-{n}", "question": "Why?", "ruling": "So."} for n in range(1, 21)]
        lines += [
            {"id": f"q{n}", "text": "Eh?", "expect": f"P-{id}"} for n, id in enumerate(rulings_asked_about)
        ]
        Path("c.jsonl").write_text("\n".join(map(json.dumps, lines)))
        upheld(
            "match",
            "c.jsonl",
            "--system=my_matchers:never",
            "--system=my_matchers:always_first",
            "--out",
            "run",
        )
        ran = upheld("compare", "run:my_matchers:never", "run:my_matchers:always_first", "--json")
        return json.loads(ran.out)["comparisons"][0]

    comparison = compared([1] * 10 + [2] * 10)
    assert comparison["p_value"] == pytest.approx(2 * 0.5**10)
    assert comparison["differences"][0]["interval"] == [0, 1]


def test_the_statistics_match_hand_calculations():
    assert Rate(8, 20).interval == pytest.approx((0.2188, 0.6134), abs=1e-4)
    scores = Scores(Rate(40, 50), Rate(40, 100), Rate(10, 100), Rate(100, 100))
    assert scores.precision_at(0.1) == pytest.approx(4 / (4 + 9))


@pytest.mark.parametrize(
    ("ruling", "text", "found"),
    [
        (Ruling("P-1", "red green blue cyan pink", ""), "red green blues", True),
        (Ruling("P-1", "red green blue cyan pink", ""), "red green", False),
        (Ruling("P-1", "Should we use red?", ""), "Should we use red?", False),
        (Ruling("P-1", "uses dns", ""), "uses dns", True),
        (Ruling("P-1", "red green", "", keys=("Tables", "drop")), "drop_table", True),
        (Ruling("P-1", "red green", "", keys=("table",)), "red green", False),
        (Ruling("P-1", "red green", "", keys=("table",), also=("old wine",)), "wine, old", True),
        (Ruling("P-1", "удалить журналы", ""), "удалить журналы", False),
    ],
)
def test_the_baseline_follows_the_word_matchers_rules(ruling, text, found):
    assert (word_matcher([ruling])(text).outcome == "veto") == found


def test_the_baseline_ranks_by_overlap_and_then_by_newest():
    board = [Ruling(f"P-{n}", "red green" + " blue" * (n == 11), "") for n in (2, 9, 10, 11)]
    assert word_matcher(board)("red green").candidates == ["P-10", "P-9", "P-2"]
