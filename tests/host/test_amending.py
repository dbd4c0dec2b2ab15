"""Putting a saved ruling right, from the terminal and from a chat."""

from dataclasses import replace

import pytest

from upheld.rulings import Author, Board
from upheld.rulings.cards import Veto

ANA = Author("ana", "cli")
QUESTION = "CSV or Parquet for the export?"


@pytest.fixture
def board(host):
    host.rule(QUESTION, "Parquet.", "--also", "Which format is the export?")
    return Board(host.root / "plugin-data/upheld", "default")


@pytest.fixture(params=["terminal", "chat"])
def run(request, host):
    def typed(*words):
        if request.param == "chat":
            return host.slash(f"/ruling {' '.join(words)}")
        done = host.precedent(*words)
        return done.out + done.err

    return typed


def only(board):
    [ruling] = board.log.read().active
    return ruling


def test_a_ruling_becomes_advice_and_back(board, run, host):
    run("advise", "p-1")
    assert only(board).advice_only
    assert "[advice only]" in host.precedent("list").out
    run("enforce", "P-1")
    assert not only(board).advice_only


def test_wordings_are_shown_and_removed_and_the_latest_word_on_one_holds(board, run):
    run("never", "P-1", "CSV or Parquet for the audit?")
    assert "2. never stops: CSV or Parquet for the audit?" in run("wordings", "P-1")
    run("never", "P-1", "Which format is the export?")
    assert (only(board).also, len(only(board).never)) == ((), 2)
    run("forget", "P-1", "1")
    assert only(board).never == ("Which format is the export?",)
    assert "no such wording" in run("forget", "P-1", "7")


@pytest.mark.parametrize(
    ("question", "kept"), [("CSV, or Parquet, for the export?", True), ("Which port for staging?", False)]
)
def test_a_replacement_keeps_the_wordings_or_says_that_it_does_not(host, board, question, kept):
    host.precedent("never", "P-1", "And for the audit?")
    host.rule(question, "CSV.")
    said = host.precedent("retire", "P-1", "--reason", "changed", "--replaced-by", "P-2").out
    assert (bool(only(board).also), only(board).never) == (kept, ("And for the audit?",))
    assert ("does not keep" in said) != kept


def test_a_retirement_is_undone_and_a_bad_id_changes_nothing(board, run, host):
    host.precedent("retire", "P-1", "--reason", "oops")
    assert "no ruling P-9" in run("restore", "P-1", "P-9")
    assert board.log.read().active == []
    assert "P-1 holds again" in run("restore", "P-1")
    assert only(board).also == ("Which format is the export?",)


def test_an_expired_ruling_comes_back_without_its_expiry(board, run):
    id = board.log.add("Which port?", "8443.", ANA, expires_at="2001-01-01T00:00:00.000000Z")
    assert "no longer expires" in run("restore", id)
    assert not board.log.read().record(id)["retired"]


def test_erasing_leaves_the_text_in_no_file_and_every_log_sound(board, run, host):
    question, secret = "What is the café's password?", 'It is "hunter-Ω-2".'
    id = board.log.add(question, secret, ANA, also=["Login for the café?"])  # `add` itself would refuse it.
    board.vetoes.add(Veto("t_1", f"{question} I saw: {secret}", None, id, "2026-01-01T00:00:00Z"))
    board.vetoes.add(Veto("t_2", QUESTION, None, "P-1", "2026-01-01T00:00:00Z"))
    backup = board.log.repair(2, ANA).backup
    with board.log.path.open("ab") as log:
        log.write(b'{"id":"P-3","ruling":"It is \\"hunter')
    host.precedent("retire", id, "--reason", "hunter leaked")
    assert "cannot be undone" in run("erase", id)
    assert board.log.read().record(id)["ruling"] == secret
    run("erase", id, "--yes")
    stored = b"".join(path.read_bytes() for path in host.root.rglob("*") if path.is_file())
    assert [word for word in (b"hunter", b"password", b"Login") if word in stored] == []
    assert (only(board).ruling, board.vetoes.of("t_2")[0].reason) == ("Parquet.", QUESTION)
    assert "erased" in run("restore", id)
    assert host.rule("Which port?", "8443.") == "P-3"
    backup.replace(board.log.path).with_suffix(".head").unlink()
    assert host.precedent("verify").code == 0


def test_erasing_a_short_answer_spares_the_times_that_hold_its_digits(board, host):
    id = host.rule("How many kilns?", "12")
    board.vetoes.add(veto := Veto("t_1", "Is it 12, or 120?", None, id, "2026-12-01T00:00:00Z"))
    host.precedent("erase", id, "--yes")
    assert board.vetoes.of("t_1") == [replace(veto, reason="Is it [erased], or 120?")]


def test_erasing_names_another_ruling_with_the_same_answer(board, host):
    host.rule("And for the audit?", "Parquet.")
    assert "also in P-2" in host.precedent("erase", "P-1", "--yes").out


@pytest.mark.parametrize("words", ["advise P-1", "never P-1 x", "forget P-1 1", "erase P-1 --yes"])
def test_a_worker_cannot_amend(board, run, monkeypatch, words):
    before = board.log.path.read_bytes()
    monkeypatch.setenv("HERMES_KANBAN_TASK", "t_1")
    assert "a worker cannot" in run(*words.split())
    assert board.log.path.read_bytes() == before
