"""Pairing a board's blocks with their answers."""

import pytest

from upheld.kanban import board_at, board_exists, board_names, read_history, shown_history
from upheld_harness.suites.backtest.synthetic import new_board


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kanban.db"


def eventless_comment(board, body, at):
    board.connection.execute("INSERT INTO task_comments VALUES (NULL, 'a', 'default', ?, ?)", (body, at))


def test_only_comments_between_the_block_and_its_release_answer_it(path):
    with new_board(path) as board:
        board.comment("a", "UNBLOCK: a worker's note", 1)
        board.block("a", "Which?", 1)
        board.block("b", "When?", 1)
        board.comment("b", "UNBLOCK: this release failed", 1)
        board.comment("a", "Parquet", 1, author="dashboard")
        board.unblock("a", "Parquet", 1)
        board.comment("a", "Thanks", 1)
    history = read_history(path)
    assert [block.answer for block in history.blocks] == ["Parquet", None]
    assert [block.task_id for block in history.waiting()] == ["b"]


@pytest.mark.parametrize("release", ["specified", "status", "claimed", "archived"])
def test_a_card_in_triage_waits_until_something_moves_it(path, release):
    with new_board(path) as board:
        board.event("a", "block_loop_detected", 1, {"reason": "Which?"})
        board.event("a", "status", 2, {"status": "triage"})
        board.event("a", "worker_bound", 3)
        board.event("a", release, 4, {"status": "ready"})
    (block,) = read_history(path).blocks
    assert (block.released_at, block.released_by) == (4, release)


@pytest.mark.parametrize(
    "earlier", ["Specified — updated body and promoted to todo.", "Its event was cleared away."]
)
def test_a_comment_without_an_event_is_not_taken_for_an_answer_of_its_length(path, earlier):
    answer = "x" * (len(earlier) - len("UNBLOCK: ") + 1)
    with new_board(path) as board:
        eventless_comment(board, earlier, 10)
        board.block("a", "Which?", 100)
        board.unblock("a", answer, 200)
    assert read_history(path).blocks[0].answer == answer


def test_a_block_from_the_command_line_has_a_comment_that_is_no_answer(path):
    with new_board(path) as board:
        board.comment("a", "BLOCKED: on hold", 1)
        board.block("a", "on hold", 1)
        board.unblock("a", None, 2)
        board.block("a", "on hold", 3)
    assert [block.answer for block in read_history(path).blocks] == [None, None]


def test_damaged_rows_are_named_and_the_rest_is_read(path):
    with new_board(path) as board:
        board.event("a", "blocked", 1, ["no object"])
        board.event("a", "blocked", "soon", {"reason": "Which?"})
        board.event("a", "blocked", 1, {"reason": 7})
        board.block("b", "When?", 1)
    history = read_history(path)
    assert [block.reason for block in history.blocks] == ["When?"]
    assert [each.partition(":")[0] for each in history.damage] == [f"task_events row {n}" for n in (1, 2, 3)]


def test_a_shown_card_whose_early_events_were_cut_keeps_its_latest_answer():
    comments = [{"body": "UNBLOCK: CSV", "created_at": 10}, {"body": "UNBLOCK: TSV", "created_at": 200}]
    events = [
        {"kind": "blocked", "payload": {"reason": "Which?"}, "created_at": 100},
        {"kind": "commented", "payload": {"len": 12}, "created_at": 200},
        {"kind": "unblocked", "created_at": 200},
        None,
    ]
    assert [b.answer for b in shown_history("a", {"comments": comments, "events": events}).blocks] == ["TSV"]


def test_boards_are_found_by_their_databases(tmp_path):
    for name in ("shop", "_archived"):
        with new_board(tmp_path / "kanban" / "boards" / name / "kanban.db"):
            pass
    assert board_names(tmp_path) == ["shop"]
    assert [board_exists(tmp_path, name) for name in ("default", "shop", "other", "../x")] == [
        True,
        True,
        False,
        False,
    ]
    assert board_at(tmp_path / "kanban" / "boards" / "shop" / "kanban.db", tmp_path) == "shop"


@pytest.mark.parametrize("release", ["specified", "decomposed"])
def test_a_question_that_hermes_releases_is_open_until_someone_answers(path, release):
    with new_board(path) as board:
        for card in "abc":
            board.block(card, "Which?", 1)
        board.comment("c", "UNBLOCK: Parquet", 2)
        for card in "abc":
            board.event(card, release, 3)
            board.comment(card, "A worker's progress note", 4)
        board.comment("b", "UNBLOCK: CSV", 5)
    history = read_history(path)
    assert [block.task_id for block in history.passed_over()] == ["a"]
    assert [block.answer for block in history.blocks] == [None, "CSV", "Parquet"]
