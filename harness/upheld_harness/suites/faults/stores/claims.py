"""The stores of claim checking."""

from collections.abc import Iterator
from pathlib import Path

from upheld.claims.claim import Claim, Flag
from upheld.claims.log import FlagLog
from upheld.claims.record import Record, Step
from upheld.claims.store import VERSION, StoredRecord, first_refusal, read_record, records_folder
from upheld.storage import Document, Journal, StoreError

from ..store import Ack, Reading, Store, mark
from .journals import JournalStore, small_segments, unreadable


class CallRecords(Store):
    """A session is in one process at a time, so each writer has its own."""

    name = "call-records"
    files = ("claims/sessions/*.json",)
    kinds = 2

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        stored = StoredRecord(root, writer)
        try:
            record, untold = stored.load()
        except StoreError:  # As a session does: it starts afresh.
            record, untold = Record(), []
        record.add(Step("terminal", mark(writer, number), "3 passed", 0))
        stored.save(record, untold)
        yield Ack(mark(writer, number))

    def read(self, root: Path) -> Reading:
        records = (read_record(path)[0] for path in records_folder(root).glob("*.json"))
        return Reading([step.given for record in records for step in record.steps()])


class SentBack(Store):
    name = "sent-back"
    files = ("claims/cards/*.json",)
    kinds = 2

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        card = f"t_{number // self.kinds}"
        if first_refusal(root, card):
            yield Ack(card, took=f"the refusal of {card}")

    def read(self, root: Path) -> Reading:
        """The job only ever asks by writing, so this opens its files as it does."""
        return Reading([path.stem for path in root.glob(self.files[0]) if Document(path, VERSION).read()])


class FlagLogs(JournalStore):
    name = "flags"
    files = ("claims/log/*.json*",)

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        with small_segments():  # The log holds no text, so the mark stands in for the claim's kind.
            FlagLog(root).add([Flag(Claim(mark(writer, number), ""), "failed")], "reply")
        yield Ack(mark(writer, number))

    def read(self, root: Path) -> Reading:
        log = FlagLog(root)
        problems = unreadable(root / "claims" / "log", log.totals()[Journal.INVALID])
        return Reading([entry.kind for entry in log.latest(100_000)], problems)
