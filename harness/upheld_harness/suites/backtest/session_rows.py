"""What was found in each session as rows, with secrets masked."""

from collections import Counter
from collections.abc import Iterator

from upheld.masking import mask_secrets
from upheld.text import one_line

from ...runs import Row
from .sessions import Examined
from .times import iso_time

_TEXT_LIMIT = 2000


class SessionRows:
    """Turns sessions into rows. A longer copy of a session adds only what the shorter one lacked."""

    def __init__(self, keep_text: bool) -> None:
        self._keep_text = keep_text
        self._written: Counter[tuple[str, str]] = Counter()
        self.calls: dict[str, int] = {}

    def of(self, examined: Examined) -> Iterator[Row]:
        session = examined.session
        self.calls[session.id] = examined.calls
        for suite, cases in examined.cases.items():
            for case in cases[self._written[session.id, suite] :]:
                self._written[session.id, suite] += 1
                yield {
                    "suite": suite,
                    "corpus": "sessions",
                    "case_id": f"{session.id}/{suite}/{self._written[session.id, suite]}",
                    "system": "upheld",
                    "status": "ok",
                    "scored": False,
                    "observed": case.observed,
                    "kind": case.kind and mask_secrets(case.kind),
                    "time": iso_time(case.at),
                    "source": session.source,
                    "source_row": case.row,
                    "card": session.card,
                    "text": self._text(case.text),
                    "reason": self._text(case.reason),
                }

    def _text(self, text: str | None) -> str | None:
        # Masked before it is cut, since half a key has lost its shape.
        return (
            one_line(mask_secrets(text[: 10 * _TEXT_LIMIT]), _TEXT_LIMIT)
            if text and self._keep_text
            else None
        )
