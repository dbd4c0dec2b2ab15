"""Slices, gates, thresholds and comparisons."""

import json

import numpy as np
import pandas as pd
import pytest

from upheld_harness import calibration, choose_threshold, compare, evaluate, read_run, scores, sweep
from upheld_harness.scoring.comparison import holm
from upheld_harness.scoring.thresholds import most_recall

RULINGS = pd.DataFrame({"id": ["P-1"], "question": ["Why?"], "ruling": ["So."]})


def counts(result, *measures):
    return [(result[name]["count"], result[name]["total"]) for name in measures]


def test_sent_back_is_reported_apart_from_vetoes(upheld, corpus):
    [shy] = json.loads(upheld("match", corpus, "--system=mine:shy", "--json").out)["results"]
    assert counts(shy, "recall", "repeats_sent_back", "repeats_stopped") == [(0, 2), (2, 2), (2, 2)]
    assert counts(shy, "others_sent_back", "right_ruling_shown", "unrelated_shown") == [
        (1, 2),
        (2, 2),
        (2, 2),
    ]


def test_any_column_of_the_corpus_slices_the_figures(upheld, corpus):
    corpus.write_text(corpus.read_text().replace('"team"', '"status"'))  # The run has a column of that name.
    ran = upheld("match", corpus, "--system=mine:export", "--by=status", "--no-text", "--out=run", "--json")
    teams = json.loads(ran.out)["results"][0]["by"]["status"]
    assert [counts(teams[name], "precision") for name in ("data", "web")] == [[(1, 1)], [(0, 1)]]
    assert "| web " in upheld("show", "run", "--by=status").out
    assert list(read_run("run").frame["corpus_status"]) == ["data", "data", "web", "web"]
    assert "it has kind, status" in upheld("match", corpus, "--by=colour").err


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--min-precision=0.95"], 0),  # The baseline is there for comparison.
        (["--min-precision=0.95", "--confident"], 1),
        (["--system=mine:export", "--min-precision=0.51"], 1),
        (["--system=mine:export", "--max-false-vetoes=0.4"], 1),
        (["--system=mine:shy", "--min-precision=0.5"], 1),  # It made no veto.
        (["--system=mine:shy", "--min-stopped=1", "--max-sent-back=0.5"], 0),
        (["--system=mine:exits"], 1),
        (["--min-precision=95"], 2),
    ],
)
def test_gates(upheld, corpus, flags, code):
    assert upheld("match", corpus, *flags).code == code


@pytest.fixture(scope="module")
def graded():
    """Confidence falls from 1 to 0.01. The first 70 questions are covered, and half of the rest."""
    expect = ["P-1" if n < 70 or n % 2 else None for n in range(100)]
    cases = pd.DataFrame({"text": [str(100 - n) for n in range(100)], "expect": expect})

    def grade(text, rulings):
        return {"outcome": "suggest", "candidates": ["P-1"], "confidence": int(text) / 100}

    systems = {
        "grade": grade,
        "all": lambda *_: "P-1",
        "most": lambda text, _: "P-1" if text != "1" else None,
    }
    return evaluate(cases, systems, rulings=RULINGS)


def test_a_threshold_is_chosen_by_cost_or_by_a_bound(upheld, graded):
    assert sweep(graded).iloc[-1][["vetoes", "precision", "recall"]].tolist() == [100, 0.85, 1]
    dear = choose_threshold(graded, cost=20, repeats=0.1)
    assert (dear["threshold"], dear["cost"]) == (0.31, pytest.approx(0.1 * 15 / 85))
    assert choose_threshold(graded, cost=0.001, repeats=0.5)["recall"] == 1
    # No wrong veto in 70 bounds the error at 4.2%, and one in 71 at 6.5%.
    assert choose_threshold(graded, max_error=0.05)["vetoes"] == 70
    assert choose_threshold(graded, max_error=0.01) is None
    assert "| 0.31 " in upheld("threshold", graded.folder, "--max-error=0.05").out.split("95% confidence")[1]
    ran = upheld("threshold", f"{graded.folder}:grade", "--max-error=0.01", "--json")
    assert (ran.code, json.loads(ran.out)["chosen"]) == (1, None)
    assert upheld("threshold", f"{graded.folder}:all").code == 2


def test_calibration_has_bands_of_one_size(graded):
    bands = calibration(graded)
    assert (list(bands["questions"]), list(bands["right"])) == ([10] * 10, [5] * 3 + [10] * 7)


def test_the_bound_holds_although_the_best_of_many_thresholds_is_taken():
    """Every threshold's true error is just over the bound, so any choice is a mistake."""
    chance, vetoes = np.random.default_rng(0), np.arange(1, 1001)
    rights = (np.cumsum(chance.random(1000) > 0.101) for _ in range(40))
    points = (pd.DataFrame({"threshold": -vetoes, "vetoes": vetoes, "right": right}) for right in rights)
    assert sum(most_recall(each, 0.1) is not None for each in points) <= 2


def test_several_systems_share_one_table(upheld, graded):
    ranking = compare(graded)
    assert ranking.frame["better_than"].tolist() == [[], ["grade"], ["grade"]]
    assert ranking.frame.loc["all", "accuracy"] == 0.85
    assert "Holm's correction for 3 pairs" in upheld("compare", graded.folder).out
    named = [f"{graded.folder}:{name}" for name in ("grade", "all", "most")]
    assert json.loads(upheld("compare", *named, "--json").out) == json.loads(json.dumps(ranking.as_json()))
    assert holm([0.01, 0.04, 0.03, 0.5]) == pytest.approx([0.04, 0.09, 0.09, 0.5])


def test_scores_are_a_tidy_frame(graded):
    figures = scores(graded).set_index(["system", "measure"])
    assert figures.loc[("all", "precision"), ["hits", "total", "value"]].tolist() == [85, 100, 0.85]
    assert np.isnan(figures.loc[("grade", "precision"), "value"])
