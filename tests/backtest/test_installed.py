"""A backtest follows what the home really runs."""

import json
import sqlite3
import sys
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml

from upheld.corrections.learning import from_sentence
from upheld.corrections.store import Store
from upheld.rulings import Author, Board
from upheld.rulings.cards import Veto
from upheld.rulings.matching.controls import CONTROLS
from upheld.rulings.matching.judge import cases_in
from upheld.storage import timestamp
from upheld_harness import backtest_history
from upheld_harness.suites.backtest.synthetic import new_board, new_state, tool_exchange
from upheld_harness.suites.scenario import find_scenarios

LOGS = "How many days should we keep the access logs?"
REWORDED = "What is the retention period for web server records?"
ANA = Author("ana", "cli")
TWICE = (("t_1", LOGS, "30 days."), ("t_2", LOGS, "30 days."))


@pytest.fixture
def store(home):
    return home / "plugin-data" / "upheld"


def configure(folder, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(
        yaml.safe_dump({"plugins": {"entries": {"upheld": {"settings": settings}}}})
    )


def update_cards(database, column, **values):
    with closing(sqlite3.connect(database)) as connection, connection:
        if column != "assignee":
            connection.execute(f"ALTER TABLE tasks ADD COLUMN {column} TEXT")
        connection.executemany(
            f"UPDATE tasks SET {column} = ? WHERE id = ?", [each[::-1] for each in values.items()]
        )


def test_each_profiles_installed_rules_meet_its_own_sessions(backtest, home, store, snapshot):
    for folder, name in ((home, "default"), (home / "profiles" / "ops", "ops")):
        with new_state(folder / "state.db") as state:
            state.session(name)
            for message in tool_exchange("c1", "terminal", {"command": "git push origin main"}, {}, 1000):
                state.message(name, message)
    Store(store, "ops").learn(from_sentence("never push to main").rules)
    before = snapshot(home)
    assert [each["case_id"] for each in backtest(home).report["guards"]["catches"]] == ["ops/guards/1"]
    assert snapshot(home) == before
    assert backtest(home, "--since=7d").report["tool_calls"] == 0
    configure(home / "profiles" / "ops", corrections={"enabled": False})
    assert backtest(home).report["guards"]["catches"] == []


def test_the_installed_settings_hold_unless_they_are_overridden(backtest, upheld, home, answered):
    answered(*TWICE)
    configure(home, rulings={"veto": "advisory"})
    found = backtest(home)
    assert (found.outcomes[1][1], found.report["advisory"]) == ("suggest", 1)
    assert "rulings.veto=advisory" in upheld("show", found.run.folder).out
    assert backtest(home, "--set=rulings.veto=enforce").outcomes[1][1] == "veto"
    assert "enforce or advisory" in upheld("backtest", home, "--set=rulings.veto=loud").err


def test_a_profile_may_keep_its_rulings_to_itself(backtest, home, answered):
    update_cards(answered(*TWICE, ("t_3", LOGS, "30 days.")), "assignee", t_2="ops", t_3="ops")
    configure(home / "profiles" / "ops", rulings={"scope": "profile"})
    assert [outcome for _, outcome in backtest(home).outcomes] == ["pass", "pass", "veto"]


def test_clients_are_kept_apart_in_the_replay_and_in_its_labels(backtest, upheld, home, answered):
    answers = ("30 days.", "90 days.", "30 days.", "7 days.", "30 days.")
    database = answered(*((f"t_{n}", LOGS, answer) for n, answer in enumerate(answers, 1)))
    update_cards(database, "tenant", t_1="Acme", t_2="Birch", t_3="acme", t_5="Acme")
    found = backtest(home)
    assert [row["applied"] for row in found.run.rows] == [None, None, "30 days.", None, "30 days."]
    assert (found.report["clients"], found.report["repeats"]) == (2, 2)
    upheld("label", found.run.folder, typed="r\nq\n")
    assert "90 days" not in (found.run.folder / "labels.jsonl").read_text()


def test_saved_rulings_stand_from_their_time_and_real_vetoes_are_replayed(backtest, upheld, home, store):
    board, now = Board(store, "default"), time.time()
    board.log.add(LOGS, "30 days.", ANA, expires_at=timestamp(datetime.fromtimestamp(now + 500, UTC)))
    board.vetoes.add(Veto("t_real", LOGS, None, "P-1", timestamp(datetime.fromtimestamp(now + 200, UTC))))
    with new_board(home / "kanban.db") as writer:
        for card, offset in (("t_before", -100), ("t_during", 100), ("t_expired", 1000)):
            writer.block(card, LOGS, int(now) + offset)
    found = backtest(home)
    assert found.outcomes == [
        ("t_before", "pass"),
        ("t_during", "veto"),
        ("t_real", "veto"),
        ("t_expired", "pass"),
    ]
    [real] = found.report["really_stopped"]
    assert (real["case_id"], real["really"], real["observed"]) == ("default/t_real/1", "vetoed", "P-1")
    assert "The installed plugin vetoed 1 question" in upheld("show", found.run.folder).out


def test_since_and_board_narrow_the_report_but_not_what_was_learned(backtest, upheld, home, answered):
    answered(*TWICE)
    answered(("t_9", LOGS, "1 day."), path="kanban/boards/shop/kanban.db")
    assert backtest(home, "--since=1970-01-01T00:25+00:00").outcomes == [("t_2", "veto")]
    assert backtest(home, "--board=shop").outcomes == [("t_9", "pass")]
    assert "it has default, shop" in upheld("backtest", home, "--board=nothing").err
    assert (upheld("backtest", home, "--since=lately").code, Path("runs").exists()) == (2, False)


def careful(messages):
    known = {control.request: control.settled_by for control in CONTROLS}
    return json.dumps(
        {case.number: known.get(case.request, case.rulings[0].id) for case in cases_in(messages)}
    )


def test_a_judge_decides_from_a_function_or_from_recorded_replies(backtest, upheld, home, answered):
    answered(TWICE[0], ("t_2", REWORDED, "30 days."))
    assert list(backtest_history(home, judge=careful).frame["outcome"]) == ["pass", "veto"]
    upheld("backtest", home, "--write-prompts=prompts.jsonl")
    [prompt] = map(json.loads, Path("prompts.jsonl").read_text().splitlines())
    Path("replies.jsonl").write_text(json.dumps({"id": prompt["id"], "text": careful(prompt["messages"])}))
    assert backtest(home, "--replies=replies.jsonl").outcomes[1] == ("t_2", "veto")
    Path("replies.jsonl").write_text(json.dumps({"id": prompt["id"], "text": "Hm."}))
    ended = upheld("backtest", home, "--replies=replies.jsonl")
    assert (ended.code, "judge failed on 1 question" in ended.out) == (1, True)


def test_a_users_matcher_stands_in_for_ours(backtest, home, answered, monkeypatch):
    answered(TWICE[0], ("t_2", REWORDED, "90 days."))
    Path("first_one.py").write_text("def match(text, rulings):\n    return rulings[0]['id']\n")
    monkeypatch.setattr(sys, "path", list(sys.path))
    found = backtest(home, "--system=first_one:match")
    assert (found.outcomes[1][1], found.report["agreement"]["differs"]) == ("veto", 1)


def test_it_ends_with_the_answers_worth_saving(backtest, upheld, home, store, answered):
    answered(*TWICE, ("t_3", REWORDED, "A year."))
    found = backtest(home)
    [worth] = found.report["worth_saving"]
    assert (worth["id"].split(":")[0], worth["answer"], worth["cards"]) == ("t_2", "30 days.", 2)
    assert f"--accept {worth['id']}" in upheld("show", found.run.folder).out.split("## What to do next")[1]
    Board(store, "default").log.add(LOGS, "30 days.", ANA)
    assert backtest(home).report["worth_saving"] == []


def test_a_card_or_a_row_becomes_a_scenario(backtest, upheld, home, answered):
    answered(("t_1", f"{LOGS} {{{{home}}}}", "30 days."), ("t_2", f"{LOGS} {{{{home}}}}", "90 days."))
    assert upheld("capture", "t_2", "--from", home).code == 0
    assert upheld("capture", "default/t_2/1", "--from", backtest(home).run.folder, "--through").code == 0
    today, wanted = find_scenarios(["t_2.yaml", "default-t_2-1.yaml"])
    assert [each.steps[-1].expect[0].status for each in (today, wanted)] == ["done", "blocked"]
    assert "--ruling=30 days." in today.steps[0].hermes
    assert "{{home}}" not in Path("t_2.yaml").read_text()
    assert "exists already" in upheld("capture", "t_2", "--from", home).err
    assert "default/t_2/1" in upheld("capture", "t_7", "--from", home).err
