"""Inbox, answer, harvest and doctor, over boards that Hermes's own code writes."""

import io
import os

import pytest

from host.cards import Cards
from upheld.host.rulings import answer as answering
from upheld.rulings import Board, RulingError
from upheld.rulings.cards import Veto
from upheld.storage import now
from upheld_harness.install import install_plugin

pytestmark = pytest.mark.hermes

QUESTION = "Should the export be CSV or Parquet?"


@pytest.fixture
def cards(operator):
    return Cards(operator.kanban)


def rulings(operator, *more):
    return [(row["id"], row["ruling"]) for row in operator.precedent("list", "--json", *more).json()]


def killed_after_veto(operator, cards):
    operator.rule(QUESTION, "Parquet.")
    id = cards.asking(None)
    cards.do("claim_task", id)
    Board(operator.root / "plugin-data/upheld", "default").vetoes.add(Veto(id, QUESTION, None, "P-1", now()))
    return id


def test_the_inbox_groups_repeats_across_boards_and_leaves_out_what_asks_nothing(operator, cards):
    operator.rule("May I compress the CSV export?", "Yes.")
    first = cards.asking(f"{QUESTION}\n\n[upheld] Related rulings: none")
    second = cards.asking("Decision needed: Parquet or CSV for the export?")
    cards.asking("review-required: done")
    cards.asking("No browser here", "capability")
    triaged = cards.answered("Which font?", "Garamond.")
    cards.do("block_task", triaged, reason="Which font?", kind="needs_input")
    operator.kanban.create_board("shop")
    elsewhere = Cards(operator.kanban, "shop").asking(QUESTION)

    groups = {
        (group["board"], group["question"]): group for group in operator.precedent("inbox", "--json").json()
    }
    assert {key: [card["task_id"] for card in group["cards"]] for key, group in groups.items()} == {
        ("default", QUESTION): [first, second],
        ("default", "Which font?"): [triaged],
        ("shop", QUESTION): [elsewhere],
    }
    assert groups["default", QUESTION]["related"][0]["id"] == "P-1"
    assert f"{triaged} (triage, " in operator.slash("/rulings inbox")
    assert "asked 2 times" in operator.slash("/rulings inbox")

    assert operator.precedent("answer", elsewhere, "CSV.").code == 0
    assert rulings(operator, "--board", "shop") == [("P-1", "CSV.")]
    assert "is ready" in operator.slash(f"/ruling answer {triaged} It's still Garamond. --once")


def test_answer_lists_the_other_cards_and_all_releases_only_those(operator, cards):
    first, second = cards.asking(QUESTION), cards.asking("Parquet or CSV for the export?")
    both = cards.asking(f"{QUESTION} And may I delete the old files?")
    assert operator.precedent("answer", first, "Parquet.", "--json").json()["waiting"] == [second]
    assert cards.state(second)[0] == "blocked"
    assert operator.precedent("answer", first, "Parquet.", "--all").code == 0
    assert cards.state(first) == cards.state(second) == ("ready", ["UNBLOCK: Parquet. (precedent P-1)"])
    assert cards.state(both) == ("blocked", [])
    assert rulings(operator) == [("P-1", "Parquet.")]


def test_use_remembers_the_wording_and_once_saves_nothing(operator, cards):
    operator.rule(QUESTION, "Parquet.")
    wording = "Which file type do the analysts get?"
    operator.precedent("answer", cards.asking(wording), "--use", "P-1", "--once")
    operator.precedent("answer", cards.asking("Which font?"), "Garamond.", "--once")
    assert not operator.precedent("test", wording).out.startswith("veto")
    operator.precedent("answer", cards.asking(wording), "--use", "P-1")
    assert operator.precedent("test", f"Question: {wording}").out.startswith("veto P-1")
    assert rulings(operator) == [("P-1", "Parquet.")]


@pytest.mark.parametrize("step", ["add_comment", "unblock_task"])
def test_an_interrupted_answer_is_finished_without_a_duplicate(operator, cards, monkeypatch, step):
    id = cards.asking(QUESTION)
    with monkeypatch.context() as patch:
        patch.setattr(operator.kanban, step, lambda *_: os.close(-1))
        assert operator.precedent("answer", id, "Parquet.").code == 2
    assert operator.precedent("answer", id, "Parquet.").code == 0
    assert cards.state(id) == ("ready", ["UNBLOCK: Parquet. (precedent P-1)"])
    assert rulings(operator) == [("P-1", "Parquet.")]


def test_a_release_that_did_not_happen_is_an_error(operator, cards, monkeypatch):
    monkeypatch.setattr(answering, "comment_and_release", lambda *_: None)
    refused = operator.precedent("answer", cards.asking(QUESTION), "Parquet.")
    assert (refused.code, "still blocked" in refused.err) == (2, True)


def test_only_a_waiting_card_can_be_answered_and_only_by_a_person(operator, cards, monkeypatch):
    for id in ("t_missing", cards.asking(None), cards.asking("review-required: done")):
        assert operator.precedent("answer", id, "Yes.").code == 2
    id = cards.asking(QUESTION)
    monkeypatch.setenv("HERMES_KANBAN_TASK", id)
    assert operator.precedent("answer", id, "Yes.").code == operator.precedent("harvest").code == 2
    assert (rulings(operator), cards.state(id)) == ([], ("blocked", []))


def test_a_question_whose_worker_died_after_a_veto_is_shown_and_can_be_answered(operator, cards):
    id = killed_after_veto(operator, cards)
    assert "vetoed under P-1 and never finished" in operator.precedent("inbox").out
    assert f"precedent answer {id} --use P-1" in operator.cli("upheld", "doctor").out
    for _ in range(2):
        assert operator.precedent("answer", id, "--use", "P-1").code == 0
    assert cards.state(id) == ("ready", ["UNBLOCK: Parquet. (precedent P-1)"])
    assert operator.precedent("inbox", "--json").json() == []


def test_harvest_saves_only_what_a_person_confirms(operator, cards, monkeypatch):
    cards.answered(QUESTION, "CSV.")
    cards.answered("Parquet or CSV for the export?", "Parquet now.")
    cards.answered("Which font?", "Comic Sans.")
    cards.answered("Who signs leases?", "kim probably")
    cards.answered("Which mill?", "Tern Valley.")
    cards.answered("review-required: done", "Looks good.")

    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    assert "a worker could have written it" in operator.precedent("harvest").out
    assert rulings(operator) == []
    monkeypatch.setattr("sys.stdin", io.StringIO("y\nn\ne\nKim.\n\n"))
    operator.precedent("harvest")
    assert rulings(operator) == [("P-2", "Kim."), ("P-1", "Parquet now.")]
    [skipped] = operator.precedent("harvest", "--json").json()
    assert operator.slash(f"/ruling harvest {skipped['id']}") == "Added P-3 on board default"
    assert [each["ruling"] for each in operator.precedent("harvest", "--all", "--json").json()] == [
        "Comic Sans."
    ]


def test_doctor_is_quiet_when_all_is_well_and_gives_each_problem_a_fix(operator, cards):
    root = operator.root
    install_plugin(root)
    cards.asking(None)
    assert operator.cli("upheld", "doctor").code == 0

    (root / "profiles/clone").mkdir(parents=True)
    (root / "profiles/clone/config.yaml").write_text("plugins: {enabled: [upheld]}")
    cards.asking(None, assignee="clone")
    settings = "{upheld: {settings: {rulings: {veto: always, jugde: false}}}}"
    (root / "config.yaml").write_text(f"plugins: {{enabled: [upheld, trust-ladder], entries: {settings}}}")
    for path in (root / "config.yaml", root / "plugins/upheld"):
        os.utime(path, (1, 1))
    with operator.kanban.connect_closing() as connection, connection:
        sql = "INSERT INTO task_events (task_id, kind, created_at) VALUES (?, 'spawned', 1000)"
        connection.execute(sql, (operator.kanban.list_tasks(connection, assignee="default")[0].id,))
    operator.rule(QUESTION, "Parquet.")
    Board(root / "plugin-data/upheld", "default").log.path.write_text("")
    with pytest.raises(RulingError):
        Board(root / "plugin-data/upheld", "default").log.read()

    checked = operator.cli("upheld", "doctor", "--json")
    problems = [finding for finding in checked.json()["findings"] if finding["is_problem"] and finding["fix"]]
    assert checked.code == 1
    assert sorted(each["check"] for each in problems) == [
        "hooks",
        "plugins",
        "profiles",
        "settings",
        "settings",
        "stores",
    ]
    assert "profile clone lacks the plugin" in operator.slash("/upheld doctor")


def test_a_very_long_question_is_saved_in_short(operator, cards):
    id = cards.asking("".join(f"Step {n} went well. " for n in range(600)) + QUESTION)
    assert operator.precedent("answer", id, "Parquet.").code == 0
    saved = operator.precedent("show", "P-1").json()["question"]
    assert (saved.endswith(QUESTION), len(saved) <= 1200) == (True, True)


def test_questions_inside_explanations_are_shown_and_kept_apart(operator, cards):
    start = "Half done.\nno precedent applies: P-1 is about staging only."
    first, second = (
        cards.asking(f"{start} May I {act}?") for act in ("restart production", "wipe the database")
    )
    assert "wipe the database" in operator.precedent("inbox").out
    operator.slash(f'/ruling answer {first} "Yes, always, with --all" --all')
    assert (rulings(operator), cards.state(second)[0]) == ([("P-1", "Yes, always, with --all")], "blocked")


def test_repeating_a_finished_answer_does_not_bring_a_retired_ruling_back(operator, cards):
    id = cards.asking(QUESTION)
    operator.precedent("answer", id, "Parquet.")
    operator.precedent("retire", "P-1", "--reason", "a mistake")
    assert (operator.precedent("answer", id, "Parquet.").code, rulings(operator)) == (2, [])


@pytest.mark.parametrize("status", ["ready", "running", "done"])
def test_a_question_that_the_decomposer_released_can_still_be_answered(operator, status):
    kanban = operator.kanban
    with kanban.connect_closing() as board:
        id = kanban.create_task(board, title="Export", assignee="default")
        kanban.block_task(board, id, reason="Which bucket takes the export?", kind="needs_input")
        kanban.unblock_task(board, id)
        kanban.block_task(board, id, reason="CSV or Parquet for the export?", kind="needs_input")
        kanban.specify_triage_task(board, id, title="Export the orders", author="auto-decomposer")
        board.execute("UPDATE tasks SET status = ?, worker_pid = ?", (status, os.getpid()))
    [group] = operator.precedent("inbox", "--json").json()
    assert (group["question"], group["cards"][0]["passed_over"]) == ("CSV or Parquet for the export?", True)
    assert operator.precedent("answer", id, "Parquet.").code == 0
    assert "No open questions" in operator.precedent("inbox").out
    with kanban.connect_closing() as board:
        assert kanban.get_task(board, id).status == status
        assert "Parquet. (precedent P-1)" in kanban.list_comments(board, id)[-1].body


MIGRATION = "Migration {} drops the {} table. OK to run the migration on production?"


def test_a_permission_is_that_cards_answer_until_the_person_says_it_is_standing(operator, cards):
    id = cards.asking(MIGRATION.format("0042", "legacy_orders"))
    said = operator.precedent("answer", id, "yes").out
    assert "No ruling was saved, because it is about one particular thing" in said
    assert (rulings(operator), cards.state(id)) == ([], ("ready", ["UNBLOCK: yes (for this card only)"]))
    assert "--standing" in said
    assert "Saved P-1" in operator.precedent("answer", id, "yes", "--standing").out
    assert "standing" in rulings(operator)[0][1]


def test_numbered_answers_are_separate_rulings_and_a_password_is_none(operator, cards):
    id = cards.asking("1) Should exports have a header row? 2) What is the SFTP password? 3) Tabs or spaces?")
    answered = operator.slash(f"/ruling answer {id} 1) yes 2) Tern#Valley9 3) spaces")
    assert rulings(operator) == [("P-2", "spaces"), ("P-1", "yes")]
    assert "2) No ruling was saved, because it holds a password" in answered
    assert cards.state(id)[1][0].endswith("3) spaces (precedent P-1, P-2)")
    assert not any("Tern#" in path.read_text() for path in (operator.root / "plugin-data").rglob("*.json*"))


def test_a_reason_that_points_to_a_comment_takes_its_question_from_there(operator, cards):
    ids = []
    for comment in ("Which font for the menus: A) serif, B) sans?", "Old customer table: A) keep, B) drop?"):
        ids.append(cards.asking(None))
        cards.do("add_comment", ids[-1], "default", comment)
        cards.do("block_task", ids[-1], reason="Need a decision, details in the comment.")
    assert "Which font for the menus" in operator.precedent("inbox").out
    operator.precedent("answer", ids[0], "Go with B.", "--all")
    assert (rulings(operator), cards.state(ids[1])[0]) == ([("P-1", "sans")], "blocked")


def test_harvest_proposes_only_what_stands_alone(operator, cards):
    cards.answered(MIGRATION.format("0042", "legacy_orders"), "yes")
    cards.answered("Which mill do we order rye from?", "Not sure, let me ask the baker.")
    cards.answered("How do we sort the menu?\n1. By price\n2. By name", "option 2")
    assert [each["ruling"] for each in operator.precedent("harvest", "--json").json()] == ["By name"]
