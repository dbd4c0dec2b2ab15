import multiprocessing
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from upheld.rulings import Author, Board, RulingError, log
from upheld.rulings.cards import Veto
from upheld.rulings.erasing import erase
from upheld.rulings.expiry import parse_expiry
from upheld.rulings.transfer import checked, exported, merge_into

ANA = Author("ana", "cli")


def active(board):
    return [ruling.id for ruling in board.log.read().active]


class Lifecycle(RuleBasedStateMachine):
    """Two handles on one board, as two processes have, against a plain model."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.boards = [Board(Path(self.folder.name), "b") for _ in range(2)]
        self.issued, self.active = [], []

    def teardown(self):
        self.folder.cleanup()

    @rule(side=st.integers(0, 1), text=st.text(min_size=1).filter(str.strip))
    def add(self, side, text):
        id = self.boards[side].log.add(text, text, ANA)
        assert id not in self.issued
        self.issued.append(id)
        self.active.append(id)

    @precondition(lambda self: self.active)
    @rule(side=st.integers(0, 1), data=st.data())
    def retire(self, side, data):
        id = data.draw(st.sampled_from(self.active))
        self.boards[side].log.retire(id, "over", ANA)
        self.active.remove(id)

    @precondition(lambda self: self.issued)
    @rule(data=st.data())
    def cut_and_repair(self, data):
        path = self.boards[0].log.path
        lines = path.read_bytes().splitlines(keepends=True)
        keep = data.draw(st.integers(0, len(lines) - 1))
        path.write_bytes(b"".join(lines[:keep]))
        with pytest.raises(RulingError, match="tail was cut"):
            self.boards[1].log.add("q", "r", ANA)
        assert self.boards[1].log.repair(keep, ANA).backup.read_bytes() == b"".join(lines[:keep])
        self.active = []

    @precondition(lambda self: self.issued)
    @rule(data=st.data())
    def restore_or_erase(self, data):
        log = self.boards[0].log
        if not (ids := [id for id, add in log.read().added.items() if not add.get("erased")]):
            return
        if (id := data.draw(st.sampled_from(ids))) in self.active:
            erase(self.boards[0], id, ANA)
            self.active.remove(id)
        else:
            log.restore(id, ANA)
            self.active = sorted([*self.active, id], key=self.issued.index)

    @precondition(lambda self: self.issued)
    @rule()
    def merge_with_itself(self):
        self.boards[1].log.salvage(ANA, self.boards[0].log.read().chain.lines)

    @rule()
    def travel(self):
        """To an empty home and back again, which must change nothing."""
        with tempfile.TemporaryDirectory() as folder:
            here, there = self.boards[0], Board(Path(folder), "b")
            merge_into(there, checked(exported(here.log.read()), "b"), dry_run=False)
            assert there.log.read().active == here.log.read().active
            assert merge_into(here, checked(exported(there.log.read()), "b"), dry_run=False) == []

    @invariant()
    def both_agree_with_the_model(self):
        assert [active(board) for board in self.boards] == [self.active] * 2


TestLifecycle = Lifecycle.TestCase
TestLifecycle.settings = settings(max_examples=20, stateful_step_count=10)


def test_cutting_a_sound_log_keeps_its_survivors_and_its_retirements(tmp_path):
    board = Board(tmp_path, "b")
    for question in "abc":
        board.log.add(question, "yes", ANA)
    board.log.retire("P-1", "over", ANA)
    assert board.log.repair(2, ANA).preserved_retirements == ["P-1"]
    assert active(board) == ["P-2"]
    assert board.log.add("d", "yes", ANA) == "P-4"


def test_repair_will_not_keep_a_damaged_line(tmp_path):
    board = Board(tmp_path, "b")
    board.log.add("a", "yes", ANA)
    board.log.add("b", "no", ANA)
    board.log.path.write_text(board.log.path.read_text().replace('"no"', '"yes"'))
    assert board.log.inspect().active == []
    with pytest.raises(RulingError, match="from 0 to 1"):
        board.log.repair(2, ANA)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "blank"),
        ("x" * 8001, "limit"),
        ("<!-- hermes-plugin-sections -->", "reserves"),
        ("\udc80", "Unicode"),
    ],
    ids=["blank", "long", "marker", "surrogate"],
)
def test_a_refused_ruling_writes_nothing(tmp_path, text, cause):
    with pytest.raises(RulingError, match=cause):
        Board(tmp_path, "b").log.add("q", text, ANA)
    assert not any(tmp_path.iterdir())


def test_a_ruling_expires_under_a_reader_that_already_has_it(tmp_path, monkeypatch):
    board = Board(tmp_path, "b")
    board.log.add("q", "yes", ANA, expires_at=parse_expiry("2100-01-01T00:00Z", datetime.now(UTC)))
    assert active(board) == ["P-1"]
    monkeypatch.setattr(log, "now", lambda: "2100-01-01T00:00:01.000000Z")
    assert active(board) == []
    assert board.log.read().record("P-1")["retirement"]["reason"] == "expired"


@pytest.mark.parametrize("typed", ["soon", "2001-01-01", "01/02/2099", "0d", "999999w", ""])
def test_an_expiry_that_is_unclear_or_past_is_refused(typed):
    with pytest.raises(RulingError, match="expiry"):
        parse_expiry(typed, datetime.now(UTC))


def _add_and_veto(store):
    board = Board(store, "b")
    ids = [board.log.add("q", "yes", ANA) for _ in range(5)]
    return ids, board.vetoes.add(Veto("t_1", "q", None, "P-1", "2026-01-01T00:00:00Z"))


def test_processes_at_once_share_no_id_and_get_no_third_veto(tmp_path):
    with multiprocessing.get_context("fork").Pool(6) as pool:
        results = pool.map(_add_and_veto, [tmp_path] * 6)
    assert sorted(id for ids, _ in results for id in ids) == sorted(active(Board(tmp_path, "b")))
    assert len(active(Board(tmp_path, "b"))) == 30
    assert sum(vetoed for _, vetoed in results) == 2
