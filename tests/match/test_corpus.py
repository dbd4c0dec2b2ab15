import csv
import io
import json
import tempfile
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld_harness.corpus import read_corpora
from upheld_harness.errors import InputError

COLUMNS = ["type", "board", "id", "question", "ruling", "keys", "text", "expect", "kind"]


def content(path):
    return read_corpora([path])[0].digest.digest


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, delimiter=delimiter)
    writer.writeheader()
    writer.writerows({"expect": "?", **row} if row["type"] == "query" else row for row in rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\n\n"])
def test_json_lines_read_the_same_however_they_were_saved(corpus, encoding, ending):
    clean = content(corpus)
    corpus.write_bytes(corpus.read_text(encoding="utf-8").replace("\n", ending).encode(encoding))
    assert content(corpus) == clean


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("above", ["", "sep=;\r\n", "Our questions, March\r\n\r\n"])
def test_a_spreadsheets_csv_is_the_same_corpus(corpus, rows, delimiter, above):
    text = as_csv(rows, delimiter).replace("expect", " Expect ") + f"{delimiter * 8}\r\n"
    corpus.with_suffix(".csv").write_bytes((above + text).encode("utf-8-sig"))
    assert content(corpus.with_suffix(".csv")) == content(corpus)


def test_parquet_from_pandas_is_the_same_corpus(corpus, rows):
    rows[-1]["expect"] = "?"
    pd.DataFrame(rows).to_parquet(corpus.with_suffix(".parquet"))
    assert content(corpus.with_suffix(".parquet")) == content(corpus)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"type": "query",', "not valid JSON"),
        (b"[1]", "one JSON object"),
        (b"[" * 100_000, "nested deeper"),
        (b'{"type": "note", "id": "n"}', "`type` must be"),
        (b'{"type": "query", "board": "b", "id": "q9"}', "text: Field required"),
        (b'{"type": "query", "board": "b", "id": "q1", "text": "Again?"}', "already used on line 3"),
        (b'{"type": "query", "board": "b", "id": "q9", "text": "?", "expect": "P-7"}', "no such ruling"),
        (b'{"type": "query", "board": "b", "id": "q9", "text": "\\ud800"}', "surrogate"),
        (b'{"id": "q9", "text": "?", "expected": "P-1"}', "did you mean `expect`"),
        (b'{"id": "P-9", "question": "?", "ruling": "!", "also": [%s"a"]}' % (b'"a",' * 20), "at most 20"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_nothing_is_written(upheld, corpus, line, cause):
    corpus.write_bytes(corpus.read_bytes() + line)
    ran = upheld("match", corpus, "--out", "run")
    assert (ran.code, Path("run").exists()) == (2, False)
    assert "mine.jsonl:7: " in ran.err
    assert cause in ran.err


def test_a_csv_row_with_too_many_cells_is_named_by_its_line(tmp_path):
    (tmp_path / "q.csv").write_text('id,text\nq1,"two\nlines"\nq2,a comma, unquoted\n')
    with pytest.raises(InputError, match=r"q.csv:4: 3 cells under 2 columns"):
        read_corpora([tmp_path / "q.csv"])


@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"]) | st.sampled_from('\n",;'), min_size=1))
def test_any_text_survives_both_text_formats(text):
    row = {"type": "query", "board": "b", "id": "q", "text": f"a{text}z", "expect": None}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.jsonl").write_bytes(json.dumps(row, ensure_ascii=False).encode())
        Path(folder, "a.csv").write_bytes(as_csv([row]).encode())
        assert content(Path(folder, "a.csv")) == content(Path(folder, "a.jsonl"))


@given(st.sampled_from([b"", b"{", b"id,text\n", b"PAR1", b"\xff\xfe"]), st.binary(max_size=60))
def test_any_bytes_are_a_corpus_or_an_input_error(start, rest):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a").write_bytes(start + rest)
        with suppress(InputError):
            assert read_corpora([Path(folder, "a")])[0].queries
