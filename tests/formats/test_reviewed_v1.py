"""A card's file with an advisory veto and a verdict. Those keys are optional, so it is still version 1."""

from formats.kinds import SAMPLES
from upheld.rulings.trail import Trail


def test_a_reviewed_card_opens_whole():
    vetoed, advised = Trail(SAMPLES / "v1/reviewed").of("t_1").stopped
    assert (vetoed.kind, vetoed.veto.hearing, vetoed.veto.session_id) == ("veto", "settled", "s_1")
    assert (vetoed.label.verdict, vetoed.label.answer, vetoed.label.follow_up) == (
        "overturned",
        "CSV.",
        "t_2",
    )
    assert (advised.kind, advised.veto.ruling_id, advised.label) == ("advisory", "P-2", None)
