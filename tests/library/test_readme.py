"""`upheld report` in someone else's repository."""

import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from upheld_harness import evaluate

README = Path("README.md")


@pytest.fixture
def recorded(corpus):
    evaluate(corpus, ["baseline", "mine:export"], out="evidence/mine")


@pytest.fixture
def project(upheld, recorded):
    README.write_text("# Mine\n\n<!-- table: evidence/mine -->\n\nThe end.\n")
    assert upheld("report").code == 0


def edit(path, old, new):
    assert old in Path(path).read_text()
    Path(path).write_text(Path(path).read_text().replace(old, new, 1))
    sys.modules.pop("mine", None)


def test_a_bare_marker_gets_its_table_and_nothing_else_is_written(upheld, project):
    text = README.read_text()
    assert text.startswith("# Mine\n\n<!-- table: evidence/mine -->\n| System")
    assert text.endswith("<!-- end of table -->\n\nThe end.\n")
    assert "| 50.0% (1/2; 9–91) " in next(line for line in text.split("\n") if "mine:export" in line)
    assert not Path("reports").exists()
    assert (upheld("report", "--check").code, upheld("report").out) == (0, "Everything is up to date.\n")


@pytest.mark.parametrize(
    ("path", "old", "new", "said"),
    [
        ("README.md", "(1/2;", "(2/2;", "README.md does not show"),
        ("ours.jsonl", "Parquet.", "CSV.", "ours.jsonl: changed since"),
        ("mine.py", '"export" in', '"nightly" in', "differ from today's matcher, such as q3"),
        ("mine.py", "def export", "def renamed", "cannot load the system mine:export"),
    ],
)
def test_each_kind_of_drift_fails_the_check(upheld, project, path, old, new, said):
    edit(path, old, new)
    ran = upheld("report", "--check")
    assert (ran.code, said in ran.out) == (1, True)
    if "nightly" in new:
        assert upheld("report", "--rerun").code == upheld("report", "--check").code == 0


def test_edited_rows_never_reach_the_readme(upheld, recorded):
    cases = pq.read_table("evidence/mine/cases.parquet")
    rows = [row | {"observed": row["expected"]} for row in cases.to_pylist()]
    pq.write_table(pa.Table.from_pylist(rows, cases.schema), "evidence/mine/cases.parquet")
    assert "the rows do not match" in upheld("report", "--check").out
    assert upheld("report").code == 2


def test_a_corpus_that_is_gone_is_drift(upheld, recorded, corpus):
    corpus.unlink()
    assert "ours.jsonl: is gone" in upheld("report", "--check").out


def test_a_function_given_to_evaluate_is_checked_too(upheld, corpus):
    from mine import export

    evaluate(corpus, export, out="evidence/mine")
    assert upheld("report", "--check").code == 0
    edit("mine.py", '"export" in', '"nightly" in')
    assert upheld("report", "--check").code == 1


def test_any_page_takes_a_marker_with_options_and_keeps_its_own_bytes(upheld, recorded):
    page = Path("docs/README.md")
    page.parent.mkdir()
    example = b"caf\xe9\r\n```\r\n<!-- table: evidence/example -->\r\n```\r\n"
    page.write_bytes(example + b"<!-- table: evidence/mine system=mine:* by=team columns=recall -->")
    assert (upheld("report", "--check").code, upheld("report").code, upheld("report", "--check").code) == (
        1,
        0,
        0,
    )
    written = page.read_bytes()
    assert written.startswith(example)
    assert written.count(b"\n") == written.count(b"\r\n")
    assert (b"| data " in written, b"Word matcher" in written, b"False" in written) == (True, False, False)


def test_a_users_text_stays_text(upheld, corpus):
    edit(corpus, '"data"', '"<img src=x> [a](b) |\\n<!-- end of table -->"')
    upheld("match", corpus, "--out=run")
    README.write_text("<!-- table: run by=team -->\n")
    assert upheld("report").code == upheld("report", "--check").code == 0
    assert r"\<img src=x> \[a](b) \| \<!--" in README.read_text()


@pytest.mark.parametrize(
    ("marker", "cause"),
    [
        ("evidence/nothing", "not a run"),
        ("evidence/mine colour=red", "README.md:1: a table has no option colour"),
        ("evidence/mine system=x", "README.md:1: no system is x"),
        ("evidence/mine show=x", "it has judges"),
        ("evidence/mine figure=logo.png", "would be overwritten"),
    ],
)
def test_a_bad_marker_is_named_and_changes_nothing(upheld, recorded, marker, cause):
    README.write_text(f"<!-- table: {marker} -->\n")
    Path("logo.png").write_bytes(b"mine")
    ran = upheld("report")
    assert (ran.code, cause in ran.err) == (2, True)
    assert (README.read_text().count("\n"), Path("logo.png").read_bytes()) == (1, b"mine")
