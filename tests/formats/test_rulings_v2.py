"""Today's code opens version 2 of the log of rulings. The sample is frozen."""

from formats.kinds import SAMPLES
from upheld.rulings import Board, Ruling


def test_every_kind_of_record_is_applied():
    rulings = Board(SAMPLES / "v2/store", "default").log.read()
    assert rulings.active == [
        Ruling("P-1", "CSV or Parquet?", "Parquet.", never=("CSV or Parquet for the audit?",)),
        Ruling("P-2", "Which port?", "8443.", advice_only=True),
    ]
    assert rulings.record("P-3")["erased"]
