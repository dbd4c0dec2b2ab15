"""This project's own pages and evidence. tests/library/test_readme.py has the mechanism."""

import shutil
from pathlib import Path

import pytest

from upheld_harness import read_run, sweep
from upheld_harness.scoring.thresholds import best_f_score
from upheld_harness.suites.match.similarity import THRESHOLDS

EVIDENCE = Path(__file__).parents[1] / "evidence"


def test_an_edited_transcript_is_named(upheld):
    shutil.copytree(EVIDENCE / "scenarios", "evidence/scenarios")
    path = next(Path("evidence/scenarios/transcripts").glob("bakery.enforce.*"))
    path.write_bytes(path.read_bytes().replace(b'"done"', b'"blocked"', 1))
    ran = upheld("report", "--check")
    assert (ran.code, f"{path}: " in ran.out) == (1, True)


def test_a_figure_is_drawn_once_and_missed_when_it_is_gone(upheld):
    shutil.copytree(Path(__file__).parent / "formats/v1/runs/match", "run")
    Path("README.md").write_text("<!-- table: run figure=curve.png -->\n")
    assert upheld("report").out == "Wrote README.md\nWrote curve.png\n"
    assert upheld("report").out == "Everything is up to date.\n"
    Path("curve.png").unlink()
    assert "figure curve.png: " in upheld("report", "--check").out


@pytest.mark.parametrize(("run", "system"), [("dev", "bm25"), ("dev-minilm", "minilm")])
def test_each_baselines_threshold_is_its_best_on_dev(run, system):
    assert THRESHOLDS[system] == best_f_score(sweep(read_run(EVIDENCE / run), system))["threshold"]
