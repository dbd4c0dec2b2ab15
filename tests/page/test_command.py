"""`upheld report --html`, as far as it can be seen without a browser."""

import json
from dataclasses import replace

import pytest

from upheld_harness import evaluate
from upheld_harness.bundled import bundled
from upheld_harness.output.cases import verdict
from upheld_harness.page import write_page
from upheld_harness.suites.match import score
from upheld_harness.suites.match.entry import ENTRY


def test_the_page_holds_the_run_s_figures_and_is_the_same_each_time(upheld, match_run, tmp_path):
    path = match_run.folder / "report.html"
    assert json.loads(upheld("report", "--html", match_run.folder, "--json").out) == {"written": [str(path)]}
    first = path.read_text()
    assert f">{score(match_run.rows).recall}</td>" in first
    assert str(tmp_path) not in first
    assert write_page(match_run).read_text() == first


def test_a_system_that_mostly_sends_back_is_not_headed_by_its_vetoes(match_run):
    def headlines(run):
        return [each.title for each in next(iter(ENTRY.sections(run))).headlines]

    assert headlines(match_run)[:2] == ["False vetoes", "Repeats stopped either way"]
    vetoing = evaluate(bundled("corpora") / "questions-starter.jsonl", "baseline")
    assert headlines(vetoing)[:2] == ["Veto precision", "Recall"]


@pytest.mark.parametrize("mode", [0o600, 0o644])
def test_the_page_is_as_private_as_the_cases(guards_run, mode):
    run = guards_run(0)
    (run.folder / "cases.parquet").chmod(mode)
    assert write_page(run).stat().st_mode & 0o777 == mode


def test_a_backtest_s_page_is_private_and_is_not_written_through_a_link(backtest_run, tmp_path):
    run, public = backtest_run("--no-text"), tmp_path / "public.html"
    public.write_text("mine")
    (run.folder / "report.html").symlink_to(public)
    (run.folder / "cases.parquet").chmod(0o644)
    path = write_page(run)
    assert (path.stat().st_mode & 0o777, public.read_text()) == (0o600, "mine")
    assert "access logs" not in path.read_text()


def test_a_lost_transcript_is_named_and_the_rest_are_shown(scenario_run, tmp_path):
    (scenario_run.folder / "transcripts" / "judge.enforce.1@0.19.0.json").unlink()
    text = write_page(scenario_run).read_text()
    assert "<li>transcripts/judge.enforce.1@0.19.0.json: missing" in text
    assert "bakery (enforce, Hermes 0.19.0)" in text
    assert str(tmp_path) not in text


def test_a_backtest_of_sessions_alone_shows_guards_and_claims(backtest_run):
    run = backtest_run()
    common = run.rows[0] | {"agreement": None}
    rows = [common | {"suite": "guards", "kind": "Never push to main", "observed": "block"}] * 2
    rows += [common | {"suite": "claims", "kind": "tests", "observed": "contradicted"}]
    text = write_page(replace(run, rows=rows)).read_text()
    assert "No worker asked a question" in text
    assert "Never push to main</a></td><td>block</td><td>2</td>" in text
    assert "tests</a></td><td>contradicted</td><td>1</td>" in text


@pytest.mark.parametrize(
    ("suite", "flags", "cause"),
    [
        (None, [], "not a run"),
        ("guards", ["--check"], "does not go with"),
        ("poetry", [], "does not know"),
        ("match", [], "which every match run has"),
    ],
)
def test_bad_input_is_refused(upheld, guards_run, suite, flags, cause):
    run = guards_run(3)
    manifest = run.folder / "manifest.json"
    manifest.write_text(run.manifest.model_copy(update={"suite": suite}).model_dump_json())
    code, _, errors = upheld("report", "--html", run.folder, *flags)
    assert (code, (run.folder / "report.html").exists()) == (2, False)
    assert cause in errors


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"scored": True, "observed": "P-1"}, "wrong"),
        ({"scored": True, "observed": "P-1", "outcome": "veto"}, "wrong veto"),
        ({"scored": True, "expected": "P-1", "outcome": "pass"}, "missed"),
        ({"scored": True, "status": "error"}, "error"),
        ({"scored": True, "status": "error", "system": "judge"}, "right"),
        ({"scored": False}, "unscored"),
        ({"passed": False}, "failed"),
        ({"agreement": None, "outcome": "suggest"}, "suggest"),
    ],
)
def test_a_row_s_verdict_follows_the_scoring(fields, expected):
    assert (
        verdict({"system": "offline", "status": "ok", "expected": None, "observed": None} | fields)
        == expected
    )
