"""A run never costs the user a file."""

import json
from pathlib import Path

import pandas as pd
import pytest

from upheld_harness import read_run
from upheld_harness.runs import writing


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(upheld, *args):
    before, ran = everything(), upheld(*args)
    assert (ran.code, everything()) == (2, before)
    return ran.err


@pytest.mark.parametrize("name", ["cases.parquet", "timings.json", "replies.jsonl"])
def test_a_file_of_the_users_with_one_of_our_names_is_kept(upheld, corpus, name):
    Path(name).write_text("mine")
    Path("given.jsonl").write_text("")
    assert name in refused(upheld, "match", corpus, "--replies=given.jsonl", "--out=.")


def test_inputs_are_kept_even_where_a_run_wrote_them(upheld, corpus):
    Path("given.jsonl").write_text("")
    upheld("match", corpus, "--replies=given.jsonl", "--out=run")
    assert "an input" in refused(upheld, "match", corpus, "--replies=run/replies.jsonl", "--out=run")
    pd.read_json(corpus, lines=True).to_parquet("run/cases.parquet")
    assert "an input" in refused(upheld, "match", "run/cases.parquet", "--out=run")


def test_prompts_and_the_cache_replace_only_their_own_kind(upheld, corpus):
    assert "an input" in refused(upheld, "match", ".", "--write-prompts", corpus)
    assert "not hold prompts" in refused(upheld, "match", corpus, "--write-prompts=mine.py")
    for _ in range(2):
        assert upheld("match", corpus, "--write-prompts=prompts.jsonl").code == 0
    endpoint = ("--base-url=http://127.0.0.1:1/v1", "--model=m")
    assert "not a cache" in refused(upheld, "match", corpus, *endpoint, "--cache=mine.py")


def test_a_users_report_html_is_kept_and_ours_goes_with_its_run(upheld, corpus):
    Path("report.html").write_text("mine")
    assert upheld("match", corpus, "--out=.").code == upheld("match", corpus, "--out=.").code == 0
    assert "did not write it" in refused(upheld, "report", "--html=.")
    Path("report.html").write_text('<p class="brand">Upheld <span>match run')
    upheld("match", corpus, "--out=.", "--no-text")
    assert not Path("report.html").exists()


@pytest.mark.parametrize("signs", [["config.yaml", "state.db"], ["plugin-data/upheld/x"]])
@pytest.mark.parametrize("command", [["match", "ours.jsonl"], ["backtest", "--sample"]])
def test_nothing_is_written_in_a_hermes_home(upheld, corpus, signs, command):
    for sign in signs:
        Path("home", sign).parent.mkdir(parents=True, exist_ok=True)
        Path("home", sign).touch()
    Path("link").symlink_to("home")
    assert "a Hermes home" in refused(upheld, *command, "--out=link/plugin-data/upheld/boards/default")


@pytest.mark.parametrize("command", [["match", "ours.jsonl"], ["backtest", "--sample"]])
def test_an_interrupted_run_leaves_the_earlier_one_whole(upheld, corpus, monkeypatch, command):
    def interrupt(*_):
        raise KeyboardInterrupt

    upheld(*command, "--out=run")
    before = everything()
    monkeypatch.setattr(writing, "_finish", interrupt)
    assert upheld(*command, "--out=run", "--no-text").code != 0
    assert (everything(), read_run("run").damage()) == (before, [])


def test_no_text_leaves_none_of_the_earlier_runs_either(upheld, corpus):
    upheld("match", corpus, "--write-prompts=prompts.jsonl")
    ids = [json.loads(line)["id"] for line in Path("prompts.jsonl").read_text().splitlines()]
    Path("given.jsonl").write_text("\n".join(json.dumps({"id": id, "text": "lunch"}) for id in ids))
    upheld("match", corpus, "--replies=given.jsonl", "--out=run")
    assert "lunch" in Path("run/replies.jsonl").read_text()
    upheld("match", corpus, "--replies=given.jsonl", "--out=run", "--no-text")
    assert sorted(path.name for path in Path("run").iterdir()) == [
        "cases.parquet",
        "manifest.json",
        "timings.json",
    ]
    assert "team" not in read_run("run").columns
