"""Seeing a veto and putting it right, over boards that Hermes's own code writes."""

import json
import os
import shutil

import pytest

from formats.kinds import SAMPLES
from host.cards import Cards, working
from upheld.kanban import read_history
from upheld.rulings import Board
from upheld.rulings.cards import Veto
from upheld.storage import now
from upheld_harness.runs import read_run

pytestmark = pytest.mark.hermes

QUESTION = "Should the sales export be CSV or Parquet?"
EXPLAINED = f"{QUESTION}\nprecedent-does-not-apply: P-1 was about another team's export, not the auditors'"


@pytest.fixture
def cards(operator):
    operator.rule(QUESTION, "Parquet.")
    return Cards(operator.kanban)


def stopped(operator, reason=QUESTION):
    return "error" in operator.call("kanban_block", reason=reason, kind="needs_input")


def vetoed(operator, cards, then="complete", reason=QUESTION):
    id = cards.asking(None)
    with working(operator, cards, id):
        assert stopped(operator, reason)
        if then == "complete":
            operator.call("kanban_complete", summary="Wrote Parquet.")
        elif then == "exit":
            operator.fire("on_session_finalize")
        elif then:
            assert not stopped(operator, then)
    return id


def listed(operator, *flags):
    return operator.precedent("vetoes", "--json", *flags).json()


def summary(operator, *flags):
    return operator.cli("upheld", "summary", "--json", *flags).json()


def test_the_list_gives_each_veto_with_what_the_worker_then_did(operator, cards):
    ids = [vetoed(operator, cards, then) for then in ("complete", "exit", "Which font for labels?", None)]
    operator.kanban.create_board("shop")
    operator.rule(QUESTION, "CSV.", "--board", "shop")
    ids.append(vetoed(operator, Cards(operator.kanban, "shop")))
    rows = listed(operator, "--since", "7d")
    assert [(row["board"], row["task_id"], row["then"], row["then_text"]) for row in reversed(rows)] == [
        ("default", ids[0], "finished", "Wrote Parquet."),
        ("default", ids[1], "restored", ""),
        ("default", ids[2], "asked", "Which font for labels?"),
        ("default", ids[3], "stopped", ""),
        ("shop", ids[4], "finished", "Wrote Parquet."),
    ]
    assert {(row["question"], row["ruling_id"], row["stage"]) for row in rows} == {
        (QUESTION, "P-1", "offline")
    }
    assert [row["ruling"] for row in listed(operator, "--board", "shop")] == ["CSV."]
    assert "4 older ones" in operator.slash("/rulings vetoes --limit 1")
    retired = operator.precedent("retire", "P-1", "--reason", "wrong").out
    assert [id in retired for id in ids] == [True, True, True, True, False]


def test_the_comment_tells_of_the_veto_and_is_nobodys_answer(operator, cards):
    id = vetoed(operator, cards, "exit")
    (comment,) = cards.state(id)[1]
    assert all(part in comment for part in ("Vetoed under P-1", QUESTION, "Parquet.", "offline"))
    cards.do("add_comment", id, "default", f"{comment} (for this card only)")
    cards.do("unblock_task", id)
    history = read_history(operator.root / "kanban.db")
    assert (history.blocks[0].answer, history.blocks[0].comment, history.last_comments) == (None, None, {})
    with working(operator, cards, id) as prompt:
        assert "<upheld-answers>" not in prompt


def test_a_comment_does_not_make_hermes_hold_the_card_back(operator, cards):
    question = "Should https://github.com/acme/shop/pull/7 and its like be squashed or rebased?"
    operator.rule(question, "Squashed.")
    id = vetoed(operator, cards, "exit", question)
    assert "github.com/acme/shop/pull/7" in cards.state(id)[1][0]
    assert cards.do("check_respawn_guard", id) is None


def test_an_overturn_frees_the_wording_and_offers_a_finished_card_a_follow_up(operator, cards):
    id = vetoed(operator, cards)
    assert "--follow-up" in operator.precedent("overturn", id[2:6], "CSV, for the auditors.").out
    made = {operator.precedent("overturn", id, "--follow-up", "--json").json()["follow_up"] for _ in range(2)}
    (follow_up,) = made
    assert [("CSV, for the auditors." in text) for text in cards.state(id)[1]] == [False, True]
    assert cards.do("parent_ids", follow_up) == [id]
    assert "CSV, for the auditors." in cards.do("get_task", follow_up).body
    with working(operator, cards, follow_up) as prompt:
        assert "CSV, for the auditors." in prompt
    with working(operator, cards, cards.asking(None)):
        assert not stopped(operator)
    assert [(row["verdict"], row["follow_up"]) for row in listed(operator)] == [("overturned", follow_up)]

    assert "can stop this wording again" in operator.slash(f"/ruling confirm {id}")
    vetoed(operator, cards)


@pytest.mark.parametrize(
    ("then", "status"), [("exit", "ready"), (EXPLAINED, "ready"), (None, "ready"), ("Which font?", "blocked")]
)
def test_the_right_answer_releases_only_a_card_that_waits_on_that_question(operator, cards, then, status):
    id = vetoed(operator, cards, then)
    for _ in range(2):
        assert "Overturned" in operator.slash(f"/ruling overturn {id} It's CSV.")
    assert cards.state(id)[0] == status
    assert sum("It's CSV." in text for text in cards.state(id)[1]) == 1
    cards.do("unblock_task", id)
    assert operator.precedent("harvest", "--json").json() == []
    with working(operator, cards, id) as prompt:
        assert prompt.count("It's CSV.") == 1


def test_the_inbox_says_that_a_waiting_cards_veto_was_overturned(operator, cards):
    id = vetoed(operator, cards, "exit")
    assert "overturned" not in operator.precedent("inbox").out
    operator.precedent("overturn", id)
    assert "You overturned P-1 on this card." in operator.precedent("inbox").out
    operator.precedent("confirm", id)
    assert "overturned" not in operator.precedent("inbox").out


def test_the_inbox_offers_only_a_ruling_that_it_shows(operator, cards):
    cards.asking("Who waters the ferns?")
    assert "--use" not in operator.precedent("inbox").out
    operator.rule("Who waters the ferns?", "Kim.")
    assert "(or --use P-2)" in operator.precedent("inbox").out


def test_the_list_gives_a_rulings_own_question_only_if_it_differs(operator, cards):
    vetoed(operator, cards)
    assert "  Ruling: Parquet.\n" in operator.precedent("vetoes").out
    vetoed(operator, cards, reason="Should the sales export be Parquet or CSV?")
    assert f"  Ruling: Parquet. (asked: {QUESTION})\n" in operator.precedent("vetoes").out


def test_a_worker_that_is_still_running_is_told_before_it_finishes(operator, cards):
    id = cards.asking(None)
    with working(operator, cards, id), pytest.MonkeyPatch.context() as patch:
        cards.do("_set_worker_pid", id, os.getpid())
        assert stopped(operator)
        assert operator.precedent("overturn", id, "CSV.").code == 2  # Not by the worker itself.
        patch.delenv("HERMES_KANBAN_TASK")
        assert "is running" in operator.precedent("overturn", id, "CSV.").out
        patch.setenv("HERMES_KANBAN_TASK", id)
        assert "CSV." in operator.call("kanban_complete", summary="Wrote Parquet.")["error"]
        assert operator.call("kanban_complete", summary="Wrote CSV.")["ok"]


def test_the_summary_gives_precision_apart_for_real_and_advisory_vetoes(operator, cards):
    ids = [vetoed(operator, cards) for _ in range(5)]
    operator.settings = {"veto": "advisory"}
    with working(operator, cards, advised := cards.asking(None)):
        assert not stopped(operator)
    for id in (*ids[:3], ids[0], advised):
        assert operator.precedent("confirm", id).code == 0
    operator.precedent("overturn", ids[3])
    found = summary(operator)
    assert (found["rulings"]["vetoes"], found["rulings"]["advisory"], found["waiting"]) == (5, 1, 1)
    # The Wilson interval of 3 in 4.
    assert list(found["precision"].values()) == [3, 1, 4, 1, 0.75, 0.3006, 0.9544]
    assert found["advisory_precision"]["confirmed"] == 1
    assert "75% (3 of 4 reviewed found right; 95% interval 30% to 95%), 1 unreviewed" in operator.slash(
        "/upheld summary"
    )
    assert [row["task_id"] for row in listed(operator, "--unreviewed")] == [ids[4]]
    assert summary(operator, "--since", "0s")["rulings"]["vetoes"] == 0


def test_catches_and_claims_of_every_profile_lead_to_their_cards(operator, cards):
    (operator.root / "profiles/coder").mkdir(parents=True)
    operator.profile_name = "coder"
    operator.slash("/teach never use sudo")
    with working(operator, cards, id := cards.asking(None)):
        operator.call("terminal", command="sudo ls")
        operator.results["terminal"] = lambda args: {"output": "1 failed", "exit_code": 1}
        operator.call("terminal", command="pytest")
        operator.call("kanban_complete", summary="All tests pass.")
    operator.profile_name = "default"
    rows = operator.cli("upheld", "activity", "--json").json()
    assert [(row["kind"], row["task_id"], row["profile"]) for row in rows] == [
        ("claim", id, "coder"),
        ("catch", id, "coder"),
    ]
    assert "never use sudo" in operator.slash("/upheld activity --kind catch")
    found = summary(operator)
    assert (found["corrections"]["blocked"], found["claims"]["contradicted"]) == (1, 1)


def test_a_secret_is_masked_and_an_erased_ruling_leaves_no_text(operator, cards):
    question = "The staging login has token=hunter2hunter2. Which port does the staging gateway listen on?"
    board = Board(operator.root / "plugin-data/upheld", "default")
    operator.rule("Which port does the staging gateway listen on?", "It is always 8443.")
    id = cards.asking(None)
    board.vetoes.add(Veto(id, question, None, "P-2", now()))
    operator.precedent("overturn", id, "Not this: It is always 8443.")
    assert "never stops" in operator.precedent("wordings", "P-2").out
    assert "overturned" in operator.precedent("test", question).out

    def stored():
        return "".join(path.read_text() for path in board.store.rglob("*.json*"))

    assert "hunter2" not in board.log.path.read_text() + str(board.trail.of(id).labels) + str(
        listed(operator)
    ) + str(cards.state(id))
    operator.precedent("erase", "P-2", "--yes")
    assert "always 8443" not in stored()
    assert listed(operator)[0]["ruling"] == "[erased]"


@pytest.mark.parametrize(
    "words",
    [
        ["overturn", "t_nothing"],
        ["overturn", "../x"],
        ["overturn", "{id}", " "],
        ["overturn", "{id}", "--veto", "abc"],
        ["overturn", "{id}", "--follow-up"],
        ["confirm", "{id}", "--board", "nowhere"],
        ["vetoes", "--since", "lately"],
        ["vetoes", "--since", "2999-01-01"],
        ["vetoes", "--since", "999999w"],
    ],
)
def test_bad_input_is_refused_and_changes_nothing(operator, cards, words):
    id = vetoed(operator, cards, "exit")
    before = listed(operator), cards.state(id), operator.precedent("show", "P-1").out
    assert operator.precedent(*(word.format(id=id) for word in words)).code == 2
    assert (listed(operator), cards.state(id), operator.precedent("show", "P-1").out) == before


def test_a_released_versions_veto_is_listed_and_overturned_and_a_damaged_file_is_named(operator):
    store = shutil.copytree(SAMPLES / "v1/store", operator.root / "plugin-data/upheld")
    (store / "boards/default/cards/t_2.json").write_text("{")
    old = json.loads((store / "boards/default/cards/t_1.json").read_text())["vetoes"]
    assert "t_2.json" in operator.precedent("vetoes").err
    assert [row["question"] for row in reversed(listed(operator))] == [veto["reason"] for veto in old]
    assert "no longer on the board" in operator.precedent("overturn", "t_1").out
    assert summary(operator)["precision"]["overturned"] >= 1


def test_the_harness_scores_the_verdicts_without_what_they_taught(operator, cards, upheld, tmp_path):
    right, wrong = vetoed(operator, cards), vetoed(operator, cards)
    operator.precedent("confirm", right)
    operator.precedent("overturn", wrong)
    operator.precedent("answer", cards.asking("What file type do the analysts want?"), "--use", "P-1")
    upheld("match", operator.root, "--system", "offline", "--out", tmp_path / "run")
    rows = read_run(tmp_path / "run").rows
    assert sorted((row["kind"], row["expected"], row["outcome"]) for row in rows) == [
        ("confirmed", "P-1", "veto"),
        ("overturned", None, "veto"),
        ("used", "P-1", "pass"),
    ]
    found = json.loads(upheld("backtest", operator.root, "--out", tmp_path / "back", "--json").out)[
        "verdicts"
    ]
    assert (found["overturned"]["veto"], found["used"]["through"]) == (1, 1)


def test_the_inbox_leads_with_the_ask_and_says_what_happened(operator, cards):
    returned = vetoed(operator, cards, "exit")
    status = "The indexes match on staging. " * 30
    cards.asking(f"{status}\nWhich table goes first?\nA) orders\nB) customers")
    first, second = sorted(
        operator.precedent("inbox", "--json").json(), key=lambda each: len(each["question"])
    )
    assert (second["ask"], second["options"]) == ("Which table goes first?", ["A) orders", "B) customers"])
    assert first["cards"][0]["happened"].startswith("Vetoed under P-1, but the worker stopped")
    assert f"{returned} has the answer" in operator.slash(f"/ruling answer {returned[2:6]} CSV. --once")


def test_an_answer_given_with_unblock_is_offered_when_the_question_comes_again(operator, cards):
    earlier = cards.answered("Which time zone should the booking reminders use?", "Europe/Dublin.")
    cards.asking("The templates are done. Which time zone should the booking reminders use?")
    text = operator.precedent("inbox").out
    assert f"answered on {earlier}, and not saved: Europe/Dublin." in text
    assert "1 earlier answer could be saved" in text
