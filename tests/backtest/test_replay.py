"""Which blocks are questions, what each one sees, and what becomes a ruling."""

import json
import random

import pytest

from upheld.kanban import read_history
from upheld.rulings import Author
from upheld.rulings.log import RulingLog
from upheld.rulings.messages import answer_comment, with_note
from upheld_harness.suites.backtest.questions import board_history
from upheld_harness.suites.backtest.replay import replay
from upheld_harness.suites.backtest.synthetic import new_board

FORMAT = "Should the order export be CSV or Parquet?"
SWAPPED = "Question: should the order export be Parquet or CSV?"
LOGS = "How many days should we keep the access logs?"
DELETE = "May I delete the old thumbnails?"


def test_an_answer_is_a_ruling_only_from_the_release_even_within_one_second(backtest, home):
    with new_board(home / "kanban.db") as board:
        board.block("first", FORMAT, 100)
        board.block("before-comment", FORMAT, 100)
        board.comment("first", "Parquet.", 100, author="dashboard")
        board.block("before-release", FORMAT, 100)
        board.unblock("first", None, 100)
        board.block("after", SWAPPED, 100)
    assert [outcome for _, outcome in backtest(home).outcomes] == ["pass", "pass", "pass", "veto"]


@pytest.mark.parametrize("seed", range(4))
def test_no_decision_changes_when_the_future_is_cut_off(tmp_path, seed):
    def decisions(steps):
        draw, waiting, path = random.Random(seed), [], tmp_path / f"{steps}.db"
        with new_board(path) as board:
            for step in range(steps):
                at = draw.randrange(1, 99)  # A clock that jumps about must not matter.
                if waiting and draw.random() < 0.5:
                    answer = draw.choice(["CSV.", "Parquet.", "Yes", "30 days", None])
                    board.unblock(waiting.pop(draw.randrange(len(waiting))), answer, at)
                else:
                    waiting.append(f"t{step}")
                    board.block(waiting[-1], draw.choice([FORMAT, SWAPPED, LOGS, DELETE]), at)
        asks = board_history("b", ((block, "") for block in read_history(path).blocks), {}).asks
        return {b.ask.blocked.event_id: b.decision for question in replay(asks)[0] for b in question.blocks}

    whole = decisions(30)
    assert any(decision.outcome == "veto" for decision in whole.values())
    for steps in (4, 11, 19):
        assert decisions(steps).items() <= whole.items()


def test_a_new_answer_replaces_the_ruling_and_the_disagreement_is_reported(backtest, answered):
    found = backtest(answered(("a", FORMAT, "Parquet."), ("b", SWAPPED, "CSV"), ("c", FORMAT, "Use CSV.")))
    assert [(row["applied"], row["agreement"]) for row in found.run.rows] == [
        (None, None),
        ("Parquet.", "differs"),
        ("CSV", "agrees"),
    ]
    assert [(case["applied"], case["answer"]) for case in found.report["disagreements"]] == [
        ("Parquet.", "CSV")
    ]
    assert found.report["outcomes"]["veto"]["waited_seconds"] == 120
    assert [cluster["questions"] for cluster in found.report["clusters"]] == [3]


@pytest.mark.parametrize("others", [0, 25])
def test_of_two_cards_that_waited_together_the_later_answer_stands(backtest, home, others):
    with new_board(home / "kanban.db") as board:
        board.block("a", FORMAT, 1)
        board.block("b", SWAPPED, 2)
        board.unblock("b", "CSV", 3)
        for number in range(others):
            board.block(f"t{number}", DELETE, 3)
            board.unblock(f"t{number}", "Yes", 3)
        board.unblock("a", "Parquet", 4)
        board.block("c", FORMAT, 5)
    assert backtest(home).run.rows[-1]["applied"] == "Parquet"


def test_an_answer_becomes_what_the_answer_command_would_save(backtest, answered):
    options = "How should the shop sort its seeds?\nA) By sowing month\nB) By Latin name"
    refund = "Order 1182 arrived wet. May I refund it?"
    asks = [(options, "B"), (refund, "Yes"), (LOGS, "Not sure, I'll ask Imke")]
    found = backtest(answered(*((f"t{n}", *ask) for n, ask in enumerate(asks * 2))))
    assert [row["applied"] for row in found.run.rows[3:]] == ["By Latin name", None, None]


def test_blocks_that_ask_nothing_are_counted_and_make_no_ruling(backtest, home):
    with new_board(home / "kanban.db") as board:
        board.block("approval", f"approval-required: {FORMAT}", 1)
        board.block("review", f"**Review required:** {FORMAT}", 1)
        board.block("blank", "", 1)
        for kind in ("capability", "transient", "dependency"):
            board.block(kind, FORMAT, 1, kind)
        for card in ("approval", "review", "blank", "capability", "transient", "dependency"):
            board.unblock(card, "Parquet.", 2)
        board.block("asks", FORMAT, 3)
    found = backtest(home)
    assert found.outcomes == [("asks", "pass")]
    assert sum(found.report["not_questions"].values()) == 6


def test_a_comment_before_archiving_is_no_answer(backtest, home):
    with new_board(home / "kanban.db") as board:
        board.block("a", FORMAT, 1)
        board.comment("a", "Duplicate, closing.", 2)
        board.event("a", "archived", 3)
        board.block("b", FORMAT, 4)
    assert backtest(home).outcomes == [("a", "pass"), ("b", "pass")]


def test_one_card_blocking_25_times_is_one_question(backtest, answered):
    found = backtest(
        answered(("a", FORMAT, "Parquet"), *[("loop", FORMAT, None)] * 24, ("loop", SWAPPED, "CSV"))
    )
    _, row = found.run.rows
    assert (row["outcome"], row["blocks"], row["vetoed_blocks"]) == ("veto", 25, 2)
    assert (row["waited_seconds"], row["agreement"]) == (25 * 60, "differs")


def test_a_changed_answer_on_the_same_card_is_not_hidden_by_its_first_block(backtest, answered):
    (row,) = backtest(answered(("a", FORMAT, "Parquet"), ("a", FORMAT, "CSV"))).run.rows
    assert (row["applied"], row["answer"], row["agreement"]) == ("Parquet", "CSV", "differs")


def test_a_card_has_two_vetoes(backtest, answered):
    asks = [(card, question, "Yes, always") for card in "ab" for question in (FORMAT, LOGS, DELETE)]
    assert backtest(answered(*asks)).outcomes[3:] == [("b", "veto"), ("b", "veto"), ("b", "suggest")]


def test_boards_are_separate(backtest, answered, home):
    answered(("a", FORMAT, "Parquet"))
    answered(("x", LOGS, "30"), ("b", FORMAT, "CSV"), path="kanban/boards/shop/kanban.db")
    assert [(row["board"], row["outcome"]) for row in backtest(home).run.rows][::2] == [
        ("default", "pass"),
        ("shop", "pass"),
    ]


def test_the_plugins_own_marks_are_read(backtest, answered):
    rows = backtest(
        answered(
            ("a", with_note(FORMAT, "Checked 1 ruling."), answer_comment("Parquet.", "P-7")),
            ("b", FORMAT, answer_comment("CSV.", None)),
            ("c", "Which file type do the analysts want?", answer_comment("Parquet.", "P-7")),
            ("d", FORMAT, None),
            ("e", f"{FORMAT}\nno precedent applies: P-7 was about our own use, this goes to an agency", None),
        )
    ).run.rows
    assert (rows[0]["text"], rows[0]["answer"], rows[1]["answer"]) == (FORMAT, "Parquet.", "CSV.")
    assert (rows[3]["observed"], rows[3]["applied"], rows[4]["outcome"]) == ("P-7", "Parquet.", "suggest")


@pytest.mark.parametrize("form", ["corpus", "csv", "export", "log"])
def test_given_rulings_stand_in_for_the_answers(backtest, answered, tmp_path, form):
    file, ruling = tmp_path / "rulings.jsonl", {"id": "P-1", "question": FORMAT, "ruling": "CSV"}
    if form in ("log", "export"):
        log, author = RulingLog(file, "default"), Author("ana", "cli")
        log.add(FORMAT, "CSV", author)
        log.add(LOGS, "7 days", author)
        log.retire("P-2", "too short", author)
    if form == "export":
        file.write_text(json.dumps([log.read().record(id) for id in ("P-1", "P-2")], indent=2))
    elif form == "corpus":
        file.write_text(json.dumps({"type": "ruling", "board": "b1", **ruling}) + '\n{"type": "query"}\n')
    elif form == "csv":
        file.write_text(f"id,question,ruling\nP-1,{FORMAT},CSV\n")
    found = backtest(
        answered(("a", FORMAT, "Parquet"), ("b", LOGS, "30"), ("c", LOGS, "30")), "--rulings", file
    )
    assert [(row["observed"], row["agreement"]) for row in found.run.rows] == [
        ("P-1", "differs"),
        (None, None),
        (None, None),
    ]
