"""The readers against what real Hermes wrote."""

import json
import subprocess

import pytest

from upheld_harness.hermes import find_hermes
from upheld_harness.suites.scenario.home import Home

SCENARIO = """
modes: [no-plugin]
vars:
  question: Should the order export be CSV or Parquet?
steps:
  - card: {name: march, title: Export March}
  - name: asks
    dispatch: march
    script:
      - &ask {call: kanban_block, args: {kind: needs_input, reason: "{{question}}"}}
    expect: {status: blocked}
  - hermes: [kanban, unblock, "{{march}}", --reason, Parquet.]
  - name: asks-again
    dispatch: march
    script: [{call: kanban_show}, *ask]
    expect: {status: triage}
  - card: {name: april, title: Export April}
  - name: another-card
    dispatch: april
    script: [*ask]
    expect: {status: blocked}
  - hermes: [kanban, unblock, "{{april}}", --reason, CSV.]
"""


@pytest.mark.hermes
def test_the_board_the_sessions_and_their_export_tell_one_story(upheld, backtest, snapshot, tmp_path):
    (scenario := tmp_path / "exports.yaml").write_text(SCENARIO)
    ended = upheld("scenario", scenario, "--hermes-home", tmp_path / "homes")
    assert ended.code == 0, ended.out + ended.err
    (folder,) = (tmp_path / "homes").iterdir()
    home, hermes, export = Home(folder), find_hermes(), tmp_path / "export.jsonl"
    subprocess.run(
        [hermes, "sessions", "export", export], env=home.environment(hermes), check=True, timeout=120
    )
    (traces := tmp_path / "traces").mkdir()
    first = json.loads(export.read_text().splitlines()[0])["id"]
    command = [hermes, "sessions", "export", traces / "one.jsonl", "--format", "trace", "--session-id", first]
    subprocess.run(command, env=home.environment(hermes), check=True, timeout=120)
    traced = backtest(traces)
    assert (len(traced.outcomes), traced.report["damage"]["count"]) == (1, 0)
    before = snapshot(home.root)

    def questions(found):
        return [row for row in found.run.rows if row["suite"] == "veto"]

    whole = backtest(home.root, export)
    told = [(row["outcome"], row["blocks"], row["answer"], row["agreement"]) for row in questions(whole)]
    assert told == [("pass", 2, "Parquet.", None), ("veto", 1, "CSV.", "differs")]
    assert (whole.report["sessions"]["sessions"], whole.report["damage"]["count"]) == (3, 0)

    for source in (home.root / "state.db", export):
        alone = backtest(source)
        assert alone.outcomes == whole.outcomes
        # No worker looked at the second card after its release, so the sessions lack that answer.
        assert [(row["blocks"], row["answer"]) for row in questions(alone)] == [(2, "Parquet."), (1, None)]
        assert alone.report["sessions"]["events"] == whole.report["sessions"]["events"]
    assert snapshot(home.root) == before
