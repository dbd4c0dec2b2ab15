"""Keeping up with a journal, for a reader that is asked again and again."""

from .journal import Journal, Position, Record


class Follower:
    def __init__(self, journal: Journal, *mentioning: bytes) -> None:
        """Lines that hold none of the bytes `mentioning` are not even parsed."""
        self._journal, self._mentioning = journal, mentioning
        self._position = Position()
        self._records: list[Record] = []

    def records(self) -> list[Record]:
        """Oldest first. Only what is new since the last call is read."""
        while True:
            batch = self._journal.after(self._position, *self._mentioning)
            if batch.restarted:
                self._records = []
            self._records += batch.records
            self._position = batch.position
            if not batch.more:
                return self._records
