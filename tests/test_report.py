"""`upheld report --check` on a copy of the evidence, with each thing in turn made to drift."""

import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from upheld.rulings.matching import offline
from upheld_harness.report import drift
from upheld_harness.report.evidence import Evidence
from upheld_harness.scoring.scores import best_threshold
from upheld_harness.suites.match.similarity import THRESHOLDS

PROJECT = Path(__file__).parents[1]


@pytest.fixture
def check(upheld, tmp_path, monkeypatch):
    """Checks one run and the pages. CI runs the whole check on the real folder, which takes far longer."""
    for name in ("evidence", "reports", "corpora"):
        shutil.copytree(PROJECT / name, tmp_path / name)
    shutil.copy(PROJECT / "README.md", tmp_path)
    run_drift = drift._run_drift

    def check(name=None):
        monkeypatch.setattr(
            drift,
            "_run_drift",
            lambda project, run: run_drift(project, run) if run.folder.name == name else [],
        )
        return upheld("report", "--check")

    return check


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new, 1), encoding="utf-8")


def test_an_edited_readme_figure_is_named_and_regenerated(check, upheld):
    edit("README.md", "/255;", "/256;")
    Path("reports/precision-recall.png").unlink()
    ran = check()
    assert ran.code == 1
    assert "table heldout: README.md does not show" in ran.out
    assert "figure reports/precision-recall.png" in ran.out
    upheld("report")
    assert check("judge-small").code == 0
    assert Path("README.md").read_bytes() == (PROJECT / "README.md").read_bytes()


def test_an_edited_parquet_file_is_named_and_never_reaches_the_readme(check, upheld):
    cases = pq.read_table("evidence/heldout/cases.parquet")
    rows = cases.to_pylist()
    rows[0]["observed"] = "P-999"
    pq.write_table(pa.Table.from_pylist(rows, cases.schema), "evidence/heldout/cases.parquet")
    ran = check("heldout")
    assert ran.code == 1
    assert (
        "table heldout, heldout-kinds, comparison: evidence/heldout/cases.parquet: the rows do not" in ran.out
    )
    assert upheld("report").code == 2


def test_a_changed_matcher_is_named(check, monkeypatch):
    monkeypatch.setattr(offline, "DECISIVE", 2.0)
    ran = check("judge-small")
    assert ran.code == 1
    assert "table judges: evidence/judge-small: " in ran.out
    assert "differ from today's matcher" in ran.out


@pytest.mark.parametrize(
    ("run", "path", "old", "new"),
    [
        ("heldout-minilm", "corpora/questions-heldout.jsonl", '"ruling": "', '"ruling": "Perhaps. '),
        ("scenarios", "evidence/scenarios/transcripts/bakery.enforce.1.json", '"done"', '"blocked"'),
    ],
)
def test_an_edited_corpus_or_transcript_is_named(check, run, path, old, new):
    edit(path, old, new)
    ran = check(run)
    assert (ran.code, f"{path}: " in ran.out) == (1, True)


@pytest.mark.parametrize(("run", "system"), [("dev", "bm25"), ("dev-minilm", "minilm")])
def test_each_baselines_threshold_is_its_best_on_dev(run, system):
    assert THRESHOLDS[system] == best_threshold(Evidence(PROJECT).rows(run, system))
