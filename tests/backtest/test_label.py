import json
import shutil
import stat

import pytest

from upheld_harness.corpus import read_corpora
from upheld_harness.runs import read_run

FORMAT = "Should the order export be CSV or Parquet?"


@pytest.fixture
def run(backtest, answered):
    return backtest(
        answered(
            ("a", FORMAT, "Parquet"),
            ("b", FORMAT, "Parquet, as before"),
            ("c", FORMAT, "CSV"),
            ("d", "Should the invoice export be CSV or Parquet?", "CSV"),
        )
    ).run.folder


def labels(path):
    (corpus,) = read_corpora([path])
    return {
        q.id.split("/")[1]: (q.expect, [each.ruling for each in corpus.boards[q.board]])
        for q in corpus.queries
    }


def test_labels_can_be_left_and_resumed_and_each_sees_the_rulings_of_its_time(upheld, run, tmp_path):
    corpus = run / "labels.jsonl"
    first = upheld("label", run, "--json", typed="what?\nw\ns\nq\n")
    assert json.loads(first.out) == {"corpus": str(corpus), "added": 1, "labelled": 1, "left": 2}
    assert "answered later: CSV" in first.err
    assert upheld("label", run, typed="r\n").code == 0
    assert "0 left" in upheld("label", run, "--all", typed="h-3\nr\n").out
    assert labels(corpus) == {
        "c": (None, ["Parquet, as before"]),
        "b": ("H-1", ["Parquet"]),
        "d": ("H-3", ["CSV"]),
        "a": (None, []),
    }
    assert stat.S_IMODE(corpus.stat().st_mode) == 0o600
    assert upheld("match", corpus, "--system", "offline", "--out", tmp_path / "matched").code == 0
    matched, replayed = (
        {row["case_id"]: row["observed"] for row in read_run(each).rows}
        for each in (tmp_path / "matched", run)
    )
    assert matched == replayed


def test_what_cannot_be_labelled_is_refused(upheld, run, backtest, tmp_path):
    (other := tmp_path / "other.jsonl").write_text("my notes\n")
    for args, cause in [
        ([backtest("--sample", "--no-text").run.folder], "--no-text"),
        ([shutil.copytree(run, tmp_path / "corpora" / "run")], "labels are private"),
        ([run, "--out", other], "other.jsonl:1"),
        ([tmp_path], "not a run"),
    ]:
        ended = upheld("label", *args, typed="r\n")
        assert ended.code == 2
        assert cause in ended.err
    assert other.read_text() == "my notes\n"
