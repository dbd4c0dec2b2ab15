"""`upheld backtest` as a user meets it: what it finds, prints, refuses and keeps private."""

import json
import stat

import pytest

from upheld.masking import mask_secrets
from upheld_harness.runs import read_run, rows_digest, stream_cases, write_run
from upheld_harness.runs import run as run_module
from upheld_harness.suites.backtest import summary
from upheld_harness.suites.backtest.synthetic import new_board, new_state

FORMAT = "Should the order export be CSV or Parquet?"


def everything(found):
    files = [path.read_text() for path in found.run.folder.glob("*.json*")]
    return json.dumps([found.run.rows, found.report, summary(found.run), files]).lower()


def test_the_sample_needs_no_hermes_and_leads_with_the_disagreement(upheld, tmp_path, backtest):
    ended = upheld("backtest", "--sample")
    assert "--accept" not in ended.out  # Its cards are on no real board.
    assert ended.code == 0
    assert ended.out.index("synthetic") < ended.out.index("90 days") < ended.out.index("## Questions")
    assert "would have vetoed" in ended.out
    assert "saved" not in ended.out
    (folder,) = (tmp_path / "cwd" / "runs").iterdir()
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert backtest("--sample").run.manifest == read_run(folder).manifest
    assert "90 days" in upheld("show", folder, "default/t_5a10/1").out


def test_without_a_path_every_board_and_profile_is_read_and_nothing_written(
    backtest, answered, home, monkeypatch, snapshot
):
    answered(("a", FORMAT, "CSV"))
    answered(("b", FORMAT, "CSV"), path="kanban/boards/shop/kanban.db")
    for path in ("state.db", "profiles/writer/state.db", "kanban/workspaces/a/state.db"):
        with new_state(home / path):
            pass
    monkeypatch.setenv("HERMES_HOME", str(home / "profiles" / "writer"))
    before = snapshot(home)
    names = [source["name"] for source in backtest().report["sources"]]
    assert names == ["kanban.db", "kanban/boards/shop/kanban.db", "state.db", "profiles/writer/state.db"]
    assert snapshot(home) == before


def test_damage_is_counted_and_named_while_the_rest_is_read(backtest, home):
    with new_board(home / "kanban.db") as board:
        for _ in range(30):
            board.event("bad", "blocked", 1, "not an object")
        board.event("a", "worker_bound", 2, {})
        board.block("a", FORMAT, 3)
    (home / "state.db").write_bytes(b"SQLite format 3\0" + b"\xff" * 5000)
    found = backtest(home)
    assert found.outcomes == [("a", "pass")]
    assert found.report["damage"]["by_source"] == {"state.db": 1, "kanban.db": 30}
    assert "kanban.db: task_events row 1: the payload" in summary(found.run)
    assert len((found.run.folder / "damage.jsonl").read_text().splitlines()) == 31


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "--sample"),
        (["missing.db"], "missing.db: no such file"),
        (["empty"], "empty: the file is empty"),
        (
            ["notes"],
            "notes: not a Hermes database, export, trajectory, rollout or transcript (line 2: not valid JSON",
        ),
        (["."], "holds no board and no session"),
        (["--sample", "notes"], "takes no path"),
        (["--sample", "--rulings", "rulings"], "rulings:2: ruling: Field required"),
        (["--sample", "--rulings", "empty"], "holds no active ruling"),
        (["../hermes", "--out", "../hermes/run"], "only reads"),
        (["../hermes/kanban.db", "--out", "../hermes/run"], "only reads"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(upheld, answered, tmp_path, snapshot, args, cause):
    answered(("a", FORMAT, "CSV"))
    rulings = '{"question": "a", "ruling": "b"}\n{"question": "c"}\n'
    for name, text in {"empty": "", "notes": "\nhello\n", "rulings": rulings}.items():
        (tmp_path / "cwd" / name).write_text(text)
    before = snapshot(tmp_path)
    ended = upheld("backtest", *args)
    assert (ended.code, ended.out) == (2, "")
    assert cause in ended.err
    assert snapshot(tmp_path) == before


def test_a_run_never_defaults_into_evidence(upheld, tmp_path, monkeypatch):
    (tmp_path / "evidence").mkdir()
    monkeypatch.chdir(tmp_path / "evidence")
    assert upheld("backtest", "--sample").code == 2
    assert not list((tmp_path / "evidence").iterdir())


def test_secrets_are_masked(backtest, answered):
    ask, password = "May I revoke the key ghp_{}?", "What is the password of the staging database?"
    found = backtest(
        answered(
            ("a", ask.format("zq7" * 12), "Yes"),
            ("b", ask.format("xw9" * 12), "No"),
            ("c", password, "swordfish"),
            ("d", password, "It is now tr0ub4dor."),
        )
    )
    assert [outcome for _, outcome in found.outcomes] == ["pass"] * 4  # None of them becomes a ruling.
    assert not [secret for secret in ("zq7", "xw9", "swordfish", "tr0ub4dor") if secret in everything(found)]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("DB_PASSWORD=hunter run", "DB_PASSWORD=<key> run"),
        ('{"api_key": "a b"}', '{"api_key": <key>}'),
        ("the password for the shop is hunter2.", "the password for the shop is <key>."),
        ("login --token abcdef", "login --token <key>"),
        ("postgres://ana:pw@db/shop", "postgres://<key>@db/shop"),
        ("-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\nabc\n-----END RSA PRIVATE KEY----- ok", "<key> ok"),
        ("The token is expired; write to ana@example.org", "The token is expired; write to ana@example.org"),
    ],
)
def test_what_counts_as_a_secret(text, masked):
    assert mask_secrets(text) == masked


def test_no_text_keeps_the_decisions_and_none_of_the_words(backtest):
    full, bare = backtest("--sample"), backtest("--sample", "--no-text")
    assert (bare.outcomes, bare.report["agreement"]) == (full.outcomes, full.report["agreement"])
    for word in ("february", "thumbnails", "imke", "british", "90 days"):
        assert word in everything(full)
        assert word not in everything(bare)


def test_streamed_rows_have_the_digest_of_rows_written_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(run_module, "BATCH_ROWS", 4)
    common = {"suite": "veto", "corpus": "é\n", "system": "s", "status": "ok"}
    rows = [{**common, "case_id": str(7 * number % 10)} for number in range(10)]
    digest = stream_cases(tmp_path, iter(rows), columns=())
    assert write_run(tmp_path, "x", rows, columns=(), corpora=[], settings={}).manifest.rows_digest == digest
    assert rows_digest(read_run(tmp_path).rows) == digest
