"""What `doctor` says about the records and the log."""

from collections.abc import Iterator

from ...claims.log import FlagLog
from ...claims.store import VERSION, read_record, records_folder
from ...storage import Document, Journal, StoreError
from ..hermes import Hermes
from ..job import Finding


def findings(hermes: Hermes) -> Iterator[Finding]:
    for path in sorted(records_folder(hermes.store()).glob("*.json")):
        try:
            read_record(path)
        except StoreError as error:
            yield Finding("stores", str(error), "delete it: it holds only one session's recent calls", False)
    for path in sorted(hermes.store().glob("claims/cards/*.json")):
        try:
            Document(path, VERSION).read()
        except StoreError as error:
            yield Finding("stores", str(error), "delete it; until then its card is not sent back", False)
    try:
        invalid = FlagLog(hermes.store()).totals()[Journal.INVALID]
    except StoreError as error:
        yield Finding("stores", str(error), "fix the file's permissions, or move it aside")
        return
    if invalid:
        message = f"the log of claims has {invalid} unreadable lines"
        yield Finding("stores", message, "none needed: no decision reads the log", False)
