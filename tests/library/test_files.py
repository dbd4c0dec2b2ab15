"""Files as people save them are read rightly, or refused with their cause."""

import gzip
import io
import json
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from upheld_harness import InputError
from upheld_harness.bundled import bundled
from upheld_harness.corpus import frames, read_corpora
from upheld_harness.suites.backtest import read_trial
from upheld_harness.suites.labelled import SUITES, load_suite, read_cases


@pytest.fixture
def saved(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved


def parquet(**columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Soll ich „groß“ schreiben?", "cp1252"),
        ("Faut-il écrire «\xa0CAFÉ\xa0» ?", "cp1252"),
        ("Czy mogę usunąć tabelę?", "cp1250"),
        ("Café oder Büro?", "mac-roman"),
    ],
)
def test_a_code_page_is_read_and_named(saved, capsys, text, encoding):
    path = saved("q.csv", f"id,text\nq1,{text}\nq2,{text}\n".encode(encoding))
    assert read_corpora([path])[0].queries[0].text == text
    assert "If that is wrong, save it as UTF-8" in capsys.readouterr().err


def test_an_encoding_can_be_named(saved):
    path = saved("q.csv", "id,text\nq1,Удалить журналы?\n".encode("cp1251"))
    assert read_corpora([path], "cp1251")[0].queries[0].text == "Удалить журналы?"
    for wrong, cause in (("utf-8", r"q\.csv:2: not valid UTF-8"), ("klingon", "no encoding is named")):
        with pytest.raises(InputError, match=cause):
            read_corpora([path], wrong)


def test_a_folder_is_read_whatever_its_files_are_called(saved, tmp_path, capsys):
    saved("B.CSV", "id,text\nq1,Why?\n")
    saved(os.fsdecode(b"caf\xe9.ndjson"), '{"id": "q1", "text": "Why?"}')
    saved("c.xlsx", "")
    assert [corpus.name for corpus in read_corpora([tmp_path])] == ["B", "caf?"]
    assert "skipped c.xlsx" in capsys.readouterr().err


@pytest.mark.parametrize("inside", ['{"id": "q1", "text": "Why?"}', "id,text\nq1,Why?"])
def test_a_file_pasted_from_a_chat_may_keep_its_fence(saved, inside):
    assert read_corpora([saved("q.txt", f"```json\n{inside}\n```\n")])[0].queries[0].text == "Why?"


@pytest.mark.parametrize("blank", ["NA", "NULL", "\\N"])
def test_a_word_for_an_empty_cell_is_no_key_and_no_question(saved, blank):
    table = "id,question,ruling,keys,text,expect\nP-1,Port?,8443,~,~,~\nq1,~,~,~,Why?,~\n"
    [clean], [spelt] = (read_corpora([saved("q.csv", table.replace("~", each))]) for each in ("", blank))
    assert (spelt, spelt.digest) == (clean, clean.digest)


def test_parquet_may_have_padded_cells_and_empty_rows_as_csv_may(saved):
    path = saved("q.parquet", parquet(id=["q1 ", None], text=["Why?", None], expect=[" ", None]))
    assert [(each.id, each.expect, each.scored) for each in read_corpora([path])[0].queries] == [
        ("q1", None, True)
    ]


def test_a_tab_separated_file_need_not_quote_its_quotes(saved):
    [query] = read_corpora([saved("q.tsv", 'id\ttext\nq1\t"Big" monitor ok?\n')])[0].queries
    assert query.text == '"Big" monitor ok?'


@pytest.mark.parametrize("kind", [pa.timestamp("us"), pa.timestamp("ms", "Mars/Base")])
def test_a_column_that_python_cannot_hold_is_left_out(saved, capsys, kind):
    path = saved("q.parquet", parquet(id=["q1"], text=["Why?"], at=pa.array([2**60]).cast(kind)))
    assert read_corpora([path])[0].queries[0].extras == {}
    assert "`at` cannot be read" in capsys.readouterr().err


def test_a_small_parquet_file_may_not_unpack_without_limit(saved, monkeypatch):
    monkeypatch.setattr(frames, "MAX_FILE_BYTES", 100_000)
    with pytest.raises(InputError, match="unpacks to more than"):
        read_corpora([saved("q.parquet", parquet(id=["q"] * 500, text=["x" * 1000] * 500))])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("q.jsonl.gz", gzip.compress(b"{}", mtime=0), "compressed with gzip"),
        ("q.zip", b"PK\x03\x04", "a zip archive"),
        ("q.csv", "question,ruling\nWhy?,So.\n", "q.csv:2: `id` is missing"),
        ("q.csv", "id,text,expected\nq1,Why?,\n", "q.csv:1: no field is named `expected`"),
        ("q.csv", "id,question,ruling,keys\nP-1,Restart it?,Yes, but never on Fridays\n", "as two cells"),
        ("q.jsonl", '// Mine\n{"id": "q1"}', "q.jsonl:1: JSON has no comments"),
        ("q.jsonl", '{"id": "q1", "text": "Why?",}', "a comma follows the last item"),
        ("q.jsonl", '[{"id": "q1", "text": "Why?"}]', "this is a JSON array"),
    ],
    ids=range(8),
)
def test_a_refusal_names_its_cause(saved, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_corpora([saved(name, content)])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.csv", "question,ruling,Retired\nWhich format?,CSV.,TRUE\nWhich format?,Parquet.,FALSE\n"),
        ("r.json", '[{"question": "Which format?", "ruling": "Parquet.", "retired": "false"}]'),
    ],
)
def test_only_retired_rulings_are_left_out(saved, name, content):
    assert [ruling.ruling for _, ruling in read_trial(saved(name, content)).rulings] == ["Parquet."]


def test_a_trailing_comma_is_named_by_its_line(saved):
    with pytest.raises(InputError, match=r"r\.json:[23]: not valid JSON: .*comma"):
        read_trial(saved("r.json", '[\n{"question": "Why?", "ruling": "So."},\n]'))


@pytest.mark.parametrize(
    ("suite", "fields", "cause"),
    [
        ("claims", {"reply": "Done.", "tool_calls": []}, "did you mean `calls`"),
        (
            "claims",
            {"reply": "Done.", "calls": [{"tool": "terminal", "results": {}}]},
            "did you mean `result`",
        ),
        ("guards", {"teach": "No.", "tool": "TERMINAL", "args": {}}, "did you mean `terminal`"),
        ("guards", {"teach": "No.", "tool": "terminal", "args": {"cmd": "ls"}}, "needs `command`"),
    ],
)
def test_a_misspelt_case_is_refused_and_not_scored(saved, suite, fields, cause):
    with pytest.raises(InputError, match=cause):
        read_cases(load_suite(suite), [saved("c.jsonl", json.dumps({"id": "c1", **fields}))])


@pytest.mark.parametrize("suite", SUITES)
def test_no_bundled_case_is_taken_for_a_misspelling(suite):
    assert read_cases(load_suite(suite), sorted(Path(bundled("corpora")).glob(f"{suite}-*.jsonl")))


@pytest.mark.parametrize(("command", "name"), [("match", "questions-starter"), ("clients", "clients-dev")])
def test_outside_a_clone_the_manuals_corpus_is_pointed_to(upheld, command, name):
    missing = upheld(command, f"corpora/{name}.jsonl")
    assert missing.code == 2
    assert upheld(command, missing.err.split("of that name is ")[1].strip()).code == 0
    assert "bundled" not in upheld(command, "corpora/mine.jsonl").err
